"""Sentences to clauses, each with a stance on the days, times and rows that it names."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeVar

from freebusy_itip._core.reading.words.context import Scene
from freebusy_itip._core.reading.words.phrases.clocks import Clock, Part, SameTime
from freebusy_itip._core.reading.words.phrases.days import Days
from freebusy_itip._core.reading.words.phrases.lengths import Length, Shift
from freebusy_itip._core.reading.words.phrases.rows import Group, Rows
from freebusy_itip._core.reading.words.phrases.scan import Phrase, Stray, scan
from freebusy_itip._core.reading.words.sentences import Cursor, Sentence
from freebusy_itip._core.reading.words.tokens import Kind

T = TypeVar("T")
WHEN = (Rows, Days, Clock, SameTime, Part, Shift, Stray)

# Of these tags, only the longest match at a place counts: "no problem" is not also "no".
_RIVALS = (
    "neutral", "decline", "cancel", "invite", "none_fit", "ask", "take", "hedge", "move", "no", "yes", "past",
    "story", "errand", "busy", "not", "good", "maybe", "social",
)  # fmt: skip
_WANTING = {"yes", "ask", "take", "move", "offer", "agent", "none_fit"}
_LINKS = ("except", "if", "but", "so", "or", "and")
_LINK_MARKS = {
    ",": ",",
    "(": ",",
    ")": ",",
    "-": ",",
    ":": ":",
    "=": ":",
    ";": "so",
    "/": "or",
    "&": "and",
    "+": "and",
}


class Stance(Enum):
    YES = auto()
    NO = auto()
    ASIDE = auto()  # about something else: the past, a deadline, a delivery
    UNKNOWN = auto()  # it has words that we cannot weigh
    TORN = auto()  # it says both yes and no
    BARE = auto()  # it says neither, so a neighbour decides


@dataclass(eq=False, slots=True)
class Clause:
    sentence: Sentence
    start: int
    link: str  # how it hangs on the clause before: one of _LINKS, "," or ":"; empty at a sentence's start
    end: int = 0
    phrases: list[Phrase] = field(default_factory=list)
    cues: dict[str, int] = field(default_factory=dict)  # each tag, and where it first comes
    negations: int = 0
    strange_at: list[int] = field(default_factory=list)  # words that the lexicon does not know
    stance: Stance = Stance.BARE

    def has(self, *tags: str) -> bool:
        return not self.cues.keys().isdisjoint(tags)

    def affirms(self, *tags: str) -> bool:
        """Whether it has such a cue, and not under a negation, a condition or a past tense."""
        return self.has(*tags) and not self.negations and not self.has("past") and self.link != "if"

    def all(self, kind: type[T]) -> list[T]:
        return [phrase.meaning for phrase in self.phrases if isinstance(phrase.meaning, kind)]

    @property
    def strange(self) -> int:
        return len(self.strange_at)

    @property
    def whens(self) -> list[Phrase]:
        return [phrase for phrase in self.phrases if isinstance(phrase.meaning, WHEN)]

    @property
    def first_verdict(self) -> int:
        """Where the words come that gave it its stance."""
        return min((at for tag, at in self.cues.items() if tag in _RIVALS), default=self.start)

    @property
    def is_about_a_thing(self) -> bool:
        """As in "the pool is open on Monday": its subject is neither a party nor the meeting."""
        nouns = {*self.strange_at, *map(self.cues.get, ("venue", "business", "thing"))}
        if any(self.sentence.tokens[p.end].joint == "'" for p in self.whens if p.end + 1 in nouns):
            return True  # "Tuesday's audit"
        subject = (
            self.start
            if self.cues.get("business") == self.start
            else self.cues.get("determiner", self.end) + 1
        )
        verdict = min((at for tag, at in self.cues.items() if tag in _RIVALS), default=self.end)
        return subject in nouns and subject < min([verdict, *(phrase.start for phrase in self.whens)])


def split_clauses(sentence: Sentence, scene: Scene) -> Iterator[Clause]:
    phrases = {phrase.start: phrase for phrase in scan(sentence, scene)}
    clause = Clause(sentence, 0, "")
    rivals_end = known_end = phrase_end = 0
    for at, (token, marks) in enumerate(zip(sentence.tokens, sentence.marks, strict=True)):
        if at < phrase_end:
            continue
        if phrase := phrases.get(at):
            phrase_end = phrase.end
        elif at >= rivals_end and (link := _link(sentence, at) or _contrast(clause, at, phrases)):
            yield from _closed(clause, at)
            clause = Clause(sentence, at, _stronger(clause, link[0]))
            known_end = max(known_end, link[1])
        marks = {tag: mark for tag, mark in marks.items() if mark.end > phrase_end}
        rivals_end = _note_cues(clause, at, {tag: mark.end for tag, mark in marks.items()}, rivals_end)
        known_end = max([known_end, phrase_end, *(mark.end for mark in marks.values())])
        clause.phrases += [phrase] if phrase else []
        if at >= known_end and token.kind is Kind.WORD and not _is_name(sentence, at):
            clause.strange_at.append(at)
    yield from _closed(clause, len(sentence.tokens))


def _link(sentence: Sentence, at: int) -> tuple[str, int] | None:
    token, marks = sentence.tokens[at], sentence.marks[at]
    if token.kind is Kind.MARK:
        return (_LINK_MARKS[token.text], at + 1) if token.text in _LINK_MARKS else None
    if "but" in marks and Cursor(sentence, at).follows("whole"):  # "anything but Thursday"
        return "except", marks["but"].end
    links = [(tag, marks[tag].end) for tag in _LINKS if tag in marks]
    return max(links, key=lambda link: link[1], default=None)


def _contrast(clause: Clause, at: int, phrases: dict[int, Phrase]) -> tuple[str, int] | None:
    """The "not" of "Thursday not Friday" starts a clause."""
    if "not" not in clause.sentence.marks[at] or not clause.phrases or at + 1 not in phrases:
        return None
    last = clause.phrases[-1]
    is_alike = last.end == at and type(last.meaning) is type(phrases[at + 1].meaning)
    return (",", at) if is_alike and clause.sentence.has_habit("early_negation") else None


def _is_empty(clause: Clause) -> bool:
    return not (clause.phrases or clause.strange or clause.cues.keys() - {*_LINKS, "filler", "to", "of"})


def _stronger(before: Clause, link: str) -> str:
    """In ", but" and "but, sadly," the conjunction is the link."""
    if _is_empty(before) and before.link in _LINKS:
        return min(before.link, link, key=lambda each: _LINKS.index(each) if each in _LINKS else len(_LINKS))
    return link


def _is_name(sentence: Sentence, at: int) -> bool:
    return at > 0 and sentence.tokens[at].is_capitalised and not sentence.has_habit("capital_nouns")


def _note_cues(clause: Clause, at: int, ends: dict[str, int], rivals_end: int) -> int:
    rivals = [tag for tag in _RIVALS if tag in ends and at >= rivals_end]
    longest = max((ends[tag] for tag in rivals), default=rivals_end)
    for tag, end in ends.items():
        if tag not in _RIVALS or (tag in rivals and end == longest):
            clause.cues.setdefault(tag, at)
    clause.negations += "not" in rivals and ends["not"] == longest
    return longest


def _closed(clause: Clause, end: int) -> Iterator[Clause]:
    if not _is_empty(clause):
        clause.end, clause.stance = end, _own_stance(clause)
        yield clause


def _own_stance(clause: Clause) -> Stance:
    denied = clause.negations > 0 or any(rows.group is Group.NONE for rows in clause.all(Rows))
    is_praise = clause.has("good") and not (clause.strange or clause.has("busy", "well_wishing"))
    wants = is_praise or clause.has(*_WANTING, "invite_for")
    if _is_aside(clause):
        return Stance.ASIDE
    if denied and clause.has("unsure"):
        return Stance.UNKNOWN
    if not denied and _sounds_out(clause):
        return Stance.YES
    if clause.has("no", "cancel", "decline"):
        return _refusal(clause, denied, wants)
    return _wish(clause, denied) if wants else _without_a_verdict(clause, denied)


def _without_a_verdict(clause: Clause, denied: bool) -> Stance:
    if clause.has("story", "well_wishing") and not clause.all(Rows):
        return Stance.ASIDE
    if clause.has("busy"):
        return Stance.UNKNOWN if denied or clause.is_about_a_thing else Stance.NO
    if denied:
        return Stance.NO if not clause.strange or clause.all(Rows) else Stance.UNKNOWN
    is_manners = clause.has("social") and (clause.strange or clause.has("farewell"))
    if is_manners and not (clause.has("confirm") or any(rows.letters for rows in clause.all(Rows))):
        return Stance.ASIDE
    if _is_wide(clause) and clause.has("meeting") and "take" in clause.sentence.tags:
        return Stance.UNKNOWN if clause.is_about_a_thing else Stance.YES
    is_plain = not (clause.strange or clause.has("whereabouts", "narration") or _is_of_a_thing(clause))
    return Stance.BARE if is_plain else Stance.UNKNOWN


def _is_wide(clause: Clause) -> bool:
    """Whether it only says where to look, as "next week" does."""
    return bool(clause.whens) and all(isinstance(p.meaning, Days) and p.meaning.wide for p in clause.whens)


def _sounds_out(clause: Clause) -> bool:
    """Questions that suggest a time: "would 8 be too early?", "is there anything going next week?"."""
    if not (clause.sentence.is_question and clause.whens) or clause.has("cancel", "decline", "business"):
        return False
    if clause.has("speaker") and not clause.has("request", "inquiry", "supposing") and _leads_up(clause):
        return False
    if clause.has("no", "busy"):
        return clause.has("scruple") and clause.has("inquiry") and not clause.all(Rows)
    is_subject = clause.cues.get("supposing") == clause.whens[0].start - 1 and not clause.all(Rows)
    is_search = _is_wide(clause) and clause.has("request", "whole") and not clause.is_about_a_thing
    is_invitation = (clause.has("meet") and not clause.all(Rows)) or (
        clause.has("instead") and clause.has("request")
    )
    return is_subject or is_search or (is_invitation and clause.strange < 2) or _floats_a_time(clause)


def _leads_up(clause: Clause) -> bool:
    """In "I see the bank at 2, so shall we say 4?", only the last part asks."""
    return clause.end < len(clause.sentence.tokens)


def _floats_a_time(clause: Clause) -> bool:
    """A day and a time in a question are a suggestion, unless they are those of something else."""
    if not (clause.all(Days) and clause.all(Clock)) or clause.has("query", "story"):
        return False
    if "about_their_plans" in clause.sentence.tags:
        return False
    tokens = range(clause.start, clause.whens[0].start)
    marks = clause.sentence.marks
    nouns = (at + 1 for at in tokens if "determiner" in marks[at])
    names_a_thing = any(at in clause.strange_at or "counted" in marks[at] for at in nouns)
    return not (names_a_thing or clause.has("venue", "third_party") or clause.strange > 3)


def _is_aside(clause: Clause) -> bool:
    others = [clause.cues[tag] for tag in ("past", "errand", "invite") if tag in clause.cues]
    named = [p for p in clause.phrases if isinstance(p.meaning, (*WHEN, Length))]
    if named and all(isinstance(p.meaning, Days) and p.meaning.past for p in named):
        return not clause.has(*_WANTING, "cancel", "decline")
    if clause.has("other_purpose") or _is_deadline(clause):
        return True
    if not others or (clause.has("invite") and clause.has("invite_for")):
        return False
    present = () if clause.has("past") else ("no", "cancel")
    rivals = [clause.cues[tag] for tag in (*_WANTING, *present) if tag in clause.cues]
    if not (rivals and named):
        return not clause.all(Rows) or clause.has("past")

    def distance(at: int) -> int:
        return min(abs(at - named[0].start), abs(at - named[0].end + 1))

    return min(map(distance, others)) < min(map(distance, rivals))


def _is_deadline(clause: Clause) -> bool:
    """ "By 23 April" is when something else is wanted, unless the clause speaks of meeting."""
    is_by = _is_wide(clause) and all("deadline" in clause.sentence.marks[p.start] for p in clause.whens)
    is_ours = clause.has("meet", "meeting", "take", "ask", "agent")
    return is_by and not is_ours and bool(clause.strange or clause.has("business"))


def _refusal(clause: Clause, denied: bool, wants: bool) -> Stance:
    if denied and not (wants or clause.has("decline", "nay")):  # "B is not a problem"
        return Stance.UNKNOWN
    is_anothers = clause.cues.get("relative") == clause.start and not clause.all(Rows)
    if is_anothers or (_is_of_a_thing(clause) and not clause.has("cancel", "decline")):
        return Stance.UNKNOWN
    return Stance.TORN if clause.has("yes") and not denied and _names_several(clause) else Stance.NO


def _names_several(clause: Clause) -> bool:
    lettered = [rows for rows in clause.all(Rows) if rows.letters]
    return max(len(lettered), len(clause.all(Days)), len(clause.all(Clock))) > 1


def _wish(clause: Clause, denied: bool) -> Stance:
    if _is_of_a_thing(clause):
        return Stance.UNKNOWN
    if denied:
        is_doubled = clause.negations > 1 and not clause.sentence.has_habit("double_negation")
        return Stance.TORN if is_doubled or _names_several(clause) else Stance.NO
    return Stance.UNKNOWN if _is_far_from_its_verdict(clause) or _is_unknown_order(clause) else Stance.YES


def _is_unknown_order(clause: Clause) -> bool:
    """In "please scrub B", all depends on the verb."""
    is_only_polite = clause.has("request") and clause.cues.get("yes") == clause.cues["request"]
    rows = (phrase for phrase in clause.phrases if isinstance(phrase.meaning, Rows))
    return is_only_polite and any(phrase.start - 1 in clause.strange_at for phrase in rows)


def _names_only_a_day_or_time(clause: Clause) -> bool:
    is_lettered = any(rows.letters and not rows.by_place for rows in clause.all(Rows))
    is_ours = is_lettered or clause.has("meet", "meeting", "take", "ask", "agent")
    return bool(clause.whens) and not is_ours


def _is_of_a_thing(clause: Clause) -> bool:
    return _names_only_a_day_or_time(clause) and clause.is_about_a_thing


def _is_far_from_its_verdict(clause: Clause) -> bool:
    """As in "I'd love to hear how the recital goes on Monday"."""
    if not _names_only_a_day_or_time(clause):
        return False
    first, last = sorted((clause.whens[0].start, clause.first_verdict))
    return sum(first < at < last for at in clause.strange_at) > 1
