"""The README's conversation is what the product says."""

import re
from pathlib import Path

from tests.support.people import LUKAS

ROOT = Path(__file__).parent.parent
README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_conversation_runs_as_shown(office):
    shown = re.search(r"```text\n(.*?)```", README, re.DOTALL)[1]
    dana, offered, lukas, booked = ([line[11:] for line in turn.splitlines()] for turn in shown.split("\n\n"))
    offer = office.introduce(text=dana[0])
    request, _ = office.replies(LUKAS, offer, lukas[0])
    assert set(offered) <= set(offer.text.splitlines())
    assert set(booked) <= set(request.text.splitlines())


def test_every_page_is_listed_and_every_link_leads_somewhere():
    pages = list((ROOT / "docs").glob("*.md"))
    assert {f"docs/{page.name}" for page in pages} == set(re.findall(r"\((docs/[\w-]+\.md)\)", README))
    for page in pages:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
