"""Stored values as JSON. A union's member is told by its `kind`, never by a class path."""

from functools import cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter

T = TypeVar("T")


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def encode(shape: type[T], value: T) -> str:
    return _adapter(cast(Any, shape)).dump_json(value).decode()


def decode(shape: type[T], text: str | bytes) -> T:
    return cast(T, _adapter(cast(Any, shape)).validate_json(text))
