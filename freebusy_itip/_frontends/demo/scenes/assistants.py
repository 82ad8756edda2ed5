"""Two assistants agree a time between themselves."""

from dataclasses import dataclass, replace

from freebusy_itip._adapters.peer_port import PeerCaller
from freebusy_itip._core.model.peers import CallFailed, CallPeer, Proposal, Task
from freebusy_itip._core.model.spans import Span
from freebusy_itip._core.writing.times import span_text
from freebusy_itip._frontends.demo.cast import DANA, OMAR, ZONE
from freebusy_itip._frontends.demo.telling import Telling
from freebusy_itip._service.desk import Desk


def two_assistants(tell: Telling) -> None:
    from freebusy_itip._frontends.demo.neighbour import Neighbour

    stage = tell.stage
    with Neighbour.open(stage) as omar:
        tell.begin(omar.as_peer)
        place = stage.desk.workplace
        assert place.peers
        stage.desk = Desk(replace(place, peers=_Overheard(place.peers, tell)))
        tell.say("Omar runs freebusy too, and meets only at 4 pm in New York. The two assistants are peers.")
        tell.introduce(OMAR, "Harbour contract", "My assistant will find us a time with yours.")
        tell.say(
            "Omar got no offer to read. The booking still travels as iTIP, and his assistant answers it."
        )
        for mail in omar.deliver(tell.last_to[OMAR.address]):
            if OMAR.address in mail["To"]:
                tell.show_mail(mail)
            else:
                tell.show_mail(mail, "cyan")
                stage.deliver(stage.relayed(mail))
        tell.say("Both calendars now have the one event, and no hold.")
        for owner, calendars in ((DANA, stage.radicale), (OMAR, omar.radicale)):
            ours = (event for event in calendars.events("Work") if "X-FREEBUSY-THREAD" in event)
            tell.show(*(f"{owner.name:<15}{e['STATUS']}  {e.start:%a %H:%M %Z}  UID {e.uid}" for e in ours))


@dataclass(frozen=True, slots=True)
class _Overheard:
    """Makes each call, and shows it in Dana's zone."""

    caller: PeerCaller
    tell: Telling

    def call(self, call: CallPeer) -> Task | CallFailed:
        if isinstance(call.message, Proposal):
            self._show("Dana's assistant proposes, and holds:", call.message.candidates)
        result = self.caller.call(call)
        if isinstance(result, CallFailed):
            self._show(f"The call fails: {result.why}.", ())
        else:
            self._show(f'Omar\'s answers "{result.state}", by a {result.by}, and holds:', result.spans)
        return result

    def _show(self, words: str, spans: tuple[Span, ...]) -> None:
        self.tell.show(f"A2A  {words}", *(f"       {span_text(span, ZONE)}" for span in spans))
