"""One event loop serves the whole process, so a session that `ctx.shared` keeps stays usable."""

import functools
import inspect
from typing import TYPE_CHECKING, Any

from .._functions import InvalidModuleError

if TYPE_CHECKING:
    import asyncio


@functools.cache
def event_loop() -> "asyncio.AbstractEventLoop":
    # It takes long to import, and most modules have no use for it.
    import asyncio

    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    return loop


def finish(result: Any) -> None:
    """Waits for what a function returned, if it was async."""
    if inspect.isawaitable(result):
        event_loop().run_until_complete(result)
    elif inspect.isgenerator(result) or inspect.isasyncgen(result):
        raise InvalidModuleError("A function of the module returned a generator, which nothing runs. Call ctx.emit.")


def is_async(function: Any) -> bool:
    """Also behind a decorator, or as an object's `__call__`."""
    return any(map(inspect.iscoroutinefunction, (function, inspect.unwrap(function), type(function).__call__)))


def has_tasks() -> bool:
    if event_loop.cache_info().currsize == 0:
        return False
    import asyncio

    return bool(asyncio.all_tasks(event_loop()))
