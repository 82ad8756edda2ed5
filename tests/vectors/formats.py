"""The kinds of vector, as rfc_vectors/README.md describes them. An unknown key is an error."""

import tomllib
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, model_validator


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Vector(Strict):
    about: str


class Message(Vector):
    kind: Literal["itip-message"]
    message: str
    expect: dict[str, str | int] = {}
    refused: str | None = None

    @model_validator(mode="after")
    def has_one_outcome(self):
        assert bool(self.expect) != bool(self.refused), "give either `expect` or `refused`"
        return self


class Availability(Vector):
    kind: Literal["availability"]
    hours: str
    within: str
    open: list[str]


class FreeBusyReply(Vector):
    kind: Literal["free-busy-reply"]
    reply: str
    busy: list[str]


class Step(Strict):
    # What happens
    owner: Literal["approve", "decline"] | None = None
    days_pass: int | None = None
    sender: str | None = Field(None, alias="from")
    to: str = "assistant"
    method: str | None = None
    uid: str | None = None
    sequence: int = 0
    stamp: str | None = None
    time: str | None = None
    minutes: int = 30
    occurrence: str | None = None
    and_future: bool = False
    partstat: str | None = None
    lines: list[str] = []
    without: list[str] = []
    dmarc: Literal["pass", "fail", "none"] = "pass"
    filed_on: str | None = None
    # What must come of it
    mail: list[str] = []
    ignored: str | None = None
    sent: list[str] = []
    says: list[str] = []
    booked: list[str] | None = None
    holds: int | None = None
    answers: dict[str, str] | None = None
    waiting: list[str] | None = None

    @model_validator(mode="after")
    def has_one_cause(self):
        causes = [self.owner, self.days_pass, self.method]
        assert sum(map(bool, causes)) == 1, "give one of `method`, `owner` and `days_pass`"
        assert bool(self.sender) == bool(self.method), "`from` and `method` go together"
        return self


class Conversation(Vector):
    kind: Literal["conversation"]
    tier: Literal[0, 1, 2, 3]
    given: Literal["nothing", "offer", "booking", "their-meeting", "their-series"]
    guests: list[str] = ["lukas"]
    busy: list[str] = []
    steps: list[Step] = Field(alias="step", min_length=1)


_ANY = TypeAdapter(
    Annotated[Message | Availability | FreeBusyReply | Conversation, Field(discriminator="kind")]
)


def read_vector(text):
    return _ANY.validate_python(tomllib.loads(text))
