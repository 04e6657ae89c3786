"""Runs the steps in order, and their loops."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from .awaiting import Awaiter
from .dataflow import Loop, Name
from .inputs import Input, InputFile, files_by_name
from .records import Pair
from .step_run import Dataset, StepRun
from .steps import Settings, Step, steps_of


@dataclass
class InMemoryResult:
    output: list[tuple[Any, Any]] = field(default_factory=list)
    """What the last stage emitted, in order. A record without a value has None."""
    rows: list[dict[str, Any]] = field(default_factory=list)
    """What the last stage gave to `ctx.write`, each as `{"row": …}`, with its `"folder"` if it has one."""
    counters: dict[str, dict[str, float]] = field(default_factory=dict)
    """By group and name, summed over all steps and rounds."""


def run_in_memory(
    module: object,
    input: Input,
    *,
    steps: Sequence[Mapping[str, Any]] | None = None,
    params: Mapping[str, Any] | None = None,
    sort: Mapping[str, Any] | None = None,
    map_only: bool = False,
    batch_size: int = 100,
    partitions: bool = False,
) -> InMemoryResult:
    """
    Runs a module in this process. Keys and values are checked, copied, sorted and grouped as in a job with one reducer.

    `input` is the records; or a dict of those of each input by its name; or, under a name, of each file by its path.
    `steps`, `params` and `sort` are as in the spec, but that a step's own `module` is given already imported.
    `map_only` is `reduce.tasks: 0`, `batch_size` is `map.batchSize`, and `partitions` is that of each input.
    """
    inputs = files_by_name(input, partitions=partitions)
    settings = Settings(module, params or {}, sort or {}, batch_size, map_only)
    with closing(Awaiter()) as awaiter:
        return _Job(inputs, steps_of(settings, list(inputs), steps), awaiter).run()


class _Job:
    def __init__(self, inputs: dict[Name, list[InputFile]], steps: list[Step], awaiter: Awaiter) -> None:
        self._inputs = inputs
        self._steps = steps
        self._awaiter = awaiter
        self._latest: dict[Name, StepRun] = {}
        self._result = InMemoryResult()

    def run(self) -> InMemoryResult:
        for step in self._steps:
            loop = step.flow.loop
            if not loop:
                self._run_step(step, 0)
            elif step.name == loop.steps[-1]:
                self._run_loop(loop)
        for record in self._latest[self._steps[-1].name].records:
            if isinstance(record, Pair):
                self._result.output.append((record.key, record.visible_value))
            else:
                self._result.rows.append({"row": record.row} if record.folder is None else record._asdict())
        return self._result

    def _run_loop(self, loop: Loop) -> None:
        body = [step for step in self._steps if step.flow.loop is loop]
        for round in range(loop.max_rounds):
            for step in body:
                self._run_step(step, round)
            if loop.counter and sum(self._user_counters_of(step).get(loop.counter, 0) for step in body) <= loop.above:
                return

    def _run_step(self, step: Step, round: int) -> None:
        sources = [self._dataset_of(name, step.flow.loop, round) for name in step.flow.sources]
        broadcast = [self._dataset_of(name, step.flow.loop, round) for name in step.flow.broadcast]
        counters = {each.name: self._user_counters_of(each) for each in self._steps}
        run = StepRun(step, round, broadcast, counters, self._awaiter)
        run.run(sources)
        self._latest[step.name] = run
        for group, name, amount in run.counters.rows:
            totals = self._result.counters.setdefault(group, {})
            totals[name] = _as_counted(totals.get(name, 0) + amount)

    def _dataset_of(self, name: Name, loop: Loop | None, round: int) -> Dataset:
        """From the second round on, the loop's last step stands in for what it replaces."""
        origin = loop.steps[-1] if loop and round > 0 and name == loop.replaces else name
        if origin in self._inputs:
            return Dataset(name, self._inputs[origin], is_result=False)
        return Dataset(name, [InputFile(name or "input", {}, self._latest[origin].records)], is_result=True)

    def _user_counters_of(self, step: Step) -> dict[str, float]:
        rows = self._latest[step.name].counters.rows if step.name in self._latest else []
        return {name: _as_counted(amount) for group, name, amount in rows if group == "user"}


def _as_counted(amount: float) -> float:
    """In a job, a whole amount arrives as an `int`."""
    return int(amount) if amount.is_integer() else amount
