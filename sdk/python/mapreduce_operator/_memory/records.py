"""What a step makes, and what a later step gets of it."""

from typing import Any, NamedTuple

from .._data import ABSENT, as_value


class Pair(NamedTuple):
    key: Any
    value: Any

    @property
    def visible_value(self) -> Any:
        return None if self.value is ABSENT else self.value


class Row(NamedTuple):
    row: Any
    folder: str | None = None


Record = Pair | Row


def as_read(record: Record) -> Any:
    """A fresh copy, in the shape that `map` gets."""
    if isinstance(record, Row):
        return as_value(record.row)
    return {"key": record.key, "value": as_value(record.visible_value)}
