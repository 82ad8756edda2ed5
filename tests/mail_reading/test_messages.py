import base64
import codecs

import pytest

from freebusy_itip._core.model.people import Person
from freebusy_itip._core.reading.mail import read_mail
from tests.mail_reading.mails import calendar, joined, multipart, part, raw, read

LUKAS = Person("lukas@alpen.example", "Lukas Meier")
BASE64 = "Content-Transfer-Encoding: base64"


def encoded(data):
    return base64.encodebytes(data).decode()


def test_a_plain_mail_is_read():
    mail = read(Cc="Priya <PRIYA@Monsoon.example>", Bcc="b@w.example", Delivered_To="d@w.example")
    assert (mail.sender, mail.cc) == (LUKAS, (Person("priya@monsoon.example", "Priya"),))
    assert mail.hidden_recipients == ("b@w.example", "d@w.example")
    assert mail.sent.isoformat() == "2027-01-11T17:05:00+00:00"
    assert (mail.own_words, mail.automatic, mail.calendar) == ("B works.", None, None)


@pytest.mark.parametrize(
    "saved",
    [
        b"From lukas@alpen.example Mon Jan 11 18:05:00 2027\n" + raw(),
        codecs.BOM_UTF8 + raw(),
        b"\r\n" + raw(),
        raw().replace(b"\r\n", b"\n"),
        raw().replace(b"\r\n", b"\r"),
        raw().replace(b"\r\n\r\n", b"\r\n"),
        raw().replace(b"\r\nTo:", b"\r\na line that lost its indent\r\nTo:"),
        raw().decode().encode("utf-16"),
        raw(Content_Type="multipart/mixed; boundary=absent"),
    ],
)
def test_a_mail_reads_the_same_however_it_was_saved(saved):
    assert read_mail(saved) == read()


@pytest.mark.parametrize("end", [b"\r\n\r\n", b"\r\n", b""])
def test_headers_alone_are_enough(end):
    mail = read_mail(multipart(part("text/plain", "Hi"), List_Id="<x>").partition(b"\r\n\r\n")[0] + end)
    assert (mail.sender, mail.message_id, mail.own_words) == (LUKAS, "<one@alpen.example>", "")
    assert mail.automatic


@pytest.mark.parametrize(
    ("actual", "label"),
    [("utf-8", label) for label in ("utf-8", "us-ascii", "iso-8859-1", "utf-16", "zlib", "no-such")]
    + [("cp1252", label) for label in ("iso-8859-1", "utf-8", "us-ascii", "unicode-escape")]
    + [("utf-16-le", "utf-16le"), ("iso-8859-15", "ISO-8859-15")],
)
def test_text_is_read_under_a_right_or_wrong_charset(actual, label):
    assert (
        read("Grüße, 5 €".encode(actual), Content_Type=f"text/plain; charset={label}").own_words
        == "Grüße, 5 €"
    )


def test_flowed_lines_are_joined_within_one_quote_depth():
    flowed = "Tues \r\nday works.\r\n> Or  \r\n> Friday? \r\nNo.\r\n-- \r\nLukas"
    assert (
        read(flowed, Content_Type="text/plain; format=flowed; delsp=yes").own_words == "Tuesday works.\n\nNo."
    )


def test_html_is_read_when_the_plain_version_is_empty():
    mail = multipart(part("text/plain", " "), part("text/html", "<p>B works.</p>"), kind="alternative")
    assert read_mail(mail).own_words == "B works."


def test_words_go_on_after_a_picture():
    mail = multipart(part("text/plain", "B works,"), part("image/png", "x"), part("text/plain", "not A."))
    assert read_mail(mail).own_words == "B works,\nnot A."


