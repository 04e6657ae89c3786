"""Finds a step's functions in a module, or in an instance of its class."""

import builtins
import functools
import inspect
from collections.abc import Callable
from typing import Any

Functions = dict[str, Callable[..., Any]]

NAMES = ("map", "map_batch", "combine", "partition", "reduce", "setup", "cleanup")
_SYNCHRONOUS = ("combine", "partition")
_FORMATS = ("input_format", "output_format", "inputFormat", "outputFormat")


class InvalidModuleError(TypeError):
    """No other attempt would fare better."""


def holder_in(module: object, step: str | None) -> object | None:
    """The module itself, or a new instance of the step's class. None if it has no such class."""
    for name in _FORMATS:
        if hasattr(module, name):
            advice = "Put it in a JavaScript module of the job, and give the step the Python module as its own."
            raise InvalidModuleError(f"The module has {name}, but a Python module has no formats. {advice}")
    if not step:
        return module
    found = getattr(module, step, None)
    if found is None:
        return None
    if not inspect.isclass(found):
        raise InvalidModuleError(f"The module's {step} is not a class. A step is a class, with methods such as map.")
    instance: object = found()
    return instance


def functions_in(holder: object) -> Functions:
    if hasattr(holder, "mapBatch") and not any(hasattr(holder, name) for name in ("map", "map_batch")):
        raise InvalidModuleError("The module has mapBatch, which in Python is named map_batch. Rename it.")
    functions: Functions = {}
    for name in NAMES:
        found = getattr(holder, name, None)
        if found is not None and not _is_of_library(found):
            _check(name, found)
            functions[name] = found
    return functions


def _is_of_library(function: object) -> bool:
    """`from functools import reduce` does not make a reducer."""
    return function is functools.reduce or function is builtins.map


def _check(name: str, function: object) -> None:
    if not callable(function):
        raise InvalidModuleError(f"The module's {name} is of the type {type(function).__name__}. Make it a function.")
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise InvalidModuleError(f"The module's {name} is a generator. Make it a plain function that calls ctx.emit.")
    if name in _SYNCHRONOUS and inspect.iscoroutinefunction(function):
        raise InvalidModuleError(f"The module's {name} cannot be async.")
