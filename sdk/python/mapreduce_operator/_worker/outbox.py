"""Records on their way to the engine."""

import marshal
import operator
from collections.abc import Callable
from typing import Any

from .channel import MARSHAL_VERSION, Channel

EMITTED = -1
WRITTEN = -2
"""A record's target is one of these, or else the reducer that `partition` chose."""

NOWHERE = -1
"""The position of a record that no one record of the input is to blame for."""

_FLUSH_BYTES = 128 * 1024
_TOTALS_AT_ONCE = 4096

Place = Callable[[Any], int]


class Outbox:
    def __init__(self, channel: Channel, place: Place | None) -> None:
        self.position = NOWHERE
        """The number of the record at hand, among those that the engine has sent."""
        self._channel = channel
        self._place = place
        self._bytes = bytearray()

    def emit(self, key: object, value: object) -> None:
        self._add(self._place(key) if self._place else EMITTED, key, value)

    def write(self, row: object, folder: object) -> None:
        self._add(WRITTEN, folder, row)

    def emit_all(self, keys: list[Any], values: list[Any]) -> None:
        """They go as three lists, which is far quicker than one by one."""
        self.flush()
        for start in range(0, len(keys), _TOTALS_AT_ONCE):
            some = keys[start : start + _TOTALS_AT_ONCE]
            targets = [self._place(key) for key in some] if self._place else None
            columns = (targets, some, values[start : start + _TOTALS_AT_ONCE])
            self._channel.send_records(marshal.dumps(columns, MARSHAL_VERSION))

    def flush(self) -> None:
        if self._bytes:
            records = bytes(self._bytes)
            self._bytes.clear()
            self._channel.send_records(records)

    def _add(self, target: int, head: Any, data: Any) -> None:
        self._bytes += marshal.dumps((self.position, target, head, data), MARSHAL_VERSION)
        if len(self._bytes) >= _FLUSH_BYTES:
            self.flush()


def placing(partition: Callable[[Any, int], Any], reducers: int, group_by: int | None) -> Place:
    def place(key: Any) -> int:
        chosen = partition(key if group_by is None else key[:group_by], reducers)
        if hasattr(chosen, "__index__") and not isinstance(chosen, bool) and 0 <= chosen < reducers:
            return operator.index(chosen)
        raise ValueError(f"partition returned {chosen!r}; it must return a whole number from 0 to {reducers - 1}")

    return place
