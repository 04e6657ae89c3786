"""What a module's functions get as `ctx`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeAlias, TypeVar

Key: TypeAlias = "bool | int | float | str | bytes | Sequence[Key] | None"
"""Keys sort by type, and then by value. An array comes back as a tuple."""

_Shared = TypeVar("_Shared")


@dataclass(frozen=True)
class TaskInfo:
    index: int
    """The task's number among those of its role, from 0. In the last stage it is the number of the part."""
    attempt: int
    """Which try this is, from 0."""
    id: str
    """A name that no other attempt of the job has."""


@dataclass(frozen=True)
class StepInfo:
    name: str
    """`main` in a job without steps."""
    round: int
    """From 0, and 0 outside a loop."""


@dataclass
class InputPosition:
    name: str | None
    """The name of the entry in `spec.input`, or of the earlier step."""
    path: str
    offset: int
    """Where the record starts in its file, in bytes."""
    partition: Mapping[str, str | None]
    """The file's `name=value` folders, decoded."""


class _Emit(Protocol):
    def __call__(self, key: Key, value: object = ..., /) -> None: ...


class _Write(Protocol):
    def __call__(self, row: object, /, folder: str | None = None) -> None: ...


class _Count(Protocol):
    def __call__(self, name: str, amount: float = 1, group: str = "user") -> None: ...


class _Share(Protocol):
    def __call__(self, name: str, make: Callable[[], _Shared]) -> _Shared: ...


@dataclass
class Context:
    """Use it only in the thread that got it."""

    role: Literal["map", "reduce"]
    task: TaskInfo
    step: StepInfo
    params: dict[str, Any]
    counters: Mapping[str, Mapping[str, float]]
    """By step and name: the group `user` of each step's latest run, as it stood when this step and round began."""
    emit: _Emit
    """Passes a record on. Its key and value are copied, so they may be changed afterwards."""
    write: _Write
    """Writes a row without a key, optionally into a folder of the output. Only a step's last stage can."""
    count: _Count
    """Adds to a counter. Only the attempt that wins a task is counted."""
    progress: Callable[[], None]
    """Says that the attempt is alive, during long work that reads, emits and counts nothing."""
    read: Callable[[str], Iterable[Any]]
    """The records of an entry of the step's `broadcast`, as `map` would get them, in order."""
    shared: _Share
    """Calls `make` once in a task's process, and gives later attempts of the same step and round its value."""


@dataclass
class MapContext(Context):
    input: InputPosition
    """Where the current record comes from. For `map_batch`, it is the first record."""


@dataclass
class ReduceContext(Context):
    key: Any
    """The whole key of the current value, of which `sort.groupBy` gives `reduce` only the start."""
