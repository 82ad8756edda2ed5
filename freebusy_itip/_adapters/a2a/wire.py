"""Our data parts. Times and lengths are ISO strings, since A2A turns every number into a float."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, StrictBool, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel

from freebusy_itip._core.model.errors import BadInput
from freebusy_itip._core.model.peers import MOST_CANDIDATES, CheckInRequest, Proposal, Task, TaskState
from freebusy_itip._core.model.people import Actor, Person
from freebusy_itip._core.model.spans import Span

Data = dict[str, object]

LONGEST_NAME, LONGEST_REASON = 200, 500  # characters; the rest is cut off
_YEARS = range(2000, 2200)
_MINUTE, _LONGEST = timedelta(minutes=1), timedelta(days=31)
_INSTANT = r"\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.0+)?)?(?:Z|[+-]\d\d:[0-5]\d)"
_ADDRESS = r'[^\s@<>(),;:\\"\[\]]{1,64}@(?:[\w-]{1,63}\.){0,8}[\w-]{1,63}'
_DURATIONS = TypeAdapter(timedelta)
_PROBLEMS = {
    "missing": "is missing",
    "bool_type": "must be true or false",
    "list_type": "must be a list",
    "too_short": "is empty",
    "too_long": f"has more than {MOST_CANDIDATES} times",
}


class BadData(BadInput):
    """Its text is ours, and repeats nothing that was sent."""


def _instant(value: object) -> datetime:
    if isinstance(value, str) and re.fullmatch(_INSTANT, value, re.IGNORECASE):
        with suppress(ValueError):
            if (moment := datetime.fromisoformat(value.upper())).year in _YEARS:
                return moment.astimezone(UTC)
    raise ValueError('must be a time with an offset, in whole seconds, like "2027-01-12T09:00:00-08:00"')


def _duration(value: object) -> timedelta:
    if isinstance(value, str) and re.fullmatch(r"P(\d{1,2}D)?(T(\d{1,7}[HMS]){1,3})?", value):
        with suppress(ValidationError):
            length = _DURATIONS.validate_python(value)
            if _MINUTE <= length <= _LONGEST and not length % _MINUTE:
                return length
    raise ValueError(f'must be an ISO duration of whole minutes, up to {_LONGEST.days} days, like "PT30M"')


def _address(value: object) -> str:
    bare = value.lower().removeprefix("mailto:") if isinstance(value, str) else ""
    if not (bare.isprintable() and re.fullmatch(_ADDRESS, bare)):
        raise ValueError('must be one mail address, like "lukas@example.org"')
    return bare


def _uid(value: object) -> str:
    if not (isinstance(value, str) and value.isprintable() and 0 < len(value) <= 1000):
        raise ValueError("must be the meeting's iCalendar UID")
    return value


def _line(longest: int) -> Callable[[object], str]:
    def read(value: object) -> str:
        if not isinstance(value, str):
            raise ValueError("must be text")
        plain = (" " if unicodedata.category(sign) == "Cc" else sign for sign in value[:longest])
        return " ".join("".join(plain).split())

    return read


Instant = Annotated[datetime, PlainValidator(_instant)]
Duration = Annotated[timedelta, PlainValidator(_duration)]
Address = Annotated[str, PlainValidator(_address)]
Name = Annotated[str, PlainValidator(_line(LONGEST_NAME))]
Candidates = Annotated[list[Instant], Field(min_length=1, max_length=MOST_CANDIDATES)]


class _Part(BaseModel):
    # Unknown keys are passed over, so a "needsHuman" in A2A's own spelling must not be one of them.
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, loc_by_alias=False)


class _Proposal(_Part):
    kind: Literal["proposal"] = "proposal"
    organizer: Address
    attendee: Address
    duration: Duration
    candidates: Candidates
    organizer_name: Name = ""
    title: Name = ""
    invites_from: Address | None = None


class _CheckIn(_Part):
    uid: Annotated[str, PlainValidator(_uid)]
    start: Instant
    duration: Duration
    reason: Annotated[str, PlainValidator(_line(LONGEST_REASON))] = ""
    needs_human: StrictBool = False
    person: Address | None = None


class _Answer(_Part):
    answer: TaskState
    by: Actor
    provisional: StrictBool = False


class _Slot(_Part):
    start: Instant
    duration: Duration


class _Counters(_Part):
    candidates: Candidates
    duration: Duration


Part = TypeVar("Part", bound=_Part)


def read_request(data: object) -> Proposal | CheckInRequest:
    if isinstance(data, dict) and data.get("kind") == "check_in":
        asked = _read(_CheckIn, data)
        span = Span.of(asked.start, asked.duration)
        return CheckInRequest(asked.uid, span, asked.reason, asked.needs_human, asked.person)
    part = _read(_Proposal, data)
    organizer, spans = Person(part.organizer, part.organizer_name), _spans(part.candidates, part.duration)
    return Proposal(organizer, part.attendee, spans, part.title, part.invites_from)


def request_data(request: Proposal | CheckInRequest) -> Data:
    if isinstance(request, CheckInRequest):
        words = {"reason": request.reason[:LONGEST_REASON], "person": request.person}
        about = {"kind": "check_in", "uid": request.uid, "needs_human": request.needs_human}
        return about | _slot_data(request.span) | _given(words)
    words = {
        "organizer": request.organizer.address,
        "organizer_name": request.organizer.name[:LONGEST_NAME],
        "attendee": request.attendee,
        "title": request.title[:LONGEST_NAME],
        "invites_from": request.invites_from,
    }
    return _given(words) | _candidates_data(request.candidates)


def read_answer(task_id: str, data: object) -> Task:
    part, spans = _read(_Answer, data), tuple[Span, ...]()
    if part.answer is TaskState.ACCEPTED:
        slot = _read(_Slot, data)
        spans = _spans([slot.start], slot.duration)
    elif part.answer is TaskState.COUNTERED:
        counters = _read(_Counters, data)
        spans = _spans(counters.candidates, counters.duration)
    return Task(task_id, part.answer, spans, part.by, part.provisional and part.answer is TaskState.GO)


def answer_data(task: Task) -> Data:
    data: Data = {"answer": task.state.value, "by": task.by.value}
    if task.state is TaskState.ACCEPTED:
        return data | _slot_data(task.spans[0])
    if task.state is TaskState.COUNTERED:
        return data | _candidates_data(task.spans)
    return data | {"provisional": True} if task.provisional else data


def _read(form: type[Part], data: object) -> Part:
    if not isinstance(data, dict):
        raise BadData("The data part must be a JSON object.")
    try:
        return form.model_validate({key: value for key, value in data.items() if value is not None})
    except ValidationError as error:
        faults = error.errors(include_input=False)
    problems = (f"{fault['loc'][0]} {_problem(fault['type'], fault['msg'])}" for fault in faults)
    raise BadData(f"In the data part, {'; '.join(dict.fromkeys(problems))}.")


def _problem(kind: str, message: str) -> str:
    if kind == "value_error":
        return message.removeprefix("Value error, ")
    return _PROBLEMS.get(kind, "is not one of its known values")


def _spans(starts: list[datetime], length: timedelta) -> tuple[Span, ...]:
    return tuple(Span.of(start, length) for start in dict.fromkeys(starts))


def _given(words: dict[str, str | None]) -> Data:
    return {key: value for key, value in words.items() if value}


def _slot_data(span: Span) -> Data:
    return {"start": _instant_text(span.start), "duration": _duration_text(span.length)}


def _candidates_data(spans: tuple[Span, ...]) -> Data:
    starts = [_instant_text(span.start) for span in spans]
    return {"duration": _duration_text(spans[0].length), "candidates": starts}


def _instant_text(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"  # a span is in UTC, which tells nobody where the owner is


def _duration_text(length: timedelta) -> str:
    return str(_DURATIONS.dump_python(length, mode="json"))
