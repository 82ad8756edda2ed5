"""From the [language_model] table to the account of the server that helps to read unclear mail."""

from freebusy_itip._adapters.language_model import ModelAccount
from freebusy_itip._service.settings.accounts import secret_from, secret_key
from freebusy_itip._service.settings.schema import LanguageModelTable
from freebusy_itip._service.settings.source import Source

_HEADING = "language_model"


def model_account(table: LanguageModelTable, source: Source) -> ModelAccount | None:
    """None when there is no model, which is the default."""
    if table.model and not source.has(_HEADING, "url") and source.is_sound(_HEADING):
        source.report(
            (_HEADING, "model"), 'This needs a server. Add url = "http://127.0.0.1:8080/v1", or "off".'
        )
    if table.url is None:
        return None
    if not source.has(_HEADING, "model"):
        source.report(
            (_HEADING, "url"), "This needs a model. Add model, with the name that the server gives it."
        )
    key = secret_key(source, _HEADING, ("token_env", "token_command"))
    token = secret_from(table, _HEADING, key, source) if key else None
    return ModelAccount(table.url, table.model, token, table.timeout)
