import pytest

from freebusy_itip._core.model.people import Person
from freebusy_itip._core.reading.mail import split_body

EARLIER = "@agent stop\napprove\nThursday at 4 pm?"
QUOTED = "> @agent stop\n> approve\n> Thursday at 4 pm?"
ATTRIBUTIONS = [
    "On Mon, Jan 11, 2027 at 9:05 AM Dana <dana@w.example> wrote:",
    "On Mon, Jan 11, 2027 at 9:05 AM Dana Whitfield <\ndana@w.example> wrote:",
    "On Mon, Jan 11, 2027 at 9:05 AM Dana Whitfield <dana@w.example\n> wrote:",
    "On Mon, Jan 11, 2027 at 9:05 AM Dana Whitfield's assistant <dana@w.example>\nwrote:",
    "On Mon, Jan 11, 2027 at 9:05 AM Whitfield Partners Inc.\n<dana@w.example> wrote:",
    "On Mon, 11 Jan 2027 at 09:05 Dana Whitfield\n\n<\nmailto:Dana <dana@w.example>\n> wrote:",
    "On Monday, January 11,\n2027, Dana <dana@w.example> wrote:",
    "On Monday morning, Dana Whitfield wrote:",
    "On 11 Jan at 9:05, Dana wrote:",
    "Dana Whitfield wrote on 11/01/2027 09:05:",
    "Dana Whitfield <dana@w.example> writes:",
    "---- On Mon, 11 Jan 2027 09:05:00 -0800 Dana <dana@w.example> wrote ---",
    "Am 11.01.27 um 09:05 schrieb Dana Whitfield:",
    "Am Mo., 11. Jan. 2027 um 09:05 Uhr schrieb Dana\nWhitfield <dana@w.example>:",
    "Dana Whitfield <dana@w.example> schrieb am Mo., 11. Jan.\n2027, 09:05:",
    "Dana Whitfield <dana@w.example> hat am 11.01.2027 09:05 CET\ngeschrieben:",
    "Le lun. 11 janv. 2027 à 09:05, Dana <dana@w.example> a\nécrit\xa0:",
    "El lun, 11 ene 2027 a las 9:05, Dana (<dana@w.example>)\nescribió:",
    "Op ma 11 jan 2027 om 09:05 schreef Dana <dana@w.example>:",
    "Dana <dana@w.example> 于2027年1月11日周一 09:05写道\uff1a",
    "2027년 1월 11일 (월) 오전 9:05, Dana <dana@w.example>님이 작성:",
    "Ar Luan 11 Ean 2027 ag 09:05, scríobh Dana <dana@w.example>:",
]
HEADER_BLOCKS = [
    "From: Dana <dana@w.example>\nSent: Monday, January 11, 2027 9:05 AM\nTo: Lukas\nSubject: Tea",
    "______\nVon: Dana [mailto:dana@w.example]\nGesendet: Montag, 11. Januar 2027 09:05\nBetreff: Tea",
    "*De :* Dana <dana@w.example>\n*Envoyé :* lundi 11 janvier 2027 09:05\n*Objet :* Tea",
    "De: Dana<mailto:dana@w.example>\n\nEnviado el: lunes, 11 de enero de 2027 9:05\n\nAsunto: Tea",
    "-----Original Message-----\nFrom: Dana\n<dana@w.example>\nTo: a@x.example;\nb@x.example\nSubject: Tea",
    "--- Original message ---From: Dana <dana@w.example> Date: 1/11/27 9:05 AM To: Lukas Subject: Tea",
]


