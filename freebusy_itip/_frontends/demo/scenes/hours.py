"""Who is offered which hours."""

from dataclasses import replace
from datetime import time

from freebusy_itip._frontends.demo.cast import JUNE, OMAR, PRIYA, THU, OwnEvent
from freebusy_itip._frontends.demo.stage import Tables
from freebusy_itip._frontends.demo.telling import Telling

FAMILY: Tables = {
    "groups": {"Family": {"tier": "book", "domains": ["family.example"]}},
    "allowlist": {JUNE.address: "book", PRIYA.address: "book"},
}
TRAVEL: Tables = {"groups": {"Work": {"travel": True}}, "travel": {"places": {"Oakland": 40}}}


def family(tell: Telling) -> None:
    asking = "Is Dana free on Thursday evening or on Saturday?"
    tell.say("June is Dana's sister, in the group Family. She may write to the assistant herself.")
    tell.write(JUNE, "Catching up", asking)
    tell.say("Priya, in the group Work, asks the very same.")
    tell.write(PRIYA, "Catching up", asking)


def travel(tell: Telling) -> None:
    visit = OwnEvent(THU, time(10), 60, "Work", "Site visit", "https://meet.example/site")
    tell.say("Omar is to meet Dana on Thursday. Dana has a video call that day, from 10 to 11.")
    _offer_thursday(tell, visit)
    tell.begin(TRAVEL)
    tell.say("Once more, but that meeting is in Oakland, which Dana's settings put 40 minutes away.")
    _offer_thursday(tell, replace(visit, place="Oakland"))


def _offer_thursday(tell: Telling, visit: OwnEvent) -> None:
    tell.stage.add(visit)
    with tell.offstage():
        tell.introduce(OMAR, "The venue", "Omar, my assistant will find us a time on Thursday.")
    tell.show_mail(tell.last_to[OMAR.address])
