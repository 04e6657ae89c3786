"""Folds a map's records before they cross to the engine."""

import marshal
from collections.abc import Callable
from threading import get_ident
from typing import Any

from .._data import ABSENT, as_value, is_small
from .._folding import Combine, fold_all, fold_two, nothing_returned
from .channel import MARSHAL_VERSION
from .outbox import Outbox
from .owner import Owner

_BUDGET_BYTES = 96 * 1024 * 1024
_ENTRY_BYTES = 120
_HEAP_FACTOR = 4
"""About how much more a value takes as objects than as bytes."""

_MISSING = object()
_SCALARS = frozenset({int, float, bool, str, bytes})


class CombineError(Exception):
    """Its cause is what `combine` raised. Values are lost then, even if the module catches it."""


class Totals:
    """
    A key has either a small total, which each value is folded into at once, or a list of values that wait.
    When the memory is used up, all are passed on, so a key's values keep their order.
    """

    def __init__(self, combine: Combine, outbox: Outbox) -> None:
        self.fault: CombineError | None = None
        self.taken = 0
        self.passed = 0
        self._combine = combine
        self._outbox = outbox
        self._totals: dict[Any, Any] = {}
        self._waiting: dict[Any, list[Any]] = {}
        self._has_encoded_keys = False
        self._used_bytes = 0

    def quick_emit(self, emit: Callable[[Any, Any], None], owner: Owner) -> Callable[..., None]:
        """`ctx.emit`, with a short way for a number under a plain key. All else goes to `emit`."""
        totals = self._totals
        total_of = totals.get
        waiting = self._waiting
        combine = self._combine

        def quick(key: Any, value: Any = ABSENT, /) -> None:
            if (
                (type(key) is str or type(key) is int)
                and (type(value) is int or type(value) is float)
                and get_ident() == owner.thread
            ):
                total = total_of(key, _MISSING)
                if total is not _MISSING:
                    try:
                        totals[key] = combine(total, value)
                    except Exception as error:
                        raise self._failed() from error
                    self.taken += 1
                    return
                if self._used_bytes < _BUDGET_BYTES and key not in waiting:
                    totals[key] = value
                    self._used_bytes += _ENTRY_BYTES + len(key) if type(key) is str else _ENTRY_BYTES
                    self.taken += 1
                    return
            emit(key, value)

        return quick

    def add(self, key: Any, value: Any) -> None:
        """Both are checked copies."""
        self.taken += 1
        name = key
        if type(key) is not str and type(key) is not int:
            # To a dict, True is 1.
            name = marshal.dumps(key, MARSHAL_VERSION)
            self._has_encoded_keys = True
        total = self._totals.get(name, _MISSING)
        if total is _MISSING and name not in self._waiting:
            self._used_bytes += _ENTRY_BYTES + (0 if type(name) is int else len(name))
            self._start(name, value)
        elif total is not _MISSING and is_small(total) and is_small(value):
            self._fold(name, total, value)
        else:
            self._hold(name, value)
        if self._used_bytes >= _BUDGET_BYTES:
            self.flush()

    def flush(self) -> None:
        if self.fault:
            raise self.fault
        totals = self._totals
        try:
            self._check_quick_totals()
            for name, values in self._waiting.items():
                totals[name] = fold_all(self._combine, values)
        except Exception as error:
            raise self._failed() from error
        keys = list(totals)
        if self._has_encoded_keys:
            keys = [marshal.loads(name) if type(name) is bytes else name for name in keys]
        values = list(totals.values())
        totals.clear()
        self._waiting.clear()
        self._used_bytes = 0
        self.passed += len(keys)
        self._outbox.emit_all(keys, values)

    def _start(self, name: Any, value: Any) -> None:
        if type(value) is int or type(value) is float:
            self._totals[name] = value
        elif is_small(value):
            self._totals[name] = value
            self._used_bytes += _ENTRY_BYTES * len(value)
        else:
            self._hold(name, value)

    def _fold(self, name: Any, total: Any, value: Any) -> None:
        try:
            self._totals[name] = fold_two(self._combine, total, value)
        except Exception as error:
            raise self._failed() from error

    def _hold(self, name: Any, value: Any) -> None:
        values = self._waiting.setdefault(name, [])
        if name in self._totals:
            values.append(self._totals.pop(name))
        values.append(value)
        self._used_bytes += _ENTRY_BYTES + _HEAP_FACTOR * len(marshal.dumps(value, MARSHAL_VERSION))

    def _check_quick_totals(self) -> None:
        """The short way does not look at what `combine` returns."""
        totals = self._totals
        if _SCALARS.issuperset(map(type, totals.values())):
            return
        for name, total in totals.items():
            if total is None:
                raise nothing_returned()
            totals[name] = as_value(total)

    def _failed(self) -> CombineError:
        self.fault = self.fault or CombineError()
        return self.fault