@pytest.mark.parametrize(
    "attachment",
    [
        part("text/plain", "approve", "Content-Disposition: attachment"),
        part("text/plain; name=notes.txt", "approve"),
        part("text/html", "approve", "Content-Disposition: inline; filename*=utf-8''n.html"),
        part("message/rfc822", raw("approve").decode()),
    ],
)
def test_an_attachment_is_never_the_senders_words(attachment):
    assert read_mail(multipart(attachment)).own_words == ""
    assert read_mail(multipart(attachment, part("text/plain", "See this."))).own_words == "See this."


@pytest.mark.parametrize(
    "attached",
    [
        part("message/rfc822", raw("Friday?\n> No").decode()),
        part("application/octet-stream; name=Tea.EML", encoded(raw("Friday?\n> No")), BASE64),
    ],
)
def test_an_attached_mail_is_a_forward(attached):
    forward = read_mail(multipart(part("text/plain", "Please book."), attached, From="d@w.example")).forwarded
    assert (forward.sender, forward.text, forward.sent) == (LUKAS, "Friday?", read().sent)


@pytest.mark.parametrize("subject", ["Re: Tea", None])
def test_an_outlook_reply_is_no_forward(subject):
    assert read("Yes.\n\nFrom: d@w.example\nSubject: Tea\n\nFriday?", Subject=subject).forwarded is None


@pytest.mark.parametrize(
    "broken",
    [
        "a@",
        "<>",
        "@x.example",
        "a b@x.example",
        "<a@x.example",
        '"a b"@x.example',
        "a@localhost",
        "a@[127.0.0.1]",
        "a%b.example@x.example",
        "<a\0@x.example>",
        "jürg@x.example",
        "\u212aim@x.example",
        "a@\uff58.example",
        "=?utf-8?q?a=0A?=@x.example",
        "undisclosed-recipients:;",
    ],
)
def test_a_broken_address_is_dropped_and_the_rest_kept(broken):
    mail = read(To=f"first@x.example, {broken}, last@x.example")
    assert [person.address for person in mail.to] == ["first@x.example", "last@x.example"]


@pytest.mark.parametrize(
    ("header", "person"),
    [
        ('"Meier, Lukas" <l@x.example>', Person("l@x.example", "Meier, Lukas")),
        ("Meier, Lukas <l@x.example>", Person("l@x.example", "Meier, Lukas")),
        ("l@x.example (Lukas)", Person("l@x.example", "Lukas")),
        ("Jürg <j@zürich.example>", Person("j@xn--zrich-kva.example", "Jürg")),
        ('"<dana@w.example>" <l@x.example>', Person("l@x.example", "<dana@w.example>")),
        (
            "=?utf-8?q?A=0D=0ABcc:_=3Cb@x.example=3E?= <l@x.example>",
            Person("l@x.example", "A Bcc: <b@x.example>"),
        ),
        ("a@x.example, b@x.example", None),
        ("a@x.example\r\nFrom: b@x.example", None),
        (None, None),
    ],
)
def test_the_sender_is_the_one_address_in_from(header, person):
    assert read(From=header).sender == person


@pytest.mark.parametrize(
    ("header", "subject"),
    [
        ("=?utf-8?q?Tea=0D=0ABcc:_x=00=E2=80=AE?=", "Tea Bcc: x"),
        ("=?utf-8?q?Caf=C3?=\r\n =?UTF-8?B?qQ?= at 4", "Café at 4"),
        ("=?utf-8?q?=3D=3Futf-8=3Fq=3F=3D0A=3F=3D?=", "= ?utf-8?q?=0A?="),
        ("Café\u2028at 4", "Café at 4"),
    ],
)
def test_a_subject_is_one_clean_line(header, subject):
    assert read(Subject=header).subject == subject


def test_references_are_well_formed_and_end_with_the_parent():
    mail = read(
        References="<b@x> <no id> <a@x>\r\n <ü@x> <a@x>", In_Reply_To="<b@x> (Dana)", Message_ID="<x>"
    )
    assert (mail.references, mail.message_id) == (("<a@x>", "<b@x>"), None)


