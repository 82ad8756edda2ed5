"""Where a secret comes from, and the accounts that the answers so far add up to."""

import os
import shlex
import shutil
from contextlib import closing
from pathlib import Path

from freebusy_itip._adapters import secrets
from freebusy_itip._adapters.accounts import CalendarAccount, Login, MailServer, Secret
from freebusy_itip._adapters.calendars import discovery
from freebusy_itip._adapters.calendars.connection import Connection
from freebusy_itip._adapters.calendars.dav import RemoteCalendar
from freebusy_itip._core.model.errors import BadInput
from freebusy_itip._service.settings import forms, urls
from freebusy_itip._service.setup.draft import Draft

HOW_TO_NAME = (
    "Do not type it here. Give the NAME of an environment variable that holds it,\n"
    "or a command that prints it, such as `pass show freebusy`."
)
_NO_SUCH_SOURCE = (
    "That is neither an environment variable that is set here, nor a command or a script's path.\n"
    "To set a variable, stop with Ctrl-C, run `read -rs APP_PASSWORD && export APP_PASSWORD`,\n"
    "paste the secret, and start setup again."
)
LOGIN_STEMS = ("password", "token")


def source_of(draft: Draft, table: str, *stems: str) -> str | None:
    """The variable or command that is set, as one would type it."""
    for stem in stems:
        if value := draft.get(table, f"{stem}_env") or draft.get(table, f"{stem}_command"):
            return shlex.join(value) if isinstance(value, list) else str(value)
    return None


def set_source(draft: Draft, table: str, stem: str, answer: str) -> None:
    """Only a source that works is kept, so a password that is typed in its place never is."""
    name = answer.strip("${}")
    if os.environ.get(name):
        variable, command = name, None
    else:
        variable, command = None, answer
        words, folder = forms.command(answer), _folder(draft)
        if not _is_a_command(words, folder):
            raise BadInput(_NO_SUCH_SOURCE)
        secret = secrets.from_command(words, folder, f"{table}.{stem}_command")()
        if any(secret in word for word in words[1:]):
            raise BadInput("That command has the secret in it, so it is not kept. Name one that looks it up.")
    if answer != source_of(draft, table, stem):
        draft.set(table, f"{stem}_env", to=variable)
        draft.set(table, f"{stem}_command", to=command)


def clear_source(draft: Draft, table: str, *stems: str) -> None:
    for stem in stems:
        draft.set(table, f"{stem}_env", to=None)
        draft.set(table, f"{stem}_command", to=None)


def secret_variables(draft: Draft) -> list[str]:
    tables = [(name, table) for name, table in draft.saved.items() if isinstance(table, dict)]
    keys = [*draft.changes, *((name, key) for name, table in tables for key in table)]
    return [str(draft.get(*key)) for key in keys if key[-1].endswith("_env")]


def list_calendars(draft: Draft) -> list[RemoteCalendar]:
    user = draft.text("calendar", "username") or draft.get("owner", "email")
    url = urls.calendar_server(draft.get("calendar", "url"))
    account = CalendarAccount(url, _login(draft, "calendar", user), "", ca_file=_ca_file(draft, "calendar"))
    with closing(Connection(discovery.service_url(account), account.login, account.ca_file)) as connection:
        listed = discovery.Finder(connection).calendars(connection.url)
    return sorted(listed, key=lambda calendar: (calendar.name.casefold(), calendar.url))


def mail_url(draft: Draft, protocol: str) -> urls.MailUrl | None:
    """None also for one that cannot be read, which its own question then explains."""
    try:
        return urls.mail_server(protocol)(draft.get("mail", protocol))
    except ValueError:
        return None


def mail_server(draft: Draft, protocol: str) -> MailServer | None:
    if (url := mail_url(draft, protocol)) is None:
        return None
    login = _login(draft, "mail", url.user, f"{protocol}_") or _login(draft, "mail", url.user)
    return MailServer(url.host, url.port, url.security, login if url.user else None, _ca_file(draft, "mail"))


def _is_a_command(words: tuple[str, ...], folder: Path) -> bool:
    """A lone word is more likely a password, and `yes` an answer, than a program that should be run."""
    if os.sep in words[0]:
        return bool(shutil.which(folder / words[0]))
    return len(words) > 1 and words[0] != "yes" and bool(shutil.which(words[0]))


def _login(draft: Draft, table: str, user: str, prefix: str = "") -> Login | None:
    for stem in LOGIN_STEMS:
        if secret := _secret(draft, table, prefix + stem):
            return Login(user, secret, is_token=stem == "token")
    return None


def _secret(draft: Draft, table: str, stem: str) -> Secret | None:
    if variable := draft.get(table, f"{stem}_env"):
        return secrets.from_environment(forms.variable(variable), f"{table}.{stem}_env")
    if command := draft.get(table, f"{stem}_command"):
        return secrets.from_command(forms.command(command), _folder(draft), f"{table}.{stem}_command")
    return None


def _folder(draft: Draft) -> Path:
    return draft.path.parent


def _ca_file(draft: Draft, table: str) -> Path | None:
    typed = draft.get(table, "ca_file")
    return _folder(draft) / forms.path(typed) if typed else None
