"""Mail for the reading benchmark: replies as mail programs lay them out, and long or awkward shapes."""

from collections.abc import Callable
from email.message import EmailMessage
from html import escape
from itertools import count, islice

OFFER = """\
Hi Lukas,

Dana has these times free for a 30-minute call (Pacific Time):

A. Tue 12 Jan, 10:00-10:30
B. Wed 13 Jan, 14:00-14:30
C. Thu 14 Jan, 09:00-09:30

Reply with a letter, or tell me what suits you better.

Dana's scheduling assistant"""
ON_MONDAY = "On Mon, Jan 11, 2027 at 8:02 AM Dana's assistant <assistant@example.org> wrote:"
OUTLOOK_HEADING = """\
From: Dana's assistant <assistant@example.org>
Sent: Monday, January 11, 2027 8:02 AM
To: Lukas Meier <lukas@example.com>
Subject: Intro call"""
SIGNATURE = """\
Lukas Meier
Head of Partnerships | Example AG
+41 44 555 01 23 | www.example.com

This e-mail is confidential and intended solely for the addressee. If you have received it in error,
please notify the sender and delete it."""
HEADERS = {
    "Received": "from mail.example.com by mx.example.org with ESMTPS id 4Xk2; 11 Jan 2027 17:00:02 +0000",
    "Authentication-Results": "mx.example.org; dkim=pass header.d=example.com; dmarc=pass",
    "From": "Lukas Meier <lukas@example.com>",
    "To": "Dana's assistant <assistant@example.org>",
    "Cc": "Dana Whitfield <dana@example.org>",
    "Subject": "Re: Intro call",
    "Date": "Mon, 11 Jan 2027 18:00:00 +0100",
    "Message-ID": "<reply-1@example.com>",
    "In-Reply-To": "<offer-1@example.org>",
    "References": "<intro-1@example.org> <offer-1@example.org>",
}


def reply(text: str, html: str = "") -> bytes:
    mail = EmailMessage()
    for name, value in HEADERS.items():
        mail[name] = value
    if text:
        mail.set_content(text, cte="quoted-printable")
    if html:
        mail.add_alternative(html, subtype="html", cte="quoted-printable")
    return mail.as_bytes(policy=mail.policy.clone(linesep="\r\n"))


def marked_up(text: str, line: str = "<div>{}</div>") -> str:
    return "".join(line.format(escape(one) or "<br>") for one in text.splitlines())


def quoting(words: str) -> str:
    return f"{words}\n\n{ON_MONDAY}\n\n" + "".join(f"> {line}\n" for line in OFFER.splitlines())


def quoting_in_html(words: str) -> str:
    return f'{marked_up(words)}{marked_up(ON_MONDAY)}<blockquote type="cite">{marked_up(OFFER)}</blockquote>'


def from_gmail(words: str) -> bytes:
    return reply(quoting(words), quoting_in_html(words))


def from_outlook(words: str) -> bytes:
    text = f"{words}\n\n{SIGNATURE}\n\n{OUTLOOK_HEADING}\n\n{OFFER}"
    return reply(text, marked_up(text, '<p class="MsoNormal"><span lang="EN-US">{}<o:p></o:p></span></p>'))


TYPICAL = {
    "a pick from Gmail": from_gmail("Hi,\n\nWednesday at 2pm works for me. Looking forward to it!\n\nLukas"),
    "a chatty reply from Gmail": from_gmail(
        "Hi Dana,\n\nThanks for sending these over, and sorry for the slow reply. Unfortunately I'm "
        "travelling until Thursday, so none of those work. Could we do Friday afternoon instead, or "
        "any time next Monday after 10am? I'll be in London by then.\n\nBest,\nLukas"
    ),
    "a proposal from Outlook": from_outlook(
        "Hello,\n\nI can't make Tuesday. Would Thursday 14 January at 11:30 CET be possible?\n\nKind regards,"
    ),
    "a German reply from Outlook": from_outlook(
        "Guten Tag,\n\ndanke für die Vorschläge. Am Mittwoch um 14 Uhr passt es mir gut.\n\nViele Grüße"
    ),
    "plain text from Apple Mail": reply(
        quoting("Thursday morning is best for me, let's take C. Thanks for setting this up.\n\nLukas")
    ),
    "HTML from an iPhone": reply("", quoting_in_html("B works, thanks!\n\nSent from my iPhone")),
}

