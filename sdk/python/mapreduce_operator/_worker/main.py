"""Carries out the engine's orders, one at a time, for attempt after attempt."""

import faulthandler
import io
import os
import sys
import threading
from typing import Any

from .._folding import fold_two
from .._functions import functions_in, holder_in
from ..context import MapContext, ReduceContext
from . import facts
from .attempt import Attempt, Settings
from .awaiting import finish, has_tasks
from .calls import Caller
from .channel import Channel
from .diagnosis import Debugger, Profiler
from .failures import Failure, describe
from .loading import Loader, names_in
from .mapping import map_plainly
from .outbox import NOWHERE, placing
from .reducing import reduce_groups

_LOADING_ORDERS = ("prepare", "names", "start")


class Worker:
    """Each public method but `serve` is an order of `worker/runtimes/python/module.ts`."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._loader = Loader("")
        self._current: Attempt | None = None
        self._shared: dict[str, Any] = {}
        """The values of `ctx.shared`. The engine ends a process that has any before another step or round."""
        self._debugger: Debugger | None = None
        self._profiler: Profiler | None = None

    def serve(self) -> None:
        while True:
            order, *arguments = self._channel.receive()
            try:
                result = getattr(self, order)(*arguments)
            except BaseException as error:
                self._report(error, is_loading=order in _LOADING_ORDERS)
                return
            _flush_console()
            self._channel.send("done", result)

    def prepare(self, path: str, requirements: list[str], shelf: str) -> None:
        """Once, in the working folder of the first attempt."""
        self._loader = Loader(path)
        if requirements:
            from .requirements import provide

            provide(requirements, shelf, self._channel.beat)

    def names(self, folder: str, steps: list[str]) -> list[list[str] | None]:
        os.chdir(folder)
        module = self._loader.load()
        return [names_in(module, step) for step in steps]

    def start(self, folder: str, export: str | None, settings: Settings, diagnosis: dict[str, Any]) -> list[str]:
        os.chdir(folder)
        self._current = None
        functions = functions_in(holder_in(self._loader.load(), export))
        self._current = Attempt(self._channel, functions, settings, self._shared, self._loader.folder)
        if diagnosis["inspectPort"]:
            self._debugger = self._debugger or Debugger(diagnosis["inspectPort"])
            names = ("map", "map_batch") if settings["role"] == "map" else ("reduce", "combine")
            self._debugger.stop_in(settings["step"]["name"], functions, names)
        self._profiler = Profiler() if diagnosis["isProfiled"] else None
        return list(functions)

    def setup(self, is_mapped_here: bool) -> None:
        """If other code makes the task's records, these must get ahead of them."""
        self._call_hook("setup")
        if not is_mapped_here:
            self._attempt.flush()

    def map(self) -> None:
        attempt = self._attempt
        settings = attempt.settings
        assert isinstance(attempt.ctx, MapContext)
        is_guarded = settings["concurrency"] > 1 or settings["skipsRecords"] or settings["isPaced"]
        if is_guarded or settings["retryWaitsMs"] or "map" not in attempt.functions:
            Caller(attempt, attempt.ctx, self._describe).run()
        else:
            map_plainly(attempt, attempt.ctx)

    def reduce(self) -> None:
        assert isinstance(self._attempt.ctx, ReduceContext)
        reduce_groups(self._attempt, self._attempt.ctx)

    def partition(self, key: Any, reducers: int) -> int:
        """For a record that other code made. The key is already that of its group."""
        return placing(self._attempt.functions["partition"], reducers, None)(key)

    def combine(self, left: Any, right: Any) -> Any:
        """For a reducer that is a command."""
        return fold_two(self._attempt.functions["combine"], left, right)

    def cleanup(self) -> dict[str, Any]:
        attempt = self._attempt
        attempt.outbox.position = NOWHERE
        self._call_hook("cleanup")
        attempt.seal()
        if has_tasks() and not self._shared:
            print(
                "Some asyncio tasks had not ended, and are dropped. Await them by the end of cleanup.", file=sys.stderr
            )
        has_leftovers = threading.active_count() > 1 or has_tasks() or self._loader.needs_working_folder()
        # The working folder is about to go.
        os.chdir(self._loader.folder)
        return {
            "counters": attempt.counters.rows,
            "combined": (attempt.totals.taken, attempt.totals.passed) if attempt.totals else (0, 0),
            "usedFacts": sorted(facts.used),
            "holdsShared": bool(self._shared),
            "hasLeftovers": has_leftovers,
            "profile": self._profiler.finish(self._loader.folder) if self._profiler else None,
        }

    @property
    def _attempt(self) -> Attempt:
        assert self._current, "an attempt has started"
        return self._current

    def _call_hook(self, name: str) -> None:
        hook = self._attempt.functions.get(name)
        if hook:
            finish(hook(self._attempt.ctx))

    def _describe(self, error: Exception) -> Failure:
        return describe(error, self._loader.folder)

    def _report(self, error: BaseException, *, is_loading: bool) -> None:
        attempt = self._current
        # A fault that the module caught is the cause of whatever followed.
        faults = (attempt.fault, attempt.totals.fault if attempt.totals else None) if attempt else ()
        cause = next((fault for fault in faults if fault is not None), error)
        failure = describe(cause, self._loader.folder, is_loading=is_loading)
        _flush_console()
        self._channel.send("failed", attempt.outbox.position if attempt else NOWHERE, failure)


def _flush_console() -> None:
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream and not stream.closed:
            stream.flush()


def main(pipe_stem: str, ready_fd: int) -> None:
    # A crash in native code then leaves its traceback in the log.
    faulthandler.enable()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)
    Worker(Channel(pipe_stem, ready_fd)).serve()
