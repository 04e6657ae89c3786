"""`mapreduce run --inspect` and `--profile`."""

import contextlib
import dis
import inspect
import io
import os
import sys
from typing import TYPE_CHECKING, Any

from .._functions import Functions

if TYPE_CHECKING:
    import socket

_OWN_FOLDER = os.path.dirname(os.path.dirname(__file__))
_STANDARD_LIBRARY = os.path.dirname(inspect.__file__)


class _Terminal(io.TextIOBase):
    """The user's end of the debugger. Once that is closed, the job runs on, as it does in JavaScript."""

    def __init__(self, connection: "socket.socket") -> None:
        self._connection = connection
        self._lines = connection.makefile("r", encoding="utf-8", errors="replace")

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        with contextlib.suppress(OSError):
            return self._lines.readline() or "continue\n"
        return "continue\n"

    def write(self, text: str, /) -> int:
        with contextlib.suppress(OSError):
            self._connection.sendall(text.encode(errors="backslashreplace"))
        return len(text)


class Debugger:
    """Python's own debugger, on a socket, since a worker has no terminal."""

    def __init__(self, port: int) -> None:
        import pdb
        import socket

        with socket.create_server(("127.0.0.1", port)) as server:
            print(f"Python's debugger waits. Connect with: nc 127.0.0.1 {port}", file=sys.stderr)
            connection, _ = server.accept()
        terminal: Any = _Terminal(connection)
        self._pdb = pdb.Pdb(stdin=terminal, stdout=terminal, nosigint=True, readrc=False)
        self._stopped_in: set[str] = set()
        sys.breakpointhook = self._break_here

    def stop_in(self, step: str, functions: Functions, names: tuple[str, ...]) -> None:
        """At the first line of the first of these functions, once for each step."""
        name = next((each for each in names if each in functions), None)
        code = getattr(inspect.unwrap(functions[name]), "__code__", None) if name else None
        if code is None or f"{step}.{name}" in self._stopped_in:
            return
        self._stopped_in.add(f"{step}.{name}")
        lines = [line for _, line in dis.findlinestarts(code) if line and line > code.co_firstlineno]
        self._pdb.rcLines = [f"tbreak {code.co_filename}:{min(lines, default=code.co_firstlineno)}", "continue"]
        self._pdb.set_trace()

    def _break_here(self) -> None:
        self._pdb.set_trace(sys._getframe(1))


class Profiler:
    def __init__(self) -> None:
        import cProfile

        self._profile = cProfile.Profile()
        self._profile.enable()

    def finish(self, module_folder: str) -> list[dict[str, Any]]:
        """The rows of the module's functions, and of all that they call."""
        self._profile.disable()
        entries = {entry.code: entry for entry in self._profile.getstats()}
        reached = [code for code in entries if _file_of(code).startswith(module_folder)]
        rows = [_row_of(entries[code], module_folder) for code in reached]
        seen = set(reached)
        for code in reached:
            # The engine calls `len` and the like too, so other functions count only by the calls that lead to them.
            for call in entries[code].calls or ():
                if not _file_of(call.code).startswith(module_folder):
                    rows.append(_row_of(call, module_folder))
                if call.code in entries and call.code not in seen and not _is_own(call.code):
                    seen.add(call.code)
                    reached.append(call.code)
        return rows


def _is_own(code: Any) -> bool:
    return _file_of(code).startswith(_OWN_FOLDER)


def _file_of(code: Any) -> str:
    return "" if isinstance(code, str) else str(code.co_filename)


def _row_of(entry: Any, module_folder: str) -> dict[str, Any]:
    code = entry.code
    times = {"selfMs": 1000 * entry.inlinetime, "totalMs": 1000 * entry.totaltime}
    if isinstance(code, str):
        return {"name": code, "place": "", **times}
    if _is_own(code):
        return {"name": "the engine, such as ctx.emit", "place": "", **times, "selfMs": times["totalMs"]}
    file = code.co_filename.removeprefix(module_folder + os.sep).rpartition("-packages" + os.sep)[2]
    file = file.removeprefix(_STANDARD_LIBRARY + os.sep)
    return {"name": code.co_name, "place": f"{file}:{code.co_firstlineno}", **times}