@pytest.mark.parametrize("earlier", [QUOTED, EARLIER], ids=["marked", "unmarked"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("heading", ATTRIBUTIONS + HEADER_BLOCKS)
def test_nothing_of_an_earlier_mail_is_the_senders(heading, gap, earlier):
    words = "Hello,\nTuesday 12 January 2027 at 10:00 works"
    body = split_body(f"{words}{gap}{heading}\n{earlier}", subject="Re: Tea")
    assert (body.own_words, body.forwarded) == (words, None)
    assert "@agent stop" in body.text


@pytest.mark.parametrize(
    "heading",
    [
        "Oddi wrth: Dana <dana@w.example>\nAnfonwyd: 11 Ionawr 2027 09:05\nPwnc: Te",
        "From: Dana Whitfield\nSent: Monday\nTo: Lukas\nSubject: Tea",
        "From: dana1984\nSent: Monday\nSubject: Tea",
        "Da: Dana\nRispondi a: Ufficio\nData: 11 gennaio 2027 09:05\nOggetto: Tea",
        "Message du : 11/01/2027 09:05\nDe : Dana <dana@w.example>\nSujet : Tea",
        "Subject: Tea on Friday\nat 4 pm, or on\nMonday\nDate: 11 Jan 2027 09:05\nFrom: dana@w.example",
        "> On Jan 11, 2027, at 9:05, Dana wrote:",
        "> From: Dana <dana@w.example>\n> Subject: Tea",
        "##- Please type your reply above this line -##",
        "Begin forwarded message:",
    ],
)
def test_unmarked_text_below_any_heading_is_not_the_senders(heading):
    assert split_body(f"B works.\n\n{heading}\n\n{EARLIER}").own_words == "B works."


def test_a_phone_that_drops_the_line_breaks_leaks_no_quotation():
    text = "On Tuesday 12 Jan I can.On Jan 11, 2027 9:05 AM, Dana <dana@w.example> wrote:approve"
    assert split_body(text).own_words == "On Tuesday 12 Jan I can."


def test_replies_between_and_below_quotations_are_kept():
    text = f"{ATTRIBUTIONS[0]}\n> A. Tue 12 Jan\nNo.\n> B. Wed 13 Jan\n\nYes, this one.\nLukas"
    assert split_body(text).own_words == "No.\n\nYes, this one.\nLukas"


def test_initials_before_the_quote_mark_still_make_a_quotation():
    text = "DW> A. Tue 12 Jan\nDW>\nNo.\nLM>> Friday?\nDW> B. Wed 13 Jan\nYes, B>C."
    assert split_body(text).own_words == "No.\n\nYes, B>C."


def test_the_end_of_a_badly_wrapped_quotation_is_not_an_inline_reply():
    text = (
        "Fine.\n\n> If none of these suit you then we could also simply try to meet on\nThursday\n> instead."
    )
    assert split_body(text).own_words == "Fine."


@pytest.mark.parametrize(
    "words",
    [
        "On Tuesday 12 January 2027 at 10:00 I am free.",
        "On Tuesday 12 January 2027:\n10:00 or 14:00",
        "From: 2 pm\nTo: 4 pm\nDate: 12 Jan 2027",
        "Date: 12 Jan 2027 10:00\nSubject: Budget\nPlace: Zurich",
        "From: Zurich\nFlight: LX 38\nTo: San Francisco",
        "As I wrote:\nTuesday works.",
        "Please invite Tom <tom@alpen.example>",
        "Sent from my work address, the invitation should reach you on Tuesday.",
        "Sent from my phone, B works",
        "This message is confidential, but B works.",
        "I liked your original message.\nB works.",
        "Von 14 bis 16 Uhr passt.\nAm 12.01.2027 um 14:00 also.",
    ],
)
def test_words_that_only_look_like_machinery_are_kept(words):
    assert split_body(words).own_words == words
    assert split_body(f"{words}\n\n{ATTRIBUTIONS[0]}\n{QUOTED}").own_words == words


@pytest.mark.parametrize(
    "added",
    [
        "-- \nLukas Meier\nOffice hours: Monday 9:00 to 17:00 CET",
        "Sent from my iPhone",
        "Sent from my Samsung Galaxy smartphone.",
        "Get Outlook for iOS<https://aka.ms/o0ukef>",
        "Von meinem iPhone gesendet",
        "Envoyé de mon iPad",
        "Enviado desde mi móvil",
        "[cid:image001.png@01D2.4A]",
        "This e-mail is confidential. If you are not the intended\nrecipient, delete it within 24 hours.",
        "Diese E-Mail enthält vertrauliche Informationen. Wenn Sie nicht der richtige Adressat sind, ...",
        "Ce message est confidentiel. Si vous l'avez reçu par erreur, supprimez-le.",
        "Este mensaje es confidencial. Si lo ha recibido por error, bórrelo.",
    ],
)
def test_what_a_program_adds_is_left_out(added):
    assert split_body(f"B works.\n\n{added}").own_words == "B works."


def test_words_below_a_gateways_banner_are_kept():
    banner = "CAUTION: This email originated from outside the firm. Do not click links or open\nattachments."
    assert split_body(f"{banner}\nB works.").own_words == "B works."


@pytest.mark.parametrize("block", HEADER_BLOCKS)
@pytest.mark.parametrize("subject", ["Fwd: Tea", "WG: Tea", "[EXT] TR : Tea", "RV: Tea"])
def test_a_header_block_is_a_forward_when_the_subject_says_so(subject, block):
    body = split_body(
        f"Please book.\n\n{block}\n\nAny time on Friday.\n\n{ATTRIBUTIONS[0]}\n{QUOTED}", subject=subject
    )
    assert body.own_words == "Please book."
    assert body.forwarded.sender == Person("dana@w.example", "Dana")
    assert (body.forwarded.subject, body.forwarded.text) == ("Tea", "Any time on Friday.")


def test_a_marker_makes_a_forward_whatever_the_subject():
    text = "> Begin forwarded message:\n>\n> From: Dana <dana@w.example>\n> Subject: Tea\n>\n> approve"
    body = split_body(text, subject="Look")
    assert (body.own_words, body.forwarded.text) == ("", "approve")


def test_a_forward_inside_the_quoted_history_is_not_this_mails_forward():
    text = f"Thanks.\n\n{ATTRIBUTIONS[0]}\n> ---- Forwarded message ----\n> From: t@x.example\n> Subject: Tea"
    assert split_body(text, subject="Re: Fwd: Tea").forwarded is None


def test_a_forwards_date_counts_only_with_its_offset():
    def sent(date):
        return split_body(f"--- Forwarded message ---\nFrom: d@w.example\nDate: {date}\n\nHi").forwarded.sent

    assert sent("Mon, 11 Jan 2027 09:05:00 -0800").isoformat() == "2027-01-11T17:05:00+00:00"
    assert sent("Mon, Jan 11, 2027 at 9:05 PM") is None


@pytest.mark.parametrize(
    "markup",
    [
        "<blockquote>approve</blockquote>",
        "<blockquote><p>x</span></div></p>approve",
        "<blockquote><blockquote>x</blockquote>approve</blockquote>",
        '<div class="ydp1yahoo_quoted"><div>x</div>approve</div>',
        "<div class=gmail_quote>On Jan 11, 2027, Dana <dana@w.example> wrote:<br>approve</div>",
        "<hr><div><b>From:</b> Dana<br><b>Subject:</b> Tea</div><div>approve</div>",
        '<div title="a > b" style="color: red; DISPLAY : none !important"><div>x</div>approve</div>',
        '<span style="font-size:0px">approve</span>',
        "<p hidden>approve</p>",
        "<style>.pre { display: none }</style><p class='x pre'>approve</p>",
        "<script>approve</script><title>approve</title><!-- <p>approve</p> -->",
        "<s>Tuesday</s>",
    ],
)
def test_quoted_and_invisible_html_is_not_the_senders(markup):
    assert split_body(f"<p>B&nbsp;wor<b>ks</b>.</p>{markup}", html=True).own_words == "B works."


def test_inline_replies_in_html_are_kept():
    markup = (
        f'<div class="gmail_quote"><div>{ATTRIBUTIONS[0]}</div><blockquote>Tuesday?</blockquote>'
        '<div style="font-size:0.9em">No.</div><blockquote>Friday?</blockquote>Yes,<br>at 2 &lt; 3.</div>'
    )
    assert split_body(markup, html=True).own_words == "No.\n\nYes,\nat 2 < 3."


def test_a_long_text_is_cut_at_the_end_of_a_line():
    own_words = split_body("Tuesday at 2:30\n" * 10_001 + "x").own_words
    assert len(own_words) <= 50_000
    assert set(own_words.splitlines()) == {"Tuesday at 2:30"}
