from email import message_from_bytes, policy
from email.headerregistry import Address
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from freebusy_itip._core.model.errors import BadInput
from freebusy_itip._core.reading.mail import read_mail, split_body
from tests.mail_reading.mails import calendar, multipart, part, raw, read

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)


def nested(levels):
    opening = "".join(f"Content-Type: multipart/mixed; boundary=b{n}\n\n--b{n}\n" for n in range(levels))
    return f"From: a@x.example\n{opening}\nHello".encode()


def mixtures(*fragments):
    return st.lists(st.sampled_from(fragments) | st.text(max_size=3), max_size=25).map("".join)


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: b"", "not a mail"),
        (lambda: b"Dear Dana,\nFrom: me\n", "not a mail"),
        (lambda: calendar().encode(), "not a mail"),
        (lambda: raw(bytes(50 * 1024 * 1024)), "50 MB"),
        (lambda: nested(31), "30 levels"),
        (lambda: b"Content-Type: message/rfc822\n\n" * 2000, "30 levels"),
        (lambda: multipart(*[part("text/plain", "x")] * 1001), "1,000 parts"),
        (lambda: raw(Subject="x" * 4097), "Subject header .* 4 kB"),
        (lambda: multipart(part("text/plain; " + "a=b;" * 1100, "x")), "Content-Type header .* 4 kB"),
        (lambda: raw(To="a@x.example,\r\n " * 3000), "To header .* 32 kB"),
        (lambda: b"Received: x\n" * 30_000 + raw(), "256 kB"),
        (lambda: raw(calendar("X:" + "x" * 2**21), Content_Type="text/calendar"), "2 MB"),
        (
            lambda: raw(calendar(*["ATTENDEE:mailto:a@x"] * 1001), Content_Type="text/calendar"),
            "1,000 attendees",
        ),
    ],
)
def test_a_refusal_names_its_cause(make, named):
    with pytest.raises(BadInput, match=named):
        read_mail(make())


def test_mail_right_at_a_limit_is_read():
    assert read_mail(nested(30)).own_words == "Hello"
    assert read_mail(multipart(*[part("text/plain", "x")] * 1000)).own_words == "x"
    assert len(read(Subject="x" * 4096).subject) == 4096


@seeded
@given(st.lists(st.tuples(st.integers(0, 700), st.integers(0, 20), st.binary(max_size=8)), max_size=8))
def test_a_damaged_mail_gives_a_mail_or_a_refusal(damage):
    data = multipart(
        part(
            "text/html; charset*=utf-8''utf-7", "<p>B=20works", "Content-Transfer-Encoding: quoted-printable"
        ),
        part("text/calendar; method=REPLY", calendar()),
        part("message/rfc822", raw().decode()),
    )
    for start, length, replacement in damage:
        data = data[:start] + replacement + data[start + length :]
    try:
        mail = read_mail(data)
    except BadInput:
        return
    assert "\0" not in (mail.subject + mail.own_words + mail.text).encode().decode()


@seeded
@given(
    mixtures(*'<>"(),;:\\@ ', "a@x.example", "<b@x.example>", "=?utf-8?q?", "=0A", "=3D=3F", "?=", "\r\n ")
)
def test_whatever_is_read_from_a_header_can_be_written_into_a_reply(header):
    mail = read(To=header, Subject=header, References=header)
    reply = EmailMessage()
    reply["To"] = [Address(person.name, addr_spec=person.address) for person in mail.to]
    reply["Subject"] = mail.subject
    reply["References"] = " ".join(mail.references)
    written = message_from_bytes(reply.as_bytes(), policy=policy.default)
    assert written.keys() == ["To", "Subject", "References"]
    assert [address.addr_spec for address in written["To"].addresses] == [
        person.address for person in mail.to
    ]


@seeded
@given(
    mixtures(
        "\n", "\n> ", "-- ", "From: ", "Subject: ", "On 1 Jan 2027 ", "wrote:", "--- Forwarded message ---"
    )
)
def test_a_quoted_line_is_never_the_senders_whatever_surrounds_it(text):
    assert "approve" not in split_body(f"{text}\n> approve\n{text}").own_words
