"""Each meeting's mail as text, with what the people really meant."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import indent

from month.days import shown
from month.judge import Finding
from month.record import Case, Logged
from month.report import outcome
from month.world import Month


def write_transcripts(folder: Path, month: Month, findings: Sequence[Finding], report: str) -> None:
    texts = {f"{case.meeting.number:03}": "\n".join(_story(case, findings)) for case in month.cases}
    texts |= {"other-mail": "\n".join(map(_mail, month.other_mail)), "report": report}
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(f"{text}\n", encoding="utf-8")


def _story(case: Case, findings: Sequence[Finding]) -> Iterator[str]:
    meeting = case.meeting
    yield f"Meeting {meeting.number}: {meeting.plot}; {meeting.sequel}"
    for role in meeting.roles:
        person, (early, late) = role.person, role.diary.hours
        yield f"Guest: {person.name}, {person.place.city}, takes calls {early:g} to {late:g}, {person.app}"
    allowed = f"no, {case.excluded}" if case.excluded else f"yes, {case.openings} starts suited all at the cc"
    yield f"May be booked alone: {allowed}"
    yield f"Outcome: {outcome(case)}"
    yield from (f"WRONG: {one.wrong}: {one.detail}" for one in findings if one.number == meeting.number)
    yield from map(_mail, case.mails)


def _mail(logged: Logged) -> str:
    """Without what it quotes."""
    mail = logged.mail
    copied = f", cc {', '.join(mail.cc)}" if mail.cc else ""
    lines = [
        f"\n--- {shown(logged.at)}  {mail.sender} to {', '.join(mail.to)}{copied}",
        f"Subject: {mail.subject}",
    ]
    if mail.event:
        start = f", {shown(mail.event.start)}" if "DTSTART" in mail.event else ""
        lines.append(f"iTIP: {mail.method}, SEQUENCE {mail.event.sequence}{start}")
    if logged.meant:
        lines.append(f"MEANT: {logged.meant}")
    return "\n".join([*lines, indent(mail.words.strip(), "    ")])
