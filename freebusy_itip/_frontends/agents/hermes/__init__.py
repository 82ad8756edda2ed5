"""Hermes Agent. `plugin/` runs inside Hermes, and all the rest in our own process. See docs/hermes.md."""
