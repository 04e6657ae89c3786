"""One event loop serves the whole process, so a session that `ctx.shared` keeps stays usable."""

import functools
import inspect
from typing import TYPE_CHECKING, Any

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


def has_tasks() -> bool:
    if event_loop.cache_info().currsize == 0:
        return False
    import asyncio

    return bool(asyncio.all_tasks(event_loop()))
