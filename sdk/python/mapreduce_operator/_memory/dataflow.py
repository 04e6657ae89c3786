"""What each step reads and which steps repeat, by the rules of `api/spec/dataflow.ts`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Spec = Mapping[str, Any]
Name = str | None
"""That of an input or of a step. An input need not have one."""


@dataclass(frozen=True)
class Loop:
    steps: list[str]
    max_rounds: int
    counter: str | None
    above: float
    replaces: Name


@dataclass
class Flow:
    sources: list[Name]
    broadcast: list[Name]
    loop: Loop | None = None


def dataflow_of(inputs: Sequence[Name], steps: Sequence[Spec]) -> dict[str, Flow]:
    flows: dict[str, Flow] = {}
    for step in steps:
        name = step["name"]
        known = [*inputs, *flows]
        if name in known:
            raise ValueError(f'"{name}" is already the name of an input or a step. Choose another.')
        flows[name] = _flow_of(step, known, by_default=known[-1:] if flows else known)
        if "repeat" in step:
            loop = _loop_ending_at(step, flows)
            for member in loop.steps:
                flows[member].loop = loop
    read = _read_by(list(flows.values()))
    for unread in (name for name in inputs if name not in read):
        raise ValueError(f'no step reads the input "{unread}". Name it in a step\'s from or broadcast, or remove it.')
    return flows


def refuse_unknown_fields(spec: Spec, fields: Collection[str], what: str) -> None:
    for unknown in (field for field in spec if field not in fields):
        raise ValueError(f'{what} has no field "{unknown}". Its fields are {", ".join(fields)}.')


def _flow_of(step: Spec, known: list[Name], by_default: list[Name]) -> Flow:
    broadcast = _names_in(step, "broadcast", known)
    sources = _names_in(step, "from", known) or [name for name in by_default if name not in broadcast]
    if not sources:
        raise ValueError(f"the step {step['name']} needs from, since it broadcasts all that it would read.")
    return Flow(sources, broadcast)


def _names_in(step: Spec, field: str, known: list[Name]) -> list[Name]:
    names = list(step.get(field, ()))
    for name in names:
        if name not in known:
            raise ValueError(f'the step {step["name"]} reads "{name}", but no input or earlier step has that name.')
        if names.count(name) > 1:
            raise ValueError(f'"{name}" is named twice in the {field} of the step {step["name"]}.')
    return names


def _loop_ending_at(step: Spec, flows: dict[str, Flow]) -> Loop:
    repeat = step["repeat"]
    refuse_unknown_fields(repeat, ("maxRounds", "while", "above", "since", "replaces"), "repeat")
    if repeat.get("maxRounds", 0) < 1:
        raise ValueError("repeat needs maxRounds, of at least 1.")
    if "above" in repeat and "while" not in repeat:
        raise ValueError("repeat.above needs while, which names the counter to compare.")
    since = repeat.get("since", step["name"])
    if since not in flows:
        raise ValueError(f'repeat.since is "{since}", which is neither this step nor an earlier one.')
    names = list(flows)
    members = names[names.index(since) :]
    body = [flows[name] for name in members]
    if any(flow.loop for flow in body):
        raise ValueError(f"the loop that ends in the step {step['name']} overlaps another. Loops cannot nest.")
    read = _read_by(body)
    replaces = repeat.get("replaces", read[0])
    if replaces in members or replaces not in read:
        raise ValueError(f'repeat.replaces is "{replaces}", which must come before the loop, and be read in it.')
    return Loop(members, repeat["maxRounds"], repeat.get("while"), repeat.get("above", 0), replaces)


def _read_by(flows: list[Flow]) -> list[Name]:
    return [name for flow in flows for name in (*flow.sources, *flow.broadcast)]
