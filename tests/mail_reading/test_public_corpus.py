"""The reader's score on mail from public repositories. The labels are model-labelled."""

import json
from pathlib import Path

import pytest

from freebusy_itip._core.reading.mail import read_mail, split_body

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "data" / "mail"

pytestmark = pytest.mark.skipif(not CORPUS.is_dir(), reason="the public corpus is not beside this checkout")


def cases(kind):
    lines = (CORPUS / "expected.jsonl").read_text(encoding="utf-8").splitlines()
    return [
        (CORPUS / case["path"], case["expect"]) for case in map(json.loads, lines) if case["kind"] == kind
    ]


def holds(text, phrase):
    return " ".join(phrase.split()) in " ".join(text.split())


def is_split_as_labelled(path, expect):
    if path.suffix == ".eml":
        body = read_mail(path.read_bytes())
    else:
        body = split_body(path.read_text(encoding="utf-8", errors="replace"), html=path.suffix == ".html")
    forward = body.forwarded
    return (
        all(holds(body.own_words, phrase) for phrase in expect["own_words_contain"])
        and not any(holds(body.own_words, phrase) for phrase in expect["own_words_lack"])
        and all(forward and holds(forward.text, phrase) for phrase in expect.get("forwarded_contain", []))
        and expect.get("forwarded_from") in (None, forward and forward.sender and forward.sender.address)
    )


def test_own_words_are_found_in_95_of_100_files():
    labelled = cases("quoted")
    missed = [path.name for path, expect in labelled if not is_split_as_labelled(path, expect)]
    assert len(missed) <= 0.05 * len(labelled), missed


def test_automatic_mail_is_known_in_95_of_100_files_and_no_person_is_called_automatic():
    read = [
        (path.name, expect["automatic"], read_mail(path.read_bytes())) for path, expect in cases("automatic")
    ]
    missed = [name for name, automatic, mail in read if automatic and not mail.automatic]
    assert len(missed) <= 0.05 * len(read), missed
    assert [name for name, automatic, mail in read if mail.automatic and not automatic] == []


def test_every_invitation_gives_its_calendar():
    mails = [(path, expect) for path, expect in cases("imip") if path.suffix == ".eml"]
    calendars = [(path.name, expect, read_mail(path.read_bytes()).calendar or "") for path, expect in mails]
    assert calendars
    assert [
        name for name, expect, text in calendars if f"METHOD:{expect['method']}" not in text.upper()
    ] == []
