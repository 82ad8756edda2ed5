"""The options that every command shares."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from freebusy_itip._frontends.years import YEARS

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
class Options:
    config: Path | None
    now: datetime | None


def _instant(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        moment = None
    if moment is None or moment.tzinfo is None or moment.year not in YEARS:
        raise typer.BadParameter(f"{text!r} is not an instant. Write one like 2027-01-11T09:00:00-08:00.")
    return moment


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"freebusy {version('freebusy-itip')}")
        raise typer.Exit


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
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    context.obj = Options(config, now)


def open_desk(context: typer.Context) -> "closing[Desk]":
    from freebusy_itip._service.desk import Desk

    return closing(Desk.open(settings_path(context), clock_of(context)))


def settings_path(context: typer.Context) -> Path:
    from freebusy_itip._service.settings import default_settings_path

    given: Options = context.obj
    return given.config or default_settings_path()


def clock_of(context: typer.Context, *, ticking: bool = False) -> Callable[[], datetime] | None:
    """With `ticking`, the clock runs on from `--now`. On one that stands still, mail never settles."""
    given: Options = context.obj
    if (start := given.now) is None:
        return None
    began = time.monotonic()
    return lambda: start + timedelta(seconds=time.monotonic() - began if ticking else 0)
