"""Checks a test's steps, and merges each one's settings over the job's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .._functions import Functions, InvalidModuleError, functions_in, holder_in
from .dataflow import Flow, Name, Spec, dataflow_of, refuse_unknown_fields

_FIELDS = ("name", "from", "broadcast", "repeat", "module", "map", "reduce", "params", "image", "sort", "streaming")


@dataclass(frozen=True)
class Settings:
    """A job's, or a step's own."""

    module: object
    params: Mapping[str, Any]
    sort: Spec
    batch_size: int
    is_map_only: bool

    def __post_init__(self) -> None:
        refuse_unknown_fields(self.sort, ("groupBy", "order", "total"), "sort")
        if self.batch_size < 1:
            raise ValueError("the size of a batch must be at least 1")


@dataclass(frozen=True)
class Step:
    name: str
    flow: Flow
    settings: Settings
    class_name: str | None = None
    """None if the module's top level has the functions."""
    id_prefix: str | None = None
    writes_output: bool = True

    def new_functions(self) -> Functions:
        """As in a job, each task gets an instance of its own."""
        holder = holder_in(self.settings.module, self.class_name)
        if holder is None:
            raise InvalidModuleError(f"The module has no class for the step {self.name}. Add: class {self.name}: ...")
        return functions_in(holder)


def steps_of(job: Settings, inputs: list[Name], specs: Sequence[Spec] | None) -> list[Step]:
    if specs is None:
        return [Step("main", Flow(inputs, []), job)]
    if job.sort:
        raise ValueError("sort cannot stand beside steps. Move it into the step that it is meant for.")
    if not specs:
        raise ValueError("steps is empty. Add a step, or leave it out.")
    for spec in specs:
        _check(spec)
    flows = dataflow_of(inputs, specs)
    return [
        Step(
            name=name,
            flow=flow,
            settings=_settings_of(spec, job),
            class_name=None if "module" in spec else name,
            id_prefix=name,
            writes_output=spec is specs[-1] and not flow.loop,
        )
        for spec, (name, flow) in zip(specs, flows.items(), strict=True)
    ]


def _check(spec: Spec) -> None:
    refuse_unknown_fields(spec, _FIELDS, "a step")
    name = spec.get("name")
    if not isinstance(name, str) or not name.isidentifier():
        raise ValueError(f"a step's name must be an identifier, and {name!r} is not")
    if {"command", "combineCommand"} & {*spec.get("map", ()), *spec.get("reduce", ())}:
        raise ValueError(f"the step {name} has a command, which cannot run in memory. Use mapreduce run.")
    if isinstance(spec.get("module"), Mapping):
        raise ValueError(f"the module of the step {name} cannot be loaded here. Import it, and give that instead.")


def _settings_of(spec: Spec, job: Settings) -> Settings:
    reducers = spec.get("reduce", {}).get("tasks")
    return Settings(
        module=spec.get("module", job.module),
        params={**job.params, **spec.get("params", {})},
        sort=spec.get("sort", {}),
        batch_size=spec.get("map", {}).get("batchSize", job.batch_size),
        is_map_only=job.is_map_only if reducers is None else reducers == 0,
    )
