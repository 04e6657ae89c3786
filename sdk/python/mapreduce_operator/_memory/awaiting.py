"""One event loop serves a whole run, so that a session which `setup` opens stays usable."""

import asyncio
import inspect
from collections.abc import Awaitable
from typing import Any


class Awaiter:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()

    def finish(self, result: Any) -> None:
        """Waits for what a function returned, if it was async."""
        if inspect.isawaitable(result):
            self._loop.run_until_complete(result)

    def start(self, work: Awaitable[Any]) -> "asyncio.Future[Any]":
        """A coroutine can be awaited only once, and its task any number of times."""
        return asyncio.ensure_future(work, loop=self._loop)

    def close(self) -> None:
        self._loop.close()
