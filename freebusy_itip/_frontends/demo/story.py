"""`freebusy demo`: one meeting, from the cc to the invitation, through the real engine."""

import sys
from datetime import datetime, timedelta
from email.message import EmailMessage
from email.utils import parseaddr

from rich.console import Console
from rich.panel import Panel
from rich.text import Text

from freebusy_itip._core.model.people import Person
from freebusy_itip._frontends.demo.stage import ASSISTANT, DANA, ZONE, Stage, open_stage
from freebusy_itip._frontends.week import week_picture

LUKAS = Person("lukas@alpen.example", "Lukas Brunner")
_SUBJECT = "Sponsoring the spring workshop"
_INTRODUCTION = "Good to meet you, Lukas. My assistant, cc'd, will find us a time this week."
_WIDTH = 88


class Telling:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._console = stage, Console(highlight=False, markup=False)
        self._console.width = min(self._console.width, _WIDTH)
        self._last_to: dict[str, EmailMessage] = {}
        self._first_day = stage.now.date()

    def introduce(self) -> None:
        self._say("Dana's week. The assistant sees when Dana is busy, and never with what.")
        self._show_week()
        self._say("Dana writes to Lukas, and puts the assistant on Cc.")
        self._send(self._stage.write(DANA, [LUKAS, ASSISTANT], _SUBJECT, _INTRODUCTION))

    def pick(self) -> None:
        self._say("Each row is on Dana's calendar as a tentative hold. Lukas answers.")
        self._reply(LUKAS, "B, CET")
        self._say("The hold has become the event.\nTo answer for Lukas yourself: freebusy demo --play")

    def play(self) -> None:
        radicale = self._stage.radicale
        self._say(
            "To watch the holds, add this CalDAV calendar to a calendar app:\n"
            f"  {radicale.calendar_url('Work')}\n"
            f"  user {radicale.username}, password {radicale.password}\n"
            'Answer as Lukas, such as "B, CET" or "none of those; Friday?".\n'
            'Start a line with "Dana:" to answer the last note as Dana. An empty line ends the demo.'
        )
        while words := self._prompt():
            name, _, rest = words.partition(":")
            as_dana = name.strip().lower() == "dana"
            self._reply(DANA if as_dana else LUKAS, rest.strip() if as_dana else words)

    def _prompt(self) -> str:
        try:
            return input("Lukas> " if sys.stdin.isatty() else "").strip()
        except (EOFError, KeyboardInterrupt):
            return ""

    def _reply(self, sender: Person, words: str) -> None:
        if last := self._last_to.get(sender.address):
            subject = "Re: " + last["Subject"].removeprefix("Re: ")
            self._send(self._stage.write(sender, [ASSISTANT], subject, words, after=last))
        else:
            self._say(f"{sender.name} has had no mail to answer yet.")

    def _send(self, mail: EmailMessage) -> None:
        self._show_mail(mail, "cyan")
        answers = self._stage.deliver(mail)
        for answer in answers:
            self._last_to[parseaddr(answer["To"])[1]] = answer
            self._show_mail(answer, "magenta")
        if not answers:
            self._say("The assistant has nothing to send.")
        self._show_week()

    def _show_mail(self, mail: EmailMessage, colour: str) -> None:
        shown = Text(
            "".join(f"{name}: {mail[name]}\n" for name in ("From", "To", "Cc", "Subject") if mail[name]),
            style="dim",
        )
        body = mail.get_body(("plain",))
        content = Text.assemble(shown, "\n", body.get_content().replace("\r\n", "\n").strip() if body else "")
        for part in mail.walk():
            if part.get_content_type() == "text/calendar":
                content.append(f"\n\n[calendar part: METHOD:{part.get_param('method')}]", style="bold")
        self._console.print(Panel(content, border_style=colour))

    def _show_week(self) -> None:
        taken = [one.span.start.astimezone(ZONE).date() for one in self._stage.desk.views.taken()]
        week = [self._first_day + timedelta(days) for days in range(5)]
        days, ascii_only = sorted({*week, *taken}), self._console.options.ascii_only
        self._console.print(week_picture(self._stage.desk, days, ascii_only=ascii_only))

    def _say(self, words: str) -> None:
        self._console.print(f"\n{words}\n", style="bold")


def run_demo(now: datetime | None, *, play: bool) -> None:
    with open_stage(now) as stage:
        telling = Telling(stage)
        telling.introduce()
        if play:
            telling.play()
        else:
            telling.pick()
