"""One attempt at one task: its functions, its `ctx`, and where its records go."""

import inspect
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypedDict

from .._data import ABSENT, as_key, as_value
from .._functions import Functions
from ..context import InputPosition, MapContext, ReduceContext, StepInfo, TaskInfo
from . import facts
from .awaiting import event_loop
from .channel import Channel
from .counters import Counters
from .outbox import Outbox, Place, placing
from .owner import Owner
from .sharing import check_shareable
from .totals import Totals


class Settings(TypedDict):
    """As `worker/runtimes/python/settings.ts` makes them."""

    role: str
    task: dict[str, Any]
    step: dict[str, Any]
    params: dict[str, Any]
    counters: dict[str, dict[str, float]]
    input: dict[str, Any] | None
    broadcasts: list[str]
    canWrite: bool
    shufflesTo: int
    """The number of reducers, if the records go into the shuffle. Otherwise 0."""
    groupBy: int | None
    batchSize: int
    concurrency: int
    retryWaitsMs: list[int]
    isPaced: bool
    skipsRecords: bool


class Attempt:
    def __init__(
        self, channel: Channel, functions: Functions, settings: Settings, shared: dict[str, Any], module_folder: str
    ) -> None:
        self._module_folder = module_folder
        self.channel = channel
        self.functions = functions
        self.settings = settings
        self.counters = Counters()
        self.fault: Exception | None = None
        """It fails the attempt, even if the module has caught it."""
        reducers = settings["shufflesTo"]
        partition = functions.get("partition") if reducers else None
        place = self._fatally(placing(partition, reducers, settings["groupBy"])) if partition else None
        self.outbox = Outbox(channel, place)
        combine = functions.get("combine") if reducers else None
        self.totals = Totals(combine, self.outbox) if combine else None
        self.pass_on = self.totals.add if self.totals else self.outbox.emit
        """Takes a key and a value that are checked copies."""
        self._shared = shared
        self.owner = Owner()
        facts.used.clear()
        self.ctx = self._make_context()

    def check_can_write(self) -> None:
        self.owner.check()
        if not self.settings["canWrite"]:
            raise TypeError("only the last stage can write. Use emit, or set reduce.tasks to 0.")

    def flush(self) -> None:
        if self.fault is not None:
            raise self.fault
        if self.totals:
            self.totals.flush()
        self.outbox.flush()

    def seal(self) -> None:
        self.flush()
        self.owner.end()

    def _fatally(self, place: Place) -> Place:
        """It runs inside `emit`, and records are lost even if the module catches what it raises."""

        def guarded(key: Any) -> int:
            try:
                return place(key)
            except Exception as error:
                self.fault = error if self.fault is None else self.fault
                raise

        return guarded

    def _make_context(self) -> MapContext | ReduceContext:
        settings = self.settings
        common: dict[str, Any] = {
            "role": settings["role"],
            "task": TaskInfo(**settings["task"]),
            "step": StepInfo(**settings["step"]),
            "params": settings["params"],
            "counters": settings["counters"],
            "emit": self.totals.quick_emit(self._emit, self.owner) if self.totals else self._emit,
            "write": self._write,
            "count": self._count,
            "progress": self._progress,
            "read": self._read,
            "shared": self._share,
        }
        if settings["input"] is None:
            return facts.NotingReduceContext(**common, key=None)
        return facts.NotingMapContext(**common, input=InputPosition(**settings["input"]))

    def _emit(self, key: Any, value: Any = ABSENT, /) -> None:
        if threading.get_ident() != self.owner.thread:
            self.owner.check()
        self.pass_on(
            key if type(key) is str else as_key(key),
            value if type(value) is int or value is ABSENT else as_value(value),
        )

    def _write(self, row: Any, /, folder: Any = None) -> None:
        self.check_can_write()
        self.outbox.write(as_value(row), as_value(folder))

    def _count(self, name: str, amount: float = 1, group: str = "user") -> None:
        self._progress()
        self.counters.add(name, amount, group)

    def _progress(self) -> None:
        self.owner.check()
        self.channel.beat()

    def _read(self, name: str) -> Iterable[Any]:
        names = self.settings["broadcasts"]
        if name not in names:
            known = f"It broadcasts {', '.join(names)}." if names else "It broadcasts nothing."
            raise TypeError(f'ctx.read needs "{name}" in the step\'s broadcast. {known}')
        return _Broadcast(self, name)

    def _share(self, name: str, make: Callable[[], Any]) -> Any:
        if name not in self._shared:
            value = make()
            check_shareable(value, self._module_folder)
            self._shared[name] = self._as_task(name, value) if inspect.iscoroutine(value) else value
        return self._shared[name]

    def _as_task(self, name: str, coroutine: Any) -> Any:
        """A coroutine can be awaited only once, and a task any number of times. One that fails is not kept."""
        task = event_loop().create_task(coroutine)
        task.add_done_callback(lambda _: (task.cancelled() or task.exception()) and self._shared.pop(name, None))
        return task


class _Broadcast:
    """Each loop over it reads from the start."""

    def __init__(self, attempt: Attempt, name: str) -> None:
        self._attempt = attempt
        self._name = name

    def __iter__(self) -> Iterator[Any]:
        reading = self._ask("open", self._name)
        while (records := self._ask("read", reading)) is not None:
            yield from records

    def _ask(self, *message: object) -> Any:
        self._attempt.owner.check()
        return self._attempt.channel.ask(*message)
