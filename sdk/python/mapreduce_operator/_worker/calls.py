"""
Feeds `map` or `map_batch` where calls overlap, fail or wait. What a call emits is held until it and all before it have
ended, so the order is that of the input, and a record that is skipped leaves nothing behind.
"""

import contextlib
import copy
import inspect
import marshal
import sys
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from typing import Any

from .._data import ABSENT, as_key, as_value
from ..context import InputPosition, MapContext
from .attempt import Attempt
from .awaiting import event_loop, finish, is_async
from .channel import BEAT_SECONDS, MARSHAL_VERSION
from .counters import Counters
from .failures import Failure
from .mapping import Delivery, next_delivery
from .outbox import NOWHERE


class _Try:
    """What one try of one call has made. Nothing reads it unless the try counts."""

    def __init__(self, attempt: Attempt) -> None:
        self.error: Exception | None = None
        self.records: list[tuple[Callable[[Any, Any], None], Any, Any]] = []
        self.counters = Counters()
        self._attempt = attempt
        self._is_released = False

    def emit(self, key: Any, value: Any = ABSENT, /) -> None:
        self._attempt.owner.check()
        self._hold(self._attempt.pass_on, as_key(key), value if value is ABSENT else as_value(value))

    def write(self, row: Any, /, folder: Any = None) -> None:
        self._attempt.check_can_write()
        self._hold(self._attempt.outbox.write, as_value(row), as_value(folder))

    def count(self, name: str, amount: float = 1, group: str = "user") -> None:
        self._attempt.ctx.progress()
        (self._attempt.counters if self._is_released else self.counters).add(name, amount, group)

    def release(self) -> None:
        self._is_released = True
        for pass_on, head, data in self.records if self.error is None else []:
            pass_on(head, data)
        for group, name, amount in self.counters.rows:
            self._attempt.counters.add(name, amount, group)

    def _hold(self, pass_on: Callable[[Any, Any], None], head: Any, data: Any) -> None:
        # What a call emits after its end has no order to keep.
        if self._is_released:
            pass_on(head, data)
        else:
            self.records.append((pass_on, head, data))


class Caller:
    def __init__(self, attempt: Attempt, ctx: MapContext, describe: Callable[[Exception], Failure]) -> None:
        settings = attempt.settings
        self._attempt = attempt
        self._ctx = ctx
        self._describe = describe
        self._is_batched = "map" not in attempt.functions
        self._function = attempt.functions["map_batch" if self._is_batched else "map"]
        self._size = settings["batchSize"] if self._is_batched else 1
        self._is_async = is_async(self._function)
        self._line: contextlib.AbstractAsyncContextManager[Any] = contextlib.nullcontext()
        self._open: deque[tuple[Delivery, Awaitable[_Try]]] = deque()

    def run(self) -> None:
        if self._is_async:
            event_loop().run_until_complete(self._run_overlapping())
            return
        if self._attempt.settings["concurrency"] > 1:
            print("map.concurrency has no effect, since the function is not async def.", file=sys.stderr)
        # Nothing suspends for a plain function. It runs outside the event loop, so it may start one of its own.
        with contextlib.suppress(StopIteration):
            self._run_in_turn().send(None)

    async def _run_in_turn(self) -> None:
        for call in self._calls():
            await self._conclude(call, await self._try_often(call))

    async def _run_overlapping(self) -> None:
        import asyncio

        self._line = asyncio.Lock()
        for call in self._calls():
            self._open.append((call, asyncio.ensure_future(self._try_often(call))))
            await self._settle(self._attempt.settings["concurrency"] - 1)
        await self._settle(0)

    async def _settle(self, most_left: int) -> None:
        while len(self._open) > most_left:
            call, pending = self._open[0]
            await self._conclude(call, await pending)
            self._open.popleft()

    def _calls(self) -> Iterator[Delivery]:
        while delivery := next_delivery(self._attempt, self._open[0][0].first if self._open else None):
            yield from _cut(delivery, self._size)

    async def _conclude(self, call: Delivery, outcome: _Try) -> None:
        """A batch that has failed for good is tried record by record, so that only the bad ones are blamed."""
        attempt = self._attempt
        if outcome.error is not None and len(call.records) > 1:
            for single in _cut(call, 1):
                await self._conclude(single, await self._try_often(single))
            return
        if outcome.error is not None:
            attempt.channel.ask("bad", call.first, self._describe(outcome.error))
        attempt.outbox.position = call.first
        outcome.release()
        attempt.outbox.position = NOWHERE
        attempt.channel.beat()

    async def _try_often(self, call: Delivery) -> _Try:
        for wait_ms in self._attempt.settings["retryWaitsMs"]:
            outcome = await self._try(call, is_final=False)
            if outcome.error is None:
                return outcome
            await self._wait(wait_ms)
        return await self._try(call, is_final=len(call.records) == 1)

    async def _try(self, call: Delivery, *, is_final: bool) -> _Try:
        if self._attempt.settings["isPaced"]:
            async with self._line:
                await self._wait(self._attempt.channel.ask("book"))
        outcome = _Try(self._attempt)
        ctx = copy.copy(self._ctx)
        ctx.emit = outcome.emit
        ctx.write = outcome.write
        ctx.count = outcome.count
        ctx.input = InputPosition(**call.origin, offset=call.offsets[0])
        # A module may change its records, and the next try must get them as they were read.
        records = list(call.records) if is_final else marshal.loads(marshal.dumps(call.records, MARSHAL_VERSION))
        try:
            result = self._function(records if self._is_batched else records[0], ctx)
            if self._is_async and inspect.isawaitable(result):
                await result
            elif result is not None:
                finish(result)
        except Exception as error:
            outcome.error = error
        return outcome

    async def _wait(self, wait_ms: float) -> None:
        end = time.monotonic() + wait_ms / 1000
        while (left := end - time.monotonic()) > 0:
            self._attempt.channel.beat()
            if self._is_async:
                import asyncio

                await asyncio.sleep(min(left, BEAT_SECONDS))
            else:
                time.sleep(min(left, BEAT_SECONDS))


def _cut(delivery: Delivery, size: int) -> Iterator[Delivery]:
    first, origin, records, offsets = delivery
    for start in range(0, len(records), size):
        yield Delivery(first + start, origin, records[start : start + size], offsets[start : start + size])
