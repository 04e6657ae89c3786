"""`run_in_memory` on a job of steps."""

from types import SimpleNamespace as Module
from typing import Any

import pytest

from mapreduce_operator import MapContext, run_in_memory


class Numbers:
    def map(self, line: str, ctx: MapContext) -> None:
        ctx.emit(line, int(line))
        ctx.count("numbers")


class Halve:
    def map(self, pair: dict[str, Any], ctx: MapContext) -> None:
        ctx.emit(pair["key"], pair["value"] // 2)
        ctx.count("left", pair["value"] // 2)


class Add:
    def map(self, line: str, ctx: MapContext) -> None:
        ctx.emit("total", int(line) + sum(pair["value"] for pair in ctx.read("numbers")))


class NoCode:
    pass


JOB = Module(numbers=Numbers, halve=Halve, add=Add, same=NoCode)


@pytest.mark.parametrize(
    ("repeat", "expected"),
    [
        ({"maxRounds": 2}, 4),
        ({"maxRounds": 9, "while": "left"}, 0),
        ({"maxRounds": 9, "while": "left", "above": 2}, 2),
    ],
)
def test_ends_a_loop(repeat: dict[str, Any], expected: int) -> None:
    steps: list[dict[str, Any]] = [{"name": "numbers"}, {"name": "halve", "repeat": repeat}, {"name": "same"}]
    assert run_in_memory(JOB, ["16"], steps=steps).output == [("16", expected)]


def test_replaces_a_broadcast_and_reads_the_rest_again() -> None:
    repeat = {"maxRounds": 3, "replaces": "numbers"}
    steps: list[dict[str, Any]] = [
        {"name": "numbers"},
        {"name": "add", "from": ["lines"], "broadcast": ["numbers"], "repeat": repeat},
    ]
    assert run_in_memory(JOB, {"lines": ["5"]}, steps=steps).output == [("total", 20)]


def test_gives_a_step_its_own_module_and_params_and_the_earlier_counters() -> None:
    own = Module(map=lambda _, ctx: ctx.emit(ctx.task.id, [ctx.params, ctx.counters]))
    steps: list[dict[str, Any]] = [{"name": "numbers"}, {"name": "own", "module": own, "params": {"b": 3}}]
    result = run_in_memory(JOB, ["1"], steps=steps, params={"a": 1, "b": 2})
    assert result.output == [("own.map-0-0-0", [{"a": 1, "b": 3}, {"numbers": {"numbers": 1}, "own": {}}])]


def test_sorts_rows_by_their_text_in_a_step_without_code() -> None:
    rows = Module(map=lambda n, ctx: ctx.write({"n": n}))
    steps: list[dict[str, Any]] = [{"name": "rows", "module": rows, "reduce": {"tasks": 0}}, {"name": "same"}]
    assert run_in_memory(JOB, [9, 10], steps=steps).rows == [{"row": {"n": 10}}, {"row": {"n": 9}}]


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([{"name": "missing"}], "no class for the step missing"),
        ([{"name": "same"}, {"name": "same"}], "already the name"),
        ([{"name": "same", "form": ["lines"]}], 'no field "form"'),
        ([{"name": "same", "from": ["later"]}], "no input or earlier step"),
        ([{"name": "same", "broadcast": ["lines"]}], "needs from"),
        ([{"name": "same", "map": {"command": "cat"}}], "has a command"),
        ([{"name": "same", "module": {"path": "own.py"}}], "Import it"),
        ([{"name": "same", "repeat": {"while": "left"}}], "needs maxRounds"),
        ([{"name": "same", "repeat": {"maxRounds": 2, "replaces": "same"}}], "before the loop"),
        (
            [
                {"name": "same", "repeat": {"maxRounds": 2}},
                {"name": "add", "repeat": {"maxRounds": 2, "since": "same"}},
            ],
            "overlaps",
        ),
    ],
)
def test_refuses_steps_that_cannot_run(steps: list[dict[str, Any]], message: str) -> None:
    with pytest.raises((TypeError, ValueError), match=message):
        run_in_memory(JOB, {"lines": ["1"]}, steps=steps)
