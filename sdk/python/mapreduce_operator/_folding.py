"""Folds one key's values with a module's `combine`, in their order."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from ._data import ABSENT, as_value, is_small

Combine = Callable[[Any, Any], Any]


def fold_two(combine: Combine, left: Any, right: Any) -> Any:
    total = combine(None if left is ABSENT else left, None if right is ABSENT else right)
    if total is not None:
        return as_value(total)
    if left is ABSENT or right is ABSENT:
        return ABSENT
    if left is None or right is None:
        return None
    raise nothing_returned()


def nothing_returned() -> Exception:
    return TypeError("combine returned None. Return the combined value.")


def fold_all(combine: Combine, values: Iterable[Any]) -> Any:
    """Small totals are folded from left to right, as in JavaScript, so that sums are rounded alike."""
    rest = iter(values)
    total = next(rest)
    for value in rest:
        if type(total) is type(value) is int or type(total) is type(value) is float:
            total = combine(total, value)
            if type(total) is not type(value):
                total = _checked(total)
        elif is_small(total):
            total = fold_two(combine, total, value)
        else:
            return _fold_balanced(combine, chain((total, value), rest))
    return total


def _checked(total: Any) -> Any:
    if total is None:
        raise nothing_returned()
    return as_value(total)


def _fold_balanced(combine: Combine, values: Iterator[Any]) -> Any:
    """Joins neighbours of like size. From left to right, `a + b` on lists would copy the total for each value."""
    totals: list[Any] = []
    for count, value in enumerate(values, 1):
        totals.append(value)
        joins = (count & -count).bit_length() - 1
        for _ in range(joins):
            totals[-2:] = [fold_two(combine, *totals[-2:])]
    while len(totals) > 1:
        totals[-2:] = [fold_two(combine, *totals[-2:])]
    return totals[0]
