"""Every scene is played once in each calendar mode, and all tests read what came of it."""

import io
import logging
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from types import SimpleNamespace

import pytest

from freebusy_itip._core.model.people import Person
from freebusy_itip._core.model.spans import Span
from freebusy_itip._frontends.cli import main
from freebusy_itip._frontends.demo.cast import ZONE
from freebusy_itip._frontends.demo.scenes import SCENES
from freebusy_itip._frontends.demo.story import play_scene
from freebusy_itip._frontends.demo.telling import Telling
from tests.demo.markers import CONTROL_GUEST, CONTROL_WORDS, MarkedStage, decoded, stored_in
from tests.support.mail import Seen

# America's clocks have gone forward and Europe's have not; and a week that ends the year.
TODAY = {"auto": "2027-03-12T12:00Z", "events": "2027-12-20T00:30-08:00"}
# Every scene's state is searched whole, so the commands that list it run after a few.
LISTED_AFTER = {"briefing", "travel", "control"}
READING_THE_SERVER = [["week"], ["why", "thu 9:00"], ["why", "sun 12:00", "--group", "Family", "--json"]]


@dataclass(frozen=True)
class Played:
    mail: list  # as it reached the mail server
    events: list  # ours, on the server when the scene was over
    shown: str
    traces: dict  # all the text that the scene left, by where it was left

    def to(self, person):
        return [mail for mail in self.mail if person.address in mail.to]

    def starts(self, status):
        return sorted(e.start.astimezone(ZONE) for e in self.events if e["STATUS"] == status)


@contextmanager
def debug_log():
    """Also of the loggers that have a level of their own, or pass nothing up."""
    handler, known = logging.StreamHandler(io.StringIO()), logging.root.manager.loggerDict.values()
    levels = {one: one.level for one in [logging.root, *known] if isinstance(one, logging.Logger)}
    for logger in levels:
        logger.setLevel(logging.DEBUG)
        if logger is logging.root or not logger.propagate:
            logger.addHandler(handler)
    try:
        yield handler.stream
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
            logger.removeHandler(handler)


@contextmanager
def printed():
    stream = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    with redirect_stdout(stream), redirect_stderr(stream):
        yield stream


def text_of(stream):
    stream.seek(0)
    return stream.read()


def run_commands(stage, name):
    threads = [thread.id for thread in stage.desk.workplace.store.journal.all_threads() if thread.guests]
    commands = [["holds"], ["audit"], ["export"], *(["show", thread] for thread in threads)]
    commands += READING_THE_SERVER if name == "travel" else []
    with printed() as output:
        statuses = [
            main(["--config", str(stage.config), "--now", stage.now.isoformat(), *c]) for c in commands
        ]
    assert not any(statuses), text_of(output)
    return text_of(output)


def seen(message):
    recipients = [one.addr_spec for name in ("To", "Cc") if message[name] for one in message[name].addresses]
    return Seen(SimpleNamespace(recipients=recipients, message=message))


def record(stage, log, name, play):
    before, logged, folders = len(stage.sent), log.tell(), set(stage.config.parent.glob("state-*"))
    with printed() as shown:
        play()
    answers = run_commands(stage, name) if name in LISTED_AFTER else ""
    folders = set(stage.config.parent.glob("state-*")) - folders | {stage.desk.workplace.settings.state_dir}
    ours = [event for event in stage.radicale.events("Work") if not event.uid.startswith("dana-")]
    traces = {
        "mail": "\n".join(map(decoded, stage.sent[before:])),
        "log": log.getvalue()[logged:],
        "demo": text_of(shown),
        "commands": answers,
        "state": "\n".join(map(stored_in, folders)),
        "our events": "".join(event.to_ical().decode() for event in ours),
    }
    return Played([*map(seen, stage.sent[before:])], ours, text_of(shown), traces)


def control(tell):
    """What people write to each other may travel, so markers put there have to be found."""
    tell.begin({})
    guest = Person(f"{CONTROL_GUEST}@alpen.example", CONTROL_GUEST)
    tell.introduce(guest, "Catching up", "My assistant will find us a time.")
    tell.reply(guest, f"B, CET. Greetings to your {CONTROL_WORDS}.")


def log_of_a_connected_desk(stage):
    """A program that embeds freebusy may lower the levels at any time."""
    with debug_log() as log:
        stage.desk.workplace.calendars.appointments(Span.day(stage.monday, ZONE))
    return log.getvalue()


@pytest.fixture(scope="package", params=TODAY)
def demo(request):
    with debug_log() as log, MarkedStage.open(datetime.fromisoformat(TODAY[request.param])) as stage:
        stage.mode, tell = request.param, Telling(stage)
        scenes = {
            scene.name: record(stage, log, scene.name, partial(play_scene, tell, scene, last))
            for last, scene in zip([None, *SCENES], SCENES, strict=False)
        }
        return SimpleNamespace(
            scenes=scenes,
            planted=[
                event
                for name in ("Work", "Personal")
                for event in stage.radicale.events(name)
                if "X-FREEBUSY-THREAD" not in event
            ],
            control=record(stage, log, "control", partial(control, tell)),
            late_log=log_of_a_connected_desk(stage),
            at=stage.at,
        )
