"""Stored values as JSON. A union's member is told by its `kind`, never by a class path."""

from functools import cache, lru_cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter

T = TypeVar("T")


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def encode(shape: type[T], value: T) -> str:
    return _adapter(cast(Any, shape)).dump_json(value).decode()


def decode(shape: type[T], text: str | bytes) -> T:
    """Stored values are frozen, so those who ask for the same text can share one."""
    return cast(T, _decoded(cast(Any, shape), text))


@lru_cache(maxsize=128)
def _decoded(shape: Any, text: str | bytes) -> Any:
    return _adapter(shape).validate_json(text)
