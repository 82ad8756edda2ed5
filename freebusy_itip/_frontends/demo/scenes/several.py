"""Several guests, who share one set of held times."""

from freebusy_itip._frontends.demo.cast import ASSISTANT, DANA, LUKAS, OMAR, PRIYA
from freebusy_itip._frontends.demo.stage import Tables
from freebusy_itip._frontends.demo.telling import Telling

EARLY_START: Tables = {"groups": {"Work": {"windows": "mon-fri 7:00-17:00"}}}
_ZONES = {
    LUKAS: "Ich bin in Zürich. Vielen Dank und bis bald!",
    OMAR: "I'm in New York.",
    PRIYA: "I'm in Chicago.",
}


def three_zones(tell: Telling) -> None:
    tell.say(
        "Lukas, Omar and Priya have each told the assistant their zone before. Dana writes to all three."
    )
    with tell.offstage():
        _meet_each(tell)
    words = "My assistant will find us all a time. Priya is optional."
    tell.send(tell.stage.write(DANA, [ASSISTANT, *_ZONES], "Launch review", words))
    tell.say("One set of three holds, shown to each in their own zone. Now they answer.")
    tell.reply(LUKAS, "A oder B passt mir gut, vielen Dank.")
    tell.reply(PRIYA, "Anything but A.")
    tell.say("Once Omar answers, A and B suit both required guests. Priya, who is optional, breaks the tie.")
    tell.reply(OMAR, "A or B.")


def _meet_each(tell: Telling) -> None:
    for guest, whereabouts in _ZONES.items():
        tell.introduce(guest, "Hello", "My assistant will find us a time.")
        tell.reply(guest, whereabouts)
        tell.send(
            tell.stage.write(DANA, [ASSISTANT], "Re: Hello", "@agent stop", tell.last_to[guest.address])
        )
