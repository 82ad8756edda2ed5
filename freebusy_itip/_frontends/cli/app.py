"""The options that every command shares."""

from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from freebusy_itip._service.desk import Desk

app = typer.Typer(
    help="A scheduling assistant: cc it on a mail, and it offers times, holds them, and books.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)

ThreadArgument = Annotated[
    str, typer.Argument(metavar="THREAD", help="As `waiting`, `holds` or `bookings` names it.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@dataclass(frozen=True, slots=True)
class _Options:
    config: Path | None
    now: datetime | None


def _instant(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        moment = None
    if moment is None or moment.tzinfo is None:
        raise typer.BadParameter(f"{text!r} is not an instant. Write one like 2027-01-11T09:00:00-08:00.")
    return moment


@app.callback()
def options(
    context: typer.Context,
    config: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", envvar="FREEBUSY_CONFIG", help="The settings, if not in the usual place."
        ),
    ] = None,
    now: Annotated[
        datetime | None,
        typer.Option(metavar="INSTANT", parser=_instant, help="Replaces the clock (RFC 3339)."),
    ] = None,
) -> None:
    context.obj = _Options(config, now)


def open_desk(context: typer.Context) -> "closing[Desk]":
    from freebusy_itip._service.desk import Desk
    from freebusy_itip._service.settings import default_settings_path

    given: _Options = context.obj
    now = given.now
    return closing(Desk.open(given.config or default_settings_path(), (lambda: now) if now else None))
