"""Checks and copies what a module emits. What comes out is made of the exact built-in types alone."""

from collections.abc import Mapping
from datetime import date, datetime, time, timezone
from decimal import Decimal
from typing import Any

ABSENT: Any = ...
"""The value of a record that was emitted without one."""

MAX_DEPTH = 100
MAX_TUPLE_WIDTH = 16
MAX_SAFE_INTEGER = 2**53 - 1

_SCALARS = frozenset({type(None), bool, int, float, str, bytes})
_NUMBERS = frozenset({int, float})
_TEXT = frozenset({str})


def as_value(value: Any, depth: int = 0) -> Any:
    kind = type(value)
    if kind in _SCALARS:
        return value
    if depth > MAX_DEPTH:
        raise TypeError(f"the data contains itself, or is nested more than {MAX_DEPTH} deep")
    if kind is list or kind is tuple:
        if _SCALARS.issuperset(map(type, value)):
            return list(value)
        return [as_value(element, depth + 1) for element in value]
    if kind is not dict:
        return as_value(_as_built_in(value, "value"), depth + 1)
    if _SCALARS.issuperset(map(type, value.values())) and _TEXT.issuperset(map(type, value)):
        return value.copy()
    return {_as_name(name): as_value(field, depth + 1) for name, field in value.items()}


def as_key(key: Any, depth: int = 0) -> Any:
    """Keys that are one to the engine come out the same, so 2.0 becomes 2."""
    kind = type(key)
    if kind is float:
        if key != key:
            raise TypeError("NaN cannot be a key, because it has no place in the order")
        return int(key) if key.is_integer() and abs(key) <= MAX_SAFE_INTEGER else key
    if kind in _SCALARS:
        return key
    if depth > MAX_DEPTH:
        raise TypeError(f"the key contains itself, or is nested more than {MAX_DEPTH} deep")
    if kind is list or kind is tuple:
        return tuple([as_key(element, depth + 1) for element in key])
    if isinstance(key, Mapping):
        raise TypeError("a dict cannot be a key. Use a tuple of its values.")
    return as_key(_as_built_in(key, "key"), depth + 1)


def is_small(value: Any) -> bool:
    """A number, or a short list or dict of numbers. A total of these does not grow."""
    kind = type(value)
    if kind in _NUMBERS:
        return True
    if (kind is not list and kind is not dict) or not 0 < len(value) <= MAX_TUPLE_WIDTH:
        return False
    return _NUMBERS.issuperset(map(type, value.values() if kind is dict else value))


def _as_name(name: object) -> str:
    if isinstance(name, str):
        return str.__str__(name)
    raise TypeError(f"the names in a dict must be str, and {name!r} is not. Convert it, or use a list of pairs.")


def _as_built_in(value: Any, what: str) -> object:
    if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
        # Finer times would come out as plain numbers.
        is_fine_time = value.dtype.kind == "M" and value.dtype.name.endswith("ns]")
        return (value.astype("datetime64[us]") if is_fine_time else value).tolist()
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, (bytes, bytearray, memoryview)):
        return bytes(value)
    if isinstance(value, int):
        return int(value)
    if isinstance(value, float):
        return float(value)
    if isinstance(value, (list, tuple)):
        return list(value)
    if isinstance(value, Mapping):
        return dict(value)
    return _as_text(value, what)


def _as_text(value: object, what: str) -> str:
    """As the Parquet reader gives these types."""
    if isinstance(value, datetime) and value.utcoffset() is not None:
        return _as_text(value.astimezone(timezone.utc).replace(tzinfo=None), what) + "Z"
    if isinstance(value, (datetime, time)):
        return value.isoformat(timespec="microseconds")
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Decimal):
        return format(value, "f")
    advice = "Use None, bool, int, float, str, bytes, lists or tuples, and in values dicts."
    if isinstance(value, (set, frozenset)):
        advice = "It has no order, so use sorted() of it."
    elif hasattr(value, "__dataclass_fields__"):
        advice = "Use dataclasses.asdict() of it, or for a key astuple()."
    elif hasattr(value, "__await__"):
        advice = "Await it first."
    raise TypeError(f"an object of the type {type(value).__name__} cannot be a {what}. {advice}")
