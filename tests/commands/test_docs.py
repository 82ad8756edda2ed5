"""The tutorial and the command reference are true."""

import re
import tomllib
from pathlib import Path

from typer.main import get_command

import freebusy_itip
from freebusy_itip._frontends.cli.app import app
from tests.support.office import toml
from tests.support.people import AGENT, DANA, LUKAS, SAM

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_reference_has_every_command_option_and_public_name():
    page, group = (DOCS / "commands.md").read_text(encoding="utf-8"), get_command(app)
    assert [name for name in group.commands if not re.search(rf"^\| `{name}\b", page, re.MULTILINE)] == []
    options = {
        name
        for command in [group, *group.commands.values()]
        for parameter in command.params
        for name in parameter.opts
        if name.startswith("--")
    }
    assert [name for name in [*options, *freebusy_itip.__all__] if name not in page] == []


def test_the_python_example_prints_what_waits(office, monkeypatch, capsys):
    monkeypatch.chdir(office.folder)
    Path("request.eml").write_bytes(office.mail(SAM, [AGENT], "Could we meet?").as_bytes())
    exec(examples("commands.md", "python")[0], {})
    assert SAM in capsys.readouterr().out


def test_the_tutorials_settings_load_before_and_after_trial(command, tmp_path):
    first, additions = map(tomllib.loads, examples("tutorial.md", "toml"))
    for more in ({}, additions):
        tables = {name: keys | more.get(name, {}) for name, keys in first.items()}
        tables["groups.Work"] = first["groups"]["Work"] | tables.pop("groups")["Work"]
        (tmp_path / "freebusy.toml").write_text(toml(tables), encoding="utf-8")
        assert command("--config", tmp_path / "freebusy.toml", "waiting").out == "Nothing waits for you.\n"


def test_the_tutorials_first_booking_goes_as_it_says(office):
    office.configure({"owner": {"auto_book": None}}, tier=None)
    offer = office.introduce(text="Good to meet you. My assistant will find us a time next week.")
    held = office.held()
    (question,) = office.replies(LUKAS, offer, "B, CET")
    assert (question.to, question.subject.startswith("Needs you")) == ([DANA], True)
    request, note = office.replies(DANA, question, "approve")
    assert (request.method, note.subject.startswith("Booked")) == ("REQUEST", True)
    assert (office.booked(), office.held()) == ([held[1]], [])
