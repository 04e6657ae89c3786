"""`ctx` belongs to one thread of one process. What any other emitted would be lost, or counted wrongly."""

import mmap
import os
import threading
from typing import ClassVar

_ELSEWHERE = "ctx was used in another thread or process. Have that return its results, and emit those."


class Owner:
    _current: ClassVar["Owner | None"] = None

    def __init__(self) -> None:
        self.thread: int | None = threading.get_ident()
        self._has_ended = False
        # The error may stay in a future that nobody reads, or in a forked process, which shares this byte.
        self._was_misused = mmap.mmap(-1, 1)
        Owner._current = self

    def check(self) -> None:
        if threading.get_ident() == self.thread:
            return
        if self._has_ended:
            raise RuntimeError("ctx was used after its task had ended. Finish all work by the end of cleanup.")
        self._was_misused[0] = 1
        raise RuntimeError(_ELSEWHERE)

    def end(self) -> None:
        if self._was_misused[0]:
            raise RuntimeError(_ELSEWHERE)
        self.thread = None
        self._has_ended = True

    @classmethod
    def disown(cls) -> None:
        if cls._current:
            cls._current.thread = None


os.register_at_fork(after_in_child=Owner.disown)
