"""Puts what a module raised into words."""

import os
import traceback
from typing import TypedDict

from .._functions import InvalidModuleError
from .totals import CombineError

_OWN_FOLDER = os.path.dirname(os.path.dirname(__file__))
_MAX_FRAMES = 10
_MAX_CHARS = 1500
_MAX_LINE_CHARS = 160


class Failure(TypedDict):
    message: str
    kind: str
    """`record` if the record at hand may be the cause, and else `code` or `install`. `fatal` ends the job."""


class InstallError(Exception):
    """Its message says all."""


def describe(error: BaseException, module_folder: str, *, is_loading: bool = False) -> Failure:
    if isinstance(error, InvalidModuleError):
        return {"message": str(error), "kind": "fatal"}
    if isinstance(error, InstallError):
        return {"message": str(error), "kind": "install"}
    if isinstance(error, CombineError) and error.__cause__:
        return {"message": _with_traceback(error.__cause__, module_folder), "kind": "code"}
    if is_loading and isinstance(error, SyntaxError):
        place = f"{_shortened(error.filename or '', module_folder)}:{error.lineno}"
        line = (error.text or "").strip()[:_MAX_LINE_CHARS]
        message = f"The module does not compile: {error.msg}\n  at {place}: {line}\nCorrect it, and run the job again."
        return {"message": message, "kind": "fatal"}
    message = _with_traceback(error, module_folder)
    if isinstance(error, ModuleNotFoundError):
        message += (
            "\nAdd its package to module.requirements, or choose an image that has it."
            " For a file of your own, put it beside the module and use mapreduce run or submit."
        )
        return {"message": message, "kind": "fatal"}
    return {"message": message, "kind": "code" if is_loading else "record"}


def _with_traceback(error: BaseException, module_folder: str) -> str:
    """The exception comes first, since a status shows only a message's start."""
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    summary = _summary(error) + (f" (after {_summary(cause)})" if cause else "")
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not _is_plumbing(frame.filename)]
    # The module's own lines must not be crowded out by a library's.
    while len(frames) > _MAX_FRAMES:
        others = [frame for frame in frames[:-1] if not frame.filename.startswith(module_folder)]
        frames.remove(others[0] if others else frames[1])
    lines = [summary, "  Traceback (most recent call last):"] if frames else [summary]
    for frame in frames:
        lines.append(f'    File "{_shortened(frame.filename, module_folder)}", line {frame.lineno}, in {frame.name}')
        if frame.line:
            lines.append(f"      {frame.line[:_MAX_LINE_CHARS]}")
    return "\n".join(lines)


def _summary(error: BaseException) -> str:
    return "".join(traceback.format_exception_only(error)).strip()[:_MAX_CHARS]


def _is_plumbing(path: str) -> bool:
    return path.startswith((_OWN_FOLDER, "<frozen importlib")) or path.endswith("asyncio/base_events.py")


def _shortened(path: str, module_folder: str) -> str:
    return path.removeprefix(module_folder + os.sep).rpartition("-packages" + os.sep)[2]
