"""The two pipes to the engine. Each side writes only while the other reads, so neither can wait for ever."""

import contextlib
import fcntl
import marshal
import os
import struct
from time import monotonic
from typing import Any

MARSHAL_VERSION = 2
"""It has no references between objects, and every Python 3 reads and writes it the same way."""

BEAT_SECONDS = 0.2
_PIPE_BYTES = 1 << 20
_HEADER = struct.Struct("<I?")
"""The length of what follows, and whether that is records or a message."""


class Channel:
    def __init__(self, stem: str, ready_fd: int) -> None:
        """Node cannot make a pipe that blocks, so both are made here, under names."""
        names = (f"{stem}.in", f"{stem}.out")
        for name in names:
            os.mkfifo(name, 0o600)
        os.write(ready_fd, b"ready")
        os.close(ready_fd)
        self._in = open(names[0], "rb")  # noqa: SIM115
        self._out = open(names[1], "wb")  # noqa: SIM115
        for name, pipe in zip(names, (self._in, self._out), strict=True):
            os.unlink(name)
            # Only Linux can do this, and only up to a limit for each user.
            with contextlib.suppress(AttributeError, OSError):
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        os.register_at_fork(after_in_child=self._let_go)
        self.beat_due = 0.0
        """When the engine should next hear that the attempt is alive."""

    def receive(self) -> Any:
        header = self._in.read(_HEADER.size)
        if not header:
            # The worker is gone.
            os._exit(0)
        length, _ = _HEADER.unpack(header)
        return marshal.loads(self._in.read(length))

    def send(self, *message: Any) -> None:
        self._write(marshal.dumps(message, MARSHAL_VERSION), is_records=False)

    def send_records(self, records: bytes) -> None:
        self._write(records, is_records=True)

    def ask(self, *message: object) -> Any:
        self.send(*message)
        return self.receive()

    def beat(self) -> None:
        if monotonic() > self.beat_due:
            self.send("beat")

    def _write(self, payload: bytes, *, is_records: bool) -> None:
        self.beat_due = monotonic() + BEAT_SECONDS
        self._out.write(_HEADER.pack(len(payload), is_records))
        self._out.write(payload)
        self._out.flush()

    def _let_go(self) -> None:
        """If a forked process held the pipes, the engine would not see this one die."""
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, self._in.fileno(), inheritable=False)
        os.dup2(nowhere, self._out.fileno(), inheritable=False)
        os.close(nowhere)
