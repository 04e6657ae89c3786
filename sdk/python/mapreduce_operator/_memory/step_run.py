"""One round of one step: a map task for each thing that it reads, and one reducer."""

import copy
import inspect
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from .._data import ABSENT, as_key, as_value
from .._functions import Functions
from .._worker.counters import Counters
from ..context import Context, InputPosition, MapContext, ReduceContext, StepInfo, TaskInfo
from .awaiting import Awaiter
from .dataflow import Name
from .folders import check_folder
from .inputs import InputFile
from .records import Pair, Record, Row, as_read
from .shuffle import Shuffle
from .steps import Step


@dataclass(frozen=True)
class Dataset:
    """An input's files, or a step's result as one file."""

    name: Name
    files: list[InputFile]
    is_result: bool

    def copy_of(self, record: Any) -> Any:
        return as_read(record) if self.is_result else copy.deepcopy(record)

    def __iter__(self) -> Iterator[Any]:
        return (self.copy_of(record) for file in self.files for record in file.records)


class StepRun:
    def __init__(
        self, step: Step, round: int, broadcast: list[Dataset], earlier: dict[str, dict[str, float]], awaiter: Awaiter
    ) -> None:
        self.records: list[Record] = []
        self.counters = Counters()
        self._step = step
        self._round = round
        self._broadcast = {dataset.name: dataset for dataset in broadcast}
        self._earlier_counters = earlier
        self._awaiter = awaiter
        self._shuffle = Shuffle(step.settings.sort)
        self._shared: dict[str, Any] = {}

    def run(self, sources: list[Dataset]) -> None:
        for index, dataset in enumerate(sources):
            self._map(index, dataset)
        if not self._step.settings.is_map_only:
            self._reduce()

    def _map(self, index: int, dataset: Dataset) -> None:
        functions = self._step.new_functions()
        first = dataset.files[0] if dataset.files else InputFile("input", {}, [])
        position = InputPosition(dataset.name, first.path, 0, first.partition)
        ctx = MapContext(**self._context("map", index), input=position)
        self._call(functions, "setup", ctx)
        for file in dataset.files:
            ctx.input = InputPosition(dataset.name, file.path, 0, file.partition)
            if "map" in functions or "map_batch" in functions:
                self._map_file(functions, [dataset.copy_of(record) for record in file.records], ctx)
            else:
                for record in file.records:
                    self._pass_on(functions, record, ctx)
        self._call(functions, "cleanup", ctx)

    def _map_file(self, functions: Functions, records: list[Any], ctx: MapContext) -> None:
        size = 1 if "map" in functions else self._step.settings.batch_size
        for start in range(0, len(records), size):
            batch = records[start : start + size]
            length = sum(len(record.encode()) + 1 if isinstance(record, str) else 1 for record in batch)
            if "map" in functions:
                self._call(functions, "map", batch[0], ctx)
            else:
                self._call(functions, "map_batch", batch, ctx)
            ctx.input.offset += length

    def _pass_on(self, functions: Functions, record: Any, ctx: Context) -> None:
        """Without `map`, a pair passes on, and a line becomes a key."""
        if isinstance(record, Pair):
            ctx.emit(*record)
        elif isinstance(record, Row):
            self._pass_on_row(functions, record.row, ctx)
        elif isinstance(record, dict):
            self._pass_on_row(functions, record, ctx)
        else:
            ctx.emit(record)

    def _pass_on_row(self, functions: Functions, row: Any, ctx: Context) -> None:
        """A row is sorted by its text. Unless code sees it, it comes out as a row again."""
        if self._step.settings.is_map_only:
            ctx.write(row)
            return
        row = as_value(row)
        text = row if isinstance(row, str) else json.dumps(row, ensure_ascii=False, separators=(",", ":"), default=repr)
        is_seen_by_code = "reduce" in functions or "combine" in functions
        self._shuffle.add(Pair(text, row if is_seen_by_code else Row(row)))

    def _reduce(self) -> None:
        functions = self._step.new_functions()
        ctx = ReduceContext(**self._context("reduce", 0), key=None)
        self._call(functions, "setup", ctx)
        for group in self._shuffle.groups(functions.get("combine")):
            ctx.key = group[0].key
            if "reduce" in functions:
                self._call(functions, "reduce", self._shuffle.group_key(group[0]), _values_of(group, ctx), ctx)
            else:
                self.records += [pair.value if isinstance(pair.value, Row) else pair for pair in group]
        self._call(functions, "cleanup", ctx)

    def _call(self, functions: Functions, name: str, *arguments: object) -> None:
        if name in functions:
            self._awaiter.finish(functions[name](*arguments))

    def _context(self, role: str, index: int) -> dict[str, Any]:
        step = self._step
        is_last_stage = role == "reduce" or step.settings.is_map_only
        pass_on = self.records.append if is_last_stage else self._shuffle.add
        parts = (step.id_prefix, self._round if step.flow.loop else None, role)
        stage = ".".join(str(part) for part in parts if part is not None)

        def emit(key: Any, value: Any = ABSENT, /) -> None:
            pass_on(Pair(as_key(key), value if value is ABSENT else as_value(value)))

        return {
            "role": role,
            "task": TaskInfo(index, 0, f"{stage}-{index}-0-0"),
            "step": StepInfo(step.name, self._round),
            "params": json.loads(json.dumps(dict(step.settings.params))),
            "counters": copy.deepcopy(self._earlier_counters),
            "emit": emit,
            "write": self._write if is_last_stage else _refuse_write,
            "count": self.counters.add,
            "progress": lambda: None,
            "read": self._read,
            "shared": self._share,
        }

    def _write(self, row: Any, /, folder: str | None = None) -> None:
        if folder is not None:
            check_folder(folder)
            if not self._step.writes_output:
                raise TypeError("only a last step that does not repeat can write into a folder.")
        self.records.append(Row(as_value(row), folder))

    def _read(self, name: str) -> Iterable[Any]:
        if name not in self._broadcast:
            raise TypeError(f'ctx.read needs "{name}" in the broadcast of the step {self._step.name}.')
        return self._broadcast[name]

    def _share(self, name: str, make: Callable[[], Any]) -> Any:
        if name not in self._shared:
            value = make()
            self._shared[name] = self._awaiter.start(value) if inspect.iscoroutine(value) else value
        return self._shared[name]


def _values_of(group: list[Pair], ctx: ReduceContext) -> Iterator[Any]:
    for pair in group:
        ctx.key = pair.key
        yield pair.visible_value


def _refuse_write(row: Any, /, folder: str | None = None) -> None:
    raise TypeError("only the last stage can write. Use emit, or set map_only, or a step's reduce.tasks to 0.")
