"""From the [reminders] table to the account through which the owner is texted."""

from freebusy_itip._adapters.accounts import (
    AppriseAccount,
    BlueBubblesAccount,
    HermesAccount,
    Secret,
    TextAccount,
)
from freebusy_itip._service.settings import urls
from freebusy_itip._service.settings.accounts import secret_from, secret_key
from freebusy_itip._service.settings.schema import RemindersTable, TextChannel
from freebusy_itip._service.settings.source import Source


def text_account(table: RemindersTable, source: Source) -> TextAccount | None:
    """None when texts go by mail, or not at all."""
    if table.text in (TextChannel.MAIL, TextChannel.OFF):
        return None
    if table.text is TextChannel.HERMES:
        return HermesAccount()
    if table.text is TextChannel.IMESSAGE:
        return _bluebubbles(table, source)
    url = _secret(table, "text_url", source)
    return AppriseAccount(url) if url else None


def _bluebubbles(table: RemindersTable, source: Source) -> BlueBubblesAccount | None:
    for key in ("bluebubbles_url", "imessage_to"):
        _require(table, (key,), source)
    if urls.is_in_the_clear(table.bluebubbles_url) and not table.bluebubbles_insecure:
        source.report(
            ("reminders", "bluebubbles_url"),
            '"http://" would send the password unencrypted. Begin with "https://", or, '
            "on a network that you trust, set bluebubbles_insecure = true.",
        )
    password = _secret(table, "bluebubbles_password", source)
    return BlueBubblesAccount(table.bluebubbles_url, password, table.imessage_to) if password else None


def _secret(table: RemindersTable, stem: str, source: Source) -> Secret | None:
    keys = (f"{stem}_env", f"{stem}_command")
    _require(table, keys, source)
    key = secret_key(source, "reminders", keys)
    return secret_from(table, "reminders", key, source) if key else None


def _require(table: RemindersTable, any_of: tuple[str, ...], source: Source) -> None:
    if not any(source.has("reminders", key) for key in any_of):
        problem = f'"{table.text}" needs {" or ".join(any_of)}. Add it under [reminders].'
        source.report(("reminders", "text"), problem)