def test_the_sent_copy_and_the_delivered_copy_have_one_fingerprint():
    sent = read("Grüße\n", Bcc="agent@w.example")
    delivered = read(
        "Gr=C3=BC=\r\n=C3=9Fe\r\n",
        Content_Transfer_Encoding="quoted-printable",
        Received="by mx.example",
        Message_ID="<replaced@server.example>",
    )
    assert sent.fingerprint == delivered.fingerprint


def test_different_mails_have_different_fingerprints():
    mails = [
        read(),
        read("C works."),
        read(From="p@x.example"),
        read(To="p@x.example"),
        read(Cc="p@x.example"),
        read(Subject="Other"),
        read(In_Reply_To="<a@x>"),
        read(Date="Mon, 11 Jan 2027 18:05:01 +0100"),
        read(Date=None),
        read(Date=None, Message_ID="<two@x>"),
        read("B works.\n--- Forwarded message ---\nFriday?"),
        read_mail(multipart(part("text/plain", "B works."), part("text/calendar", calendar()))),
    ]
    assert len({mail.fingerprint for mail in mails}) == len(mails)


def test_the_calendar_is_found_deep_down_and_decoded():
    text = calendar("METHOD:REPLY")
    inner = joined([part("text/calendar; charset=iso-8859-1", encoded(text.encode("latin-1")), BASE64)], "in")
    mail = multipart(
        part("application/ics", calendar("METHOD:PUBLISH")), part("multipart/related; boundary=in", inner)
    )
    assert read_mail(mail).calendar == text


def test_a_calendar_with_a_method_is_preferred():
    attached = part("application/octet-stream; name=invite.ics", calendar("METHOD:REQUEST"))
    assert read_mail(multipart(part("text/calendar", calendar()), attached)).calendar == calendar(
        "METHOD:REQUEST"
    )


def test_a_method_named_only_by_the_part_is_added():
    assert read(calendar(), Content_Type="text/calendar; method=reply").calendar == calendar("METHOD:REPLY")


def test_a_calendar_counts_in_bulk_mail_but_not_in_a_bounce_or_an_attached_mail():
    invitation = part("text/calendar", calendar("METHOD:REQUEST"))
    assert read_mail(multipart(invitation, Precedence="bulk")).calendar
    assert read_mail(multipart(invitation, From="MAILER-DAEMON@x.example")).calendar is None
    assert (
        read_mail(
            multipart(part("message/rfc822", raw().decode().split("\r\n\r\n")[0] + "\r\n" + invitation))
        ).calendar
        is None
    )


def test_winmail_is_a_meeting_only_with_a_meeting_class_and_no_icalendar():
    def has_meeting(message_class, *others):
        winmail = part("application/ms-tnef", encoded(b"\x78\x9f\x3e\x22" + message_class), BASE64)
        return read_mail(multipart(winmail, *others)).has_outlook_meeting

    assert has_meeting(b"IPM.Microsoft Schedule.MtgReq")
    assert has_meeting("IPM.Schedule.Meeting.Request".encode("utf-16-le"))
    assert not has_meeting(b"IPM.Microsoft Mail.Note")
    assert not has_meeting(b"IPM.Appointment", part("text/calendar", calendar()))


def test_a_quoted_motto_does_not_hide_the_attached_mail():
    note = part("text/plain", "Please book.\n\n> Time flies.")
    mail = multipart(note, part("message/rfc822", raw("Friday?").decode()), Subject="Fwd: Tea")
    assert read_mail(mail).forwarded.text == "Friday?"


def test_a_calendar_with_half_a_character_can_still_be_stored():
    mail = read(b"BEGIN:VCALENDAR\r\nX:+2AA-\r\n", Content_Type="text/calendar; charset=utf-7")
    assert mail.calendar.encode() == b"BEGIN:VCALENDAR\r\nX:?\r\n"
