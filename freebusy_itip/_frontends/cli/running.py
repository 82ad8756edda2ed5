"""The commands that do the assistant's work."""

import logging
import signal
import sys
import threading
from pathlib import Path
from typing import Annotated

import typer

from freebusy_itip._frontends.cli.app import app, open_desk
from freebusy_itip._frontends.cli.reading import bytes_of


@app.command()
def deliver(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(help="A whole mail. Default: standard input.")] = None,
) -> None:
    """Act on one mail now. It is safe to deliver a mail twice.

    Example: freebusy deliver reply.eml
    """
    raw = bytes_of(file)
    with open_desk(context) as desk:
        desk.deliver(raw)


@app.command()
def tick(context: typer.Context) -> None:
    """One pass: fetch mail, notice calendar edits, run what is due, retry what failed.

    Example, in a crontab: * * * * * freebusy tick
    """
    with open_desk(context) as desk:
        desk.tick()


@app.command()
def run(context: typer.Context) -> None:
    """The daemon: the same as `tick`, for ever. It stops cleanly on SIGTERM or Ctrl-C.

    Example: freebusy --config ~/freebusy.toml run
    """
    from freebusy_itip._service.daemon import Daemon

    handler, log = logging.StreamHandler(sys.stderr), logging.getLogger("freebusy_itip")
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)-7s %(message)s", "%Y-%m-%d %H:%M:%S%z"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    with open_desk(context, ticking=True) as desk:
        daemon = Daemon(desk)
        for ending in (signal.SIGTERM, signal.SIGINT):
            # A handler may interrupt the very code that holds the lock which `stop` takes.
            signal.signal(ending, lambda *_: threading.Thread(target=daemon.stop).start())
        daemon.run()


@app.command()
def demo(
    context: typer.Context,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[SCENE]...", help="The scenes to play. Default: all.")
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="Name the scenes.")] = False,
    play: Annotated[bool, typer.Option("--play", help="Type the guest's replies yourself.")] = False,
) -> None:
    """Watch meetings get booked, on embedded servers. Needs no settings, account or network.

    Example: freebusy demo trial travel
    """
    from freebusy_itip._frontends.demo import story
    from freebusy_itip._frontends.demo.scenes import scenes_named

    if bool(names) + listing + play > 1:
        raise typer.BadParameter("Give scenes, --list or --play, and only one of these.")
    if listing:
        print(story.programme())
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its servers are stopped
    try:
        if play:
            story.play_as_guest(context.obj.now)
        else:
            story.play_scenes(context.obj.now, scenes_named(names or []))
    finally:
        signal.signal(signal.SIGTERM, before)
