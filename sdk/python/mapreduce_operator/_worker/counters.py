import math
from typing import Any

_MAX_COUNTERS = 1000


class Counters:
    """What `ctx.count` adds up. The engine checks the names when it gets them."""

    def __init__(self) -> None:
        self._amounts: dict[tuple[str, str], float] = {}

    @property
    def rows(self) -> list[tuple[str, str, float]]:
        return [(group, name, amount) for (group, name), amount in self._amounts.items()]

    def add(self, name: Any, amount: Any = 1, group: Any = "user") -> None:
        if not math.isfinite(amount):
            raise TypeError(f'the amount for the counter "{name}" must be a finite number, not {amount}')
        known = self._amounts.get((group, name))
        if known is None:
            if not isinstance(name, str) or not isinstance(group, str):
                raise TypeError("a counter's name and group must be strings")
            if len(self._amounts) == _MAX_COUNTERS:
                raise ValueError(f"a job may have {_MAX_COUNTERS} counters. To count by key, emit the key.")
            self._amounts[str.__str__(group), str.__str__(name)] = float(amount)
        else:
            self._amounts[group, name] = known + float(amount)
