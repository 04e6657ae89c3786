"""The engine's order of keys, and its groups."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from .._folding import Combine, fold_all
from .records import Pair

_TYPE_RANKS = {type(None): 0, bool: 1, int: 2, float: 2, str: 3, bytes: 4, tuple: 5}

_Rank = tuple[int, Any]


def _rank_of(key: Any) -> _Rank:
    """Python compares strings by code point, which is the order of their UTF-8."""
    return _TYPE_RANKS[type(key)], tuple(map(_rank_of, key)) if type(key) is tuple else key


@dataclass(frozen=True)
class _Descending:
    rank: _Rank

    def __lt__(self, other: "_Descending") -> bool:
        return other.rank < self.rank


class Shuffle:
    def __init__(self, sort: Mapping[str, Any]) -> None:
        order = sort.get("order", ())
        if not {"asc", "desc"}.issuperset(order):
            raise ValueError('sort.order is a list of "asc" and "desc"')
        self._descending = {place for place, direction in enumerate(order) if direction == "desc"}
        self._group_by: int | None = sort.get("groupBy")
        self._pairs: list[Pair] = []

    def add(self, pair: Pair) -> None:
        elements = self._group_by
        if elements is not None and (type(pair.key) is not tuple or len(pair.key) < elements):
            raise TypeError(f"sort.groupBy is {elements}, so a key must be an array of at least so many elements")
        self._pairs.append(pair)

    def group_key(self, pair: Pair) -> Any:
        return pair.key if self._group_by is None else pair.key[: self._group_by]

    def groups(self, combine: Combine | None) -> list[list[Pair]]:
        """In the order of the keys, and each key's values in the order in which they came."""
        pairs = sorted(self._pairs, key=self._place_of)
        if combine:
            runs = [list(run) for _, run in groupby(pairs, self._place_of)]
            pairs = [Pair(run[0].key, fold_all(combine, (pair.value for pair in run))) for run in runs]
        return [list(group) for _, group in groupby(pairs, lambda pair: _rank_of(self.group_key(pair)))]

    def _place_of(self, pair: Pair) -> tuple[Any, ...]:
        if not self._descending:
            return _rank_of(pair.key)
        # With an order, a key that is no array sorts as the first element of one, and before it.
        is_array = type(pair.key) is tuple
        ranks = map(_rank_of, pair.key if is_array else (pair.key,))
        return [_Descending(rank) if place in self._descending else rank for place, rank in enumerate(ranks)], is_array
