"""The owner's TOML file, read into what the engine and the adapters need. See docs/settings.md."""

from freebusy_itip._service.settings.loading import Settings, default_settings_path, load_settings

__all__ = ["Settings", "default_settings_path", "load_settings"]
