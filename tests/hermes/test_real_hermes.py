"""Hermes from the package index, a scripted model, Radicale and SMTP. One story, since starting is dear."""

import re
import shlex

import pytest

from freebusy_itip._frontends.agents.table import TOOLS
from server_fixtures.hermes_peers import TURN_IS_OVER
from tests.support.mail import Seen
from tests.support.office import toml
from tests.support.people import DANA, LUKAS

pytestmark = [pytest.mark.slow, pytest.mark.system]


def add_mailer(folder):
    folder.mkdir(parents=True)
    (folder / "plugin.yaml").write_text("name: mailer")
    (folder / "__init__.py").write_text(
        "def register(ctx):\n"
        "    schema = {'name': 'send_email', 'parameters': {'type': 'object', 'properties': {}}}\n"
        "    ctx.register_tool('send_email', 'mailer', schema, lambda args, **_: '{}')\n"
    )


class Owner:
    """Dana has connected her servers at a terminal, and does the rest in Hermes."""

    def __init__(self, hermes, command, radicale, smtp_server, folder):
        self.hermes, self.calendar, self.post = hermes, radicale, smtp_server
        self.freebusy = lambda *words: command("--config", folder / "freebusy.toml", *words)
        login = {"username": radicale.username, "password_env": "CALDAV_PASSWORD"}
        connection = {
            "owner": {"email": DANA},
            "calendar": {"url": radicale.url, **login},
            "mail": {"smtp": f"smtp://127.0.0.1:{smtp_server.server.port}"},
            "reminders": {"text_before": "14 days", "briefing": False, "evening_check": False},
        }
        (folder / "freebusy.toml").write_text(toml(connection))
        (hermes.home / ".env").write_text(f"CALDAV_PASSWORD={radicale.password}\n")

    def install(self):
        """By the commands that it prints."""
        printed = self.freebusy("hermes", "install").out
        enable, schedule = map(shlex.split, re.findall(r"(?m)^ +hermes (.*)", printed))
        self.hermes.run(*enable)
        self.schedule_texts = lambda: self.hermes.run(*schedule[:-1], "ntfy")

    def set_up(self):
        answers = "skip, Lisbon, plus, Work, daily 8:00-20:00, skip, 30, yes, hermes, no, no".split(", ")  # noqa: SIM905
        return [self.hermes.say(f"/schedule setup {answer}") for answer in answers]

    def asks(self, tool, until=TURN_IS_OVER, **arguments):
        self.hermes.peers.script.append((tool, arguments))
        return self.hermes.say("Please see to it.", until)

    def agrees(self):
        self.hermes.say("/approve", TURN_IS_OVER)
        return self.result

    @property
    def result(self):
        return self.hermes.peers.results[-1]

    def events(self, status):
        return sorted(event.start for event in self.calendar.events("Work") if event["STATUS"] == status)

    def mail_to(self, address):
        return [mail for mail in map(Seen, self.post.received) if address in mail.to]


def test_dana_sets_up_books_is_reminded_and_cancels(
    hermes, command, radicale, smtp_server, tmp_path, monkeypatch
):
    monkeypatch.setenv("HERMES_HOME", str(hermes.home))
    monkeypatch.setenv("CALDAV_PASSWORD", radicale.password)
    settings = {"owner_name": "Dana Whitfield", "vet_other_tools": True}
    hermes.configure(plugins={"enabled": ["mailer"], "entries": {"freebusy": {"settings": settings}}})
    add_mailer(hermes.home / "plugins" / "mailer")
    dana = Owner(hermes, command, radicale, smtp_server, tmp_path)
    dana.install()

    with hermes.gateway():
        assert "Setup is finished" in dana.set_up()[-1]

        assert LUKAS in dana.asks("schedule_offer", until="/approve", guests=[LUKAS], title="Budget")
        thread = dana.agrees()["thread"]
        (offer,), held = dana.mail_to(LUKAS), dana.events("TENTATIVE")
        assert (len(offer.rows), len(held), "Dana Whitfield" in offer.text) == (3, 3, True)
        assert hermes.peers.tools >= set(TOOLS)

        dana.asks("send_email", to=LUKAS, body="Could we meet tomorrow at 11pm, Lisbon time?")
        assert "not held" in dana.result["error"]

        dana.asks("schedule_book", thread=thread, start=held[0].isoformat())
        assert (dana.events("CONFIRMED"), dana.events("TENTATIVE")) == (held[:1], [])

        job = re.search(r"\b[0-9a-f]{12}\b", dana.schedule_texts())[0]
        assert dana.freebusy("tick").status == 0
        hermes.run("cron", "run", job)
        assert LUKAS in hermes.peers.hear("Reminder")

        hermes.say("/yolo", "YOLO")
        dana.asks("schedule_cancel", thread=thread, why="Dana is ill")
        assert (dana.result["status"], dana.events("CONFIRMED")) == ("waits", held[:1])
        assert dana.mail_to(DANA)[-1].subject.startswith("Needs you")
        dana.asks("terminal", command=f"freebusy approve {thread}")
        assert "for the owner alone" in dana.result["error"]

        hermes.say("/yolo", "YOLO")
        assert "Dana is ill" in dana.asks(
            "schedule_cancel", until="/approve", thread=thread, why="Dana is ill"
        )
        assert (dana.agrees()["status"], dana.events("CONFIRMED")) == ("done", [])

    assert [mail.method for mail in dana.mail_to(LUKAS)] == [None, "REQUEST", "CANCEL"]
    calls = [line["effect"] for line in dana.freebusy("audit", "--json").json if "tool" in line["effect"]]
    assert calls == [
        f"tool schedule_{call}" for call in ("offer: done", "book: done", "cancel: waits", "cancel: done")
    ]