Shape = tuple[Callable[[int], bytes], int]  # what makes a mail of a given length, and the longest


def repeating(unit: str, limit: int, before: str = "", after: str = "", kind: str = "text/plain") -> Shape:
    """A `#` in the unit is a running number, so that no cache can answer for the repeats."""

    def make(length: int) -> bytes:
        units = islice((unit.replace("#", str(number)) for number in count(1)), length // len(unit))
        filling = "".join(units)[:length] if "#" in unit else unit * (length // len(unit))
        return f"From: lukas@example.com\nContent-Type: {kind}\n\n{before}{filling}{after}".encode()

    return make, limit


def words(unit: str) -> Shape:
    return repeating(unit, 4_990, after="ok")


def text(unit: str) -> Shape:
    return repeating(unit, 49_900, before="B works.\n\n", after="x")


def html(unit: str, before: str = "") -> Shape:
    return repeating(unit, 49_900, before=f"<p>B works.</p><blockquote>{before}", kind="text/html")


def attached(unit: str, limit: int, headers: str) -> Shape:
    before = f"--b\n\nB works.\n--b\n{headers}\n\n"
    return repeating(unit, limit, before, "\n--b--\n", "multipart/mixed; boundary=b")


BASE64_LINE = "QUJD" * 19 + "\n"
OWN_WORDS = {
    "prose": words("Thanks again for the notes on chapter #, which the whole team enjoyed. "),
    "proposals": words("Tuesday at 3pm works, but not Friday morning. "),
    "one endless sentence": words("maybe Tuesday or Wednesday at 3pm and "),
    "a list of times": words("10:30, "),
    "a list of dates": words("Jan 14 2-4pm\n"),
    "letters of rows": words("A or B, "),
    "negations": words("not "),
    "zones and cities": words("3pm CET in London "),
    "parts of the day": words("Monday morning or afternoon, "),
    "times in several zones": words("3pm London (10am New York), "),
    "lengths": words("for 30 minutes "),
    "hours without a day": words("3pm "),
    "days without an hour": words("Friday "),
    "questions": words("Is B free? "),
    "numbers": words("# "),
    "one word": words("a"),
    "punctuation": words("(?!-"),
    "short lines": words("Hi\n"),
}
AROUND_THEM = {
    "quoted text": text("> Dana is free on Tuesday at 10:00, in room #.\n"),
    "inline answers": text("> Is room # free?\nYes\n"),
    "quote marks": text(">"),
    "spaces": text(" "),
    "blank lines": text("\n"),
    "dashes": text("-"),
    "attributions": text("On 11 Jan 2027, Dana wrote:\n> Hi #\n"),
    "attributions in one line": text("On Monday 11 wrote at: "),
    "header lines": text("To: room #\n"),
    "forwards in forwards": text("--- Forwarded message ---\nFrom: a#@example.com\nSubject: Hi\n\n"),
    "half addresses": text("<a@b"),
    "legal notices": text("This message is number #\n"),
    "HTML": html('<p style="margin:0"><span>Room #&nbsp;is free</span></p>'),
    "nested HTML": html("<blockquote>#"),
    "unclosed tags": html("<a b='"),
    "unclosed comments": html("<!--"),
    "style rules": html(".a#{", before="<style>"),
    "an attachment": attached(BASE64_LINE, 52_000_000, "Content-Type: application/pdf"),
    "near misses of a boundary": attached("--bb\n", 52_000_000, "Content-Type: application/pdf"),
    "winmail.dat": attached(
        BASE64_LINE, 52_000_000, "Content-Type: application/ms-tnef\nContent-Transfer-Encoding: base64"
    ),
    "small parts": attached("--b\nContent-Type: image/png; name=#.png\n\nx\n", 42_000, "Content-ID: <1>"),
}
