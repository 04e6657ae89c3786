"""The types of a Python module for mapreduce-operator, and a way to run one in a unit test."""

from typing import TYPE_CHECKING

from .context import Context, InputPosition, Key, MapContext, ReduceContext, StepInfo, TaskInfo

__all__ = [
    "Context",
    "InMemoryResult",
    "InputPosition",
    "Key",
    "MapContext",
    "ReduceContext",
    "StepInfo",
    "TaskInfo",
    "run_in_memory",
]

if TYPE_CHECKING:
    from ._memory.job import InMemoryResult, run_in_memory
else:

    def __getattr__(name: str) -> object:
        """Each worker imports this package as it starts, so what only tests need is loaded on demand."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ._memory import job

        return getattr(job, name)
