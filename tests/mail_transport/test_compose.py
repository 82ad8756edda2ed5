import re
from email import message_from_bytes, policy
from email.header import decode_header, make_header
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from freebusy_itip._adapters.mail.compose import compose
from freebusy_itip._core.model.errors import BadSettings
from freebusy_itip._core.model.mail import AGENT_HEADER
from freebusy_itip._core.model.people import Person
from tests.mail_transport.samples import INVITATION, LUKAS, NOW, PRIYA, outgoing

AWKWARD = [
    "Brändli, Lukas",
    "Brandli, Lukas",
    'Lukas "Luki" \\ B.',
    "=?utf-8?q?Dana?=",
    "eve@evil.example <eve@evil.example>",
    "(no one); at: all",
    "山田 太郎",
    "Doctor Professor, " * 9 + "Lukas",
]


def wire(**changes):
    return compose(outgoing(**changes), NOW).as_bytes()


def arrived(**changes):
    return message_from_bytes(wire(**changes), policy=policy.default)


def shape(part):
    if part.is_multipart():
        return part.get_content_type(), [shape(child) for child in part.iter_parts()]
    return part.get_content_type()


def test_text_alone_is_one_part():
    message = arrived(text="Grüezi\n")
    assert (shape(message), message.get_content()) == ("text/plain", "Grüezi\r\n")


def test_html_is_an_alternative_to_the_text():
    assert shape(arrived(html="<b>Tue</b>")) == ("multipart/alternative", ["text/plain", "text/html"])


@pytest.mark.parametrize(("html", "prose"), [(None, ["text/plain"]), ("<p>", ["text/plain", "text/html"])])
def test_an_invitation_has_the_shape_that_calendar_apps_know(html, prose):
    alternatives = ("multipart/alternative", [*prose, "text/calendar"])
    message = arrived(html=html, calendar=INVITATION)
    assert shape(message) == ("multipart/mixed", [alternatives, "application/ics"])


def test_the_calendar_is_inline_and_arrives_byte_for_byte():
    *_, inline, copy = arrived(calendar=INVITATION).walk()
    assert inline["Content-Type"].params == {"method": "REQUEST", "charset": "UTF-8"}
    assert (inline["Content-Disposition"], copy.get_filename()) == (None, "invite.ics")
    assert inline.get_payload(decode=True) == copy.get_payload(decode=True) == INVITATION.text.encode()


def test_composing_twice_gives_the_same_bytes():
    assert wire(html="<p>", calendar=INVITATION) == wire(html="<p>", calendar=INVITATION)


def test_the_date_does_not_tell_where_the_owner_is():
    message = compose(outgoing(), NOW.astimezone(ZoneInfo("Asia/Tokyo")))
    assert b"Date: Mon, 11 Jan 2027 17:05:00 +0000\r\n" in message.as_bytes()


@pytest.mark.parametrize(
    ("changes", "submitted"),
    [({}, "auto-generated"), ({"references": ("<a@b>",)}, "auto-replied"), ({"calendar": INVITATION}, None)],
)
def test_other_robots_are_told_not_to_answer_except_with_an_rsvp(changes, submitted):
    message = arrived(**changes)
    assert message["Auto-Submitted"] == submitted
    assert message[AGENT_HEADER] == "freebusy"
    assert "OOF" in message["X-Auto-Response-Suppress"]


def test_long_message_ids_are_neither_encoded_nor_broken():
    ours, first, last = (f"<{letter * 200}@outlook.example>" for letter in "abc")
    raw = wire(message_id=ours, references=(first, last)).decode()
    assert f"Message-ID: {ours}\r\nIn-Reply-To: {last}\r\nReferences: {first}\r\n {last}\r\n" in raw


def test_a_long_thread_keeps_its_first_and_latest_references():
    references = tuple(f"<{number}@alpen.example>" for number in range(50))
    assert arrived(references=references)["References"].split() == [references[0], *references[-9:]]


def test_references_that_cannot_be_written_are_left_out():
    message = arrived(references=("<a@b>", "<ü@b>", "<x@y>\r\nBcc: eve@evil.example", f"<{'x' * 999}@b>"))
    assert (message["References"], message["In-Reply-To"], message["Bcc"]) == ("<a@b>", "<a@b>", None)


@pytest.mark.parametrize("text", AWKWARD)
def test_names_and_subjects_stay_as_written(text):
    message = arrived(to=(Person(LUKAS.address, text), PRIYA), subject=text)
    people = [(person.display_name, person.addr_spec) for person in message["To"].addresses]
    assert people == [(text, LUKAS.address), ("", PRIYA.address)]
    assert message["Subject"] == text


@pytest.mark.parametrize(
    ("address", "written"),
    [
        ("lukas@zürich.example", "lukas@xn--zrich-kva.example"),
        ("lukas@straße.example", "lukas@xn--strae-oqa.example"),  # not strasse.example, another domain
        ("a,b@alpen.example", '"a,b"@alpen.example'),
        ('"a b"@alpen.example', '"a b"@alpen.example'),
    ],
)
def test_unusual_addresses_keep_their_meaning(address, written):
    assert f"Cc: {written}\r\n".encode() in wire(cc=(Person(address),))


def test_a_sender_with_no_ascii_form_is_a_mistake_in_the_settings():
    with pytest.raises(BadSettings, match="only ASCII before the @"):
        wire(sender=Person("dänä@whitfield.example"))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(
        st.sampled_from([*AWKWARD, "\r\nBcc: x@y", "\n.\n", "\0", "\ud800", "x" * 1200])
        | st.text(max_size=20),
        max_size=4,
    )
)
def test_any_text_gives_clean_seven_bit_lines_and_no_new_header(pieces):
    text = "Re" + "".join(pieces)
    changes = {"to": (Person(LUKAS.address, text),), "subject": text, "text": text, "html": text}
    raw = wire(**changes)
    assert all(re.fullmatch(rb"[\t -~]{0,78}", line) for line in raw.split(b"\r\n"))
    message = message_from_bytes(raw, policy=policy.default)
    assert message.keys() == arrived(html="").keys()
    assert [person.addr_spec for person in message["To"].addresses] == [LUKAS.address]


def test_a_name_that_takes_several_encoded_words_reads_as_one():
    name = "Ærøskøbing Universitätsbibliothek für Völkerverständigung und Übersetzung"
    header = message_from_bytes(wire(to=(Person(LUKAS.address, name),)))["To"]
    assert str(make_header(decode_header(header))) == f"{name} <{LUKAS.address}>"
