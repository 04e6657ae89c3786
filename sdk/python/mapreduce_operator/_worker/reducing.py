"""Feeds `reduce`. The engine sends runs of one key's values, so no group has to fit in memory."""

from collections.abc import Iterator
from time import monotonic
from typing import Any

from .._data import ABSENT
from .._folding import fold_all
from ..context import ReduceContext
from .attempt import Attempt
from .awaiting import finish

KEY_GOES_ON = 0
KEY_ENDS = 1
GROUP_ENDS = 2
"""What follows a run."""

_SHORT_RUN = 16
"""While a module works through no more values than this, it need not be seen to be alive."""

Run = tuple[Any, list[Any], int]


def reduce_groups(attempt: Attempt, ctx: ReduceContext) -> None:
    reduce = attempt.functions.get("reduce")
    group_by = attempt.settings["groupBy"]
    runs = _received(attempt)
    if "combine" in attempt.functions:
        runs = _folded(attempt, runs)
    for run in runs:
        key, values, ending = run
        if reduce is None:
            attempt.outbox.emit(key, values[0])
            continue
        ctx.key = key
        is_short = ending == GROUP_ENDS and len(values) <= _SHORT_RUN and ABSENT not in values
        stream = iter(values) if is_short else _Values(attempt, ctx, run, runs)
        result = reduce(key if group_by is None else key[:group_by], stream, ctx)
        if result is not None:
            finish(result)
        if isinstance(stream, _Values):
            stream.skip_rest()


def _received(attempt: Attempt) -> Iterator[Run]:
    channel = attempt.channel
    outbox = attempt.outbox
    while True:
        outbox.flush()
        delivery = channel.ask("more", outbox.position)
        if delivery is None:
            return
        first, runs = delivery
        for position, run in enumerate(runs, first):
            outbox.position = position
            yield run
            if monotonic() > channel.beat_due:
                channel.beat()


def _folded(attempt: Attempt, runs: Iterator[Run]) -> Iterator[Run]:
    combine = attempt.functions["combine"]
    for run in runs:
        key, values, ending = run
        if ending != KEY_GOES_ON and len(values) == 1:
            yield run
            continue
        endings = [ending]
        try:
            total = fold_all(combine, _rest_of_key(values, runs, endings) if ending == KEY_GOES_ON else values)
        except Exception as error:
            # This may be inside a loop of `reduce`, which could catch it and go on without the rest.
            attempt.fault = error
            raise
        yield key, [total], endings[0]


def _rest_of_key(values: list[Any], runs: Iterator[Run], endings: list[int]) -> Iterator[Any]:
    """`endings` is left holding that of the key's last run."""
    yield from values
    while endings[0] == KEY_GOES_ON:
        _, more, endings[0] = next(runs)
        yield from more


class _Values:
    """Those of one group. It is no generator, so a loop that breaks can go on later."""

    def __init__(self, attempt: Attempt, ctx: ReduceContext, first: Run, runs: Iterator[Run]) -> None:
        self._channel = attempt.channel
        self._ctx = ctx
        self._runs = runs
        self._values = iter(first[1])
        self._ending = first[2]

    def __iter__(self) -> "_Values":
        return self

    def __next__(self) -> Any:
        value = next(self._values, self)
        if value is self:
            if self._ending == GROUP_ENDS:
                raise StopIteration
            self._ctx.key, values, self._ending = next(self._runs)
            self._values = iter(values)
            value = next(self._values)
        if monotonic() > self._channel.beat_due:
            self._channel.beat()
        return None if value is ABSENT else value

    def skip_rest(self) -> None:
        self._values = iter(())
        while self._ending != GROUP_ENDS:
            _, _, self._ending = next(self._runs)
