"""Mail from a mail server about another mail: whether that one failed, and which one it was."""

import re
from dataclasses import replace

from freebusy_itip._core.model.mail import Automatic, Bounce
from freebusy_itip._core.reading.mail.decoding import decode_words
from freebusy_itip._core.reading.mail.headers import addresses_in, message_ids_in
from freebusy_itip._core.reading.mail.mime import Part

_MAX_SEARCHED = 200_000
_STATUS_TYPES = {"message/delivery-status", "message/global-delivery-status"}
_DAEMON = re.compile(
    r"(?:^|[\s<\"(])(?:mail(?:er)?[-_. ]?daemon|mail[ .]delivery[ .](?:sub)?system)(?:$|[@>\")]| ?<)",
    re.IGNORECASE,
)
_POSTMASTER = re.compile(
    r"(?:^|[\s<\"])(?:post[-_]?master|no-?reply|bounces?)(?:$|[@>\"])|^<>$", re.IGNORECASE
)
# No person gives a mail one of these subjects.
_SERVER_SUBJECT = re.compile(
    r"(?:undeliverable|unzustellbar|non remis|no se puede entregar|onbestelbaar|non recapitabile"
    r"|returned mail|mail delivery failed|delivery status notification) ?:"
    r"|delivery status notification(?: \(|$)|undelivered mail returned to sender|failure notice$"
    r"|mail system error - returned mail",
    re.IGNORECASE,
)
# These count only when something else says that a program sent the mail.
_ABOUT_DELIVERY = re.compile(
    r"undeliver|delivery (?:has )?(?:fail|status|report|error|problem)|(?:not"
    r"|n't) be delivered|failure notice"
    r"|returned (?:mail|to sender)|bounce notif|user unknown|unknown user|unable to deliver|unzustellbar"
    r"|nicht zugestellt|non remis|non distribu|no se (?:puede|pudo) entregar"
    r"|\b5[05]\d[ -]#?5\.\d\.\d|\b55[0-4] (?:- )?(?:<|user|unknown|no such|mailbox|invalid|requested)",
    re.IGNORECASE,
)
_NOT_A_FAILURE_SUBJECT = re.compile(
    r"(?:warning|delayed mail|delivery delayed|successful|delivered|relayed|return receipt)\b"
    r"|delivery status notification\W+(?:delay|success|relay|warning)",
    re.IGNORECASE,
)
_STILL_TRYING = re.compile(
    r"warning (?:message )?only|(?:do not|don't) (?:need|have) to resend"
    r"|will (?:keep|continue) (?:trying|to try)"
    r"|will be retried|has not yet been delivered|delivery attempts will continue",
    re.IGNORECASE,
)
_ACTION = re.compile(r"^action: *(\w+)", re.IGNORECASE | re.MULTILINE)
_RECIPIENT = re.compile(r"^(?:final|original)-recipient:(.*)", re.IGNORECASE | re.MULTILINE)
_MESSAGE_ID = re.compile(
    r"^[> \t]{0,8}(?:x-original-)?message-id:\s{0,20}(\S+)", re.IGNORECASE | re.MULTILINE
)
_RETURNED_COPY = re.compile(
    r"^[> \t]{0,8}(?:received|return-path|from|message-id):", re.IGNORECASE | re.MULTILINE
)


def has_null_sender(mail: Part) -> bool:
    return mail.header("return-path").replace(" ", "").lower() in ("<>", "<mailer-daemon>")


def delivery_notice(mail: Part, subject: str, text: str) -> Automatic | None:
    """BOUNCE if a mail has failed for good, REPORT for any other notice, None if this is no notice."""
    status = _status(mail)
    if mail.media_type == "multipart/report":
        if not status and mail.parameter("report-type").lower() not in ("delivery-status", ""):
            return Automatic.REPORT
    elif not _is_from_a_server(mail, subject, text, has_status=bool(status)):
        return None
    if actions := {action.lower() for action in _ACTION.findall(status)}:
        is_failure = not actions <= {"delayed", "delivered", "relayed", "expanded", "deliverable"}
    else:
        is_failure = not _NOT_A_FAILURE_SUBJECT.match(subject) and not _STILL_TRYING.search(
            _explanation(text)
        )
    return Automatic.BOUNCE if is_failure else Automatic.REPORT


def bounce_of(mail: Part, text: str) -> Bounce:
    returned = "\n".join([*(_opening(part) for part in mail.leaves() if _is_returned(part)), text])
    # Only the first: the returned mail may itself quote others, which did arrive.
    enclosed = _MESSAGE_ID.search(returned)
    message_ids = message_ids_in(enclosed[1] if enclosed else "") or message_ids_in(
        mail.header("in-reply-to")
    )
    return Bounce(tuple(message_ids or message_ids_in(mail.header("references"))[-1:]), _failed(mail, text))


def _is_from_a_server(mail: Part, subject: str, text: str, *, has_status: bool) -> bool:
    sender = decode_words(mail.header("from"))
    if "x-failed-recipients" in mail.headers or _DAEMON.search(sender) or _SERVER_SUBJECT.match(subject):
        return True
    if mail.header("auto-submitted").lower().startswith("auto") and has_status:
        return True
    if not has_null_sender(mail) and not _POSTMASTER.search(sender):
        return False
    return has_status or bool(_ABOUT_DELIVERY.search(f"{subject}\n{_explanation(text)}"))


def _status(mail: Part) -> str:
    parts = (part for part in mail.leaves() if part.media_type in _STATUS_TYPES)
    return "\n\n".join(_opening(part) for part in parts)[:_MAX_SEARCHED].replace("\r", "")


def _opening(part: Part) -> str:
    return replace(part, encoded=part.encoded[:_MAX_SEARCHED]).text()


def _explanation(text: str) -> str:
    """What the server says, without the copy of the mail that may follow."""
    return _RETURNED_COPY.split(text[:5000], maxsplit=1)[0]


def _is_returned(part: Part) -> bool:
    return part.media_type.startswith(("message/", "text/"))


def _failed(mail: Part, text: str) -> tuple[str, ...]:
    failures = [entry for entry in _status(mail).split("\n\n") if re.search(r"(?im)^action: *fail", entry)]
    named = [line for entry in failures for line in _RECIPIENT.findall(entry)]
    if stated := addresses_in(" ".join([*named, mail.header("x-failed-recipients")])):
        return tuple(stated)
    ends = addresses_in(f"{mail.header('from')} {mail.header('to')}")
    mentioned = addresses_in(_explanation(text))
    return tuple(address for address in mentioned if address not in ends and not _POSTMASTER.match(address))
