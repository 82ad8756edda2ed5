"""What a guest makes of a question or an offer, given their own calendar, and how they put it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from random import Random

from freebusy_itip._core.model.spans import Span
from month.cast import HOME
from month.days import OFFICE_HOURS, PACIFIC, day_of, is_within, shown, slots, weekdays
from month.scenario import Meeting, Plot, Role
from month.understanding import Row
from month.voice import Voice

_BEFORE_HOURS = (7.0, 9.0)


@dataclass(frozen=True, slots=True)
class Reply:
    words: str
    gist: str
    meant: tuple[Span, ...] = ()  # the times that may now be booked, best first
    states_zone: bool = False
    is_vague: bool = False  # it names no time, though any of `meant` would do


class Mind:
    def __init__(self, meeting: Meeting, role: Role, voice: Voice, chance: Random) -> None:
        self.voice, self.diary, self.minutes = voice, role.diary, meeting.wish.minutes
        self.has_told_zone = False
        self._proposed: set[Span] = set()
        self.is_forgetful = chance.random() < (0.5 if role.person.place is HOME else 0.25)
        self._meeting, self._role, self._chance, self._zone = meeting, role, chance, role.person.place.zone

    def workable(self, rows: Sequence[Row], now: datetime) -> list[Row]:
        """Those in their ordinary hours come first."""
        free = [
            row for row in rows if row.span.start > now + timedelta(hours=1) and self.diary.allows(row.span)
        ]
        self._chance.shuffle(free)
        return sorted(free, key=lambda row: not is_within(row.span, OFFICE_HOURS, self._zone))

    def pick(self, row: Row, rows: Sequence[Row], workable: Sequence[Row]) -> Reply:
        say, gist = self.voice.say, f"takes {row.letter}"
        letters = sorted(one.letter for one in workable)
        ways = {"pick_letter": 8, "pick_time": 5, "pick_both": 3, "pick_ordinal": 1}
        ways["pick_only"] = 30 * (len(rows) == 1)
        ways["pick_day"] = 2 * self._has_own_weekday(row, rows)
        ways["pick_excluding"] = 2 * (len(workable) < len(rows))
        ways["pick_either"], ways["pick_any"] = 3 * (len(workable) == 2), 4 * (len(workable) == 3)
        (act,) = self._chance.choices(list(ways), list(ways.values()))
        if act in {"pick_either", "pick_any"}:
            words = say(act, letters=self.voice.joined(letters, "or"))
            return Reply(words, f"takes any of {', '.join(letters)}", tuple(one.span for one in workable))
        if act == "pick_time" and self.is_foreign(row) and self._chance.random() < 0.3:
            when = self.voice.when(row.span.start, self._zone, self.voice.zone())
            return Reply(say(act, when=when), gist, (row.span,), states_zone=True)
        other = next((one.letter for one in rows if one not in workable), "")
        day = self.voice.day(row.span.start.astimezone(row.zone).date(), is_plain=True)
        slots = {
            "letter": row.letter,
            "other": other,
            "ordinal": self.voice.ordinal(rows.index(row)),
            "day": day,
        }
        return Reply(say(act, when=self.as_shown(row, rows), **slots), gist, (row.span,))

    def vote(self, rows: Sequence[Row], workable: Sequence[Row]) -> Reply:
        yes, no = ([row.letter for row in rows if (row in workable) == side] for side in (True, False))
        acts = ("group_yes", "group_mixed") if no else ("group_yes", "pick_any" if yes[2:] else "group_yes")
        act = "pick_only" if len(rows) == 1 else self._chance.choice(acts)
        words = self.voice.say(
            act, letters=self.voice.joined(yes, "and"), others=self.voice.joined(no or [""], "and")
        )
        return Reply(words, f"can do {', '.join(yes)} and no other", tuple(row.span for row in workable))

    def refusal(self, rows: Sequence[Row], now: datetime) -> Reply:
        """No row works. Whoever is offered the middle of their night says where they are, or names a time."""
        outside = sum(not is_within(row.span, self.diary.hours, self._zone) for row in rows)
        is_night = self.is_foreign(rows[0]) and outside * 2 > len(rows)
        if is_night and self._chance.random() < 0.55:
            return self.zone("zone_only", "states their zone, and wants times that suit it")
        luck, free = self._chance.random(), self.openings(now)
        if luck < 0.6 or not free:
            return self.proposal(now)
        self.is_forgetful &= not is_night
        none = Reply(self.voice.say("none"), "can make none of these")
        if luck < 0.8:
            return none
        wish, fits = self._wish(self._chance.choice(free), rows, now)
        # A wish that one of the rows seems to meet is clear only if they also turn the rows down.
        words = f"{none.words}\n{wish.words}" if any(fits(row.span) for row in rows) else wish.words
        return replace(wish, words=words, meant=tuple(filter(fits, free)), is_vague=True)

    def proposal(self, now: datetime, one: str = "propose", several: str = "propose_several") -> Reply:
        if not (spans := self.favourites(now, self._chance.choice((1, 2, 2, 3)) if several else 1)):
            return Reply(self.voice.say("none"), "can make none of these")
        is_theirs = self._role.person.place is HOME or self._chance.random() < 0.8
        may_omit = self.is_forgetful or (self.has_told_zone and self._chance.random() < 0.5)
        label = ("" if may_omit else self.voice.zone()) if is_theirs else self.voice.say("zone_owner")
        zone, today = self._zone if is_theirs else PACIFIC, day_of(now, self._zone)
        whens = [
            self.voice.when(span.start, zone, label, is_plain=1 < (day_of(span.start, zone) - today).days < 6)
            for span in spans
        ]
        act, boss = several if whens[1:] else one, self._role.person.first
        words = self.voice.say(act, when=whens[0], whens=self.voice.joined(whens, "or"), boss=boss)
        return Reply(words, "proposes", tuple(spans), states_zone=is_theirs and bool(label))

    def restatement(self, span: Span, act: str = "restate") -> Reply:
        when = self.voice.when(span.start, self._zone, self.voice.zone())
        return Reply(self.voice.say(act, when=when), "says it again, in full", (span,), states_zone=True)

    def zone(self, act: str, gist: str = "states their zone") -> Reply:
        words = self.voice.say(
            act, city=self.voice.city, zone=self.voice.zone(), boss=self._role.person.first
        )
        return Reply(words, gist, states_zone=True)

    def with_zone(self, reply: Reply, act: str = "zone_aside") -> Reply:
        if reply.states_zone or self.is_forgetful:
            return reply
        words = f"{reply.words}{' ' if reply.words[-1] in '.!?' else chr(10)}{self.zone(act).words}"
        return replace(reply, words=words, gist=f"{reply.gist}; states their zone", states_zone=True)

    def as_shown(self, row: Row, rows: Sequence[Row]) -> str:
        label = row.label if self._chance.random() < (0.8 if self.is_foreign(row) else 0.3) else ""
        return self.voice.when(row.span.start, row.zone, label, is_plain=self._has_own_weekday(row, rows))

    def is_foreign(self, row: Row) -> bool:
        start = row.span.start
        return start.astimezone(row.zone).utcoffset() != start.astimezone(self._zone).utcoffset()

    def openings(
        self, now: datetime, hours: tuple[float, float] = OFFICE_HOURS, step: int = 15
    ) -> list[Span]:
        """They know that the owner keeps office hours in San Francisco, and which days she has in mind."""
        today, wish = day_of(now), self._meeting.wish
        wished = [day for day in wish.days if day > today + timedelta(1)] if wish.day else []
        days = wished or weekdays(today + timedelta(2), today + timedelta(10))
        return [span for span in slots(days, self.minutes, hours, step) if self.diary.allows(span)]

    def favourites(self, now: datetime, most: int) -> list[Span]:
        """On different days, new if they can be, and before the owner's hours if they must."""
        free = [] if self._role.plot is Plot.EARLY else self.openings(now, step=30)
        free = free or self.openings(now, _BEFORE_HOURS, step=30)
        free = [span for span in free if span not in self._proposed] or free
        self._chance.shuffle(free)
        free.sort(key=lambda span: is_within(span, OFFICE_HOURS, self._zone))
        by_day = list({day_of(span.start): span for span in free}.values())
        chosen = sorted(self._chance.sample(by_day, min(most, len(by_day))))
        self._proposed.update(chosen)
        return chosen

    def _wish(self, liked: Span, rows: Sequence[Row], now: datetime) -> tuple[Reply, Callable[[Span], bool]]:
        """With the test of whether a time meets it."""
        say, luck, last = self.voice.say, self._chance.random(), day_of(rows[-1].span.start)
        if luck < 0.2 and day_of(liked.start) > last:
            return Reply(say("wish_later"), "wants later days"), lambda span: day_of(span.start) > last
        if luck < 0.6:
            part = say("part_early" if self._is_morning(liked) else "part_late")
            reply = Reply(say("wish_part", part=part), f"wants {part}, their time")
            return reply, lambda span: self._is_morning(span) == self._is_morning(liked)
        day = day_of(liked.start, self._zone)
        named = self.voice.day(day, is_plain=1 < (day - day_of(now, self._zone)).days < 6)
        reply = Reply(say("wish_day", day=named), f"wants {day:%a %d %b}, their time")
        return reply, lambda span: day_of(span.start, self._zone) == day

    def _is_morning(self, span: Span) -> bool:
        return span.start.astimezone(self._zone).hour < 12

    def _has_own_weekday(self, row: Row, rows: Sequence[Row]) -> bool:
        days = [one.span.start.astimezone(one.zone).weekday() for one in rows]
        return days.count(days[rows.index(row)]) == 1


def gloss(reply: Reply, role: Role) -> str:
    """For the transcript."""
    zones = dict.fromkeys((role.person.place.zone, PACIFIC))
    times = [" = ".join(shown(span.start, zone) for zone in zones) for span in reply.meant]
    return f"{reply.gist}: {'; '.join(times)}" if times and not reply.is_vague else reply.gist
