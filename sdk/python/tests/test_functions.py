"""`run_in_memory` on a job without steps."""

import asyncio
import operator
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace as Module
from typing import Any

import pytest

from mapreduce_operator import MapContext, ReduceContext, run_in_memory


def emit_words(line: str, ctx: MapContext) -> None:
    for word in line.split():
        ctx.emit(word, 1)
        ctx.count("words")


def emit_pair(pair: tuple[Any, Any], ctx: MapContext) -> None:
    ctx.emit(*pair)


def keys_after_sorting(keys: list[Any], **sort: Any) -> str:
    """As text, since to Python True equals 1."""
    result = run_in_memory(Module(map=lambda key, ctx: ctx.emit(key), combine=lambda a, b: a), keys, sort=sort)
    return repr([key for key, _ in result.output])


def test_combines_and_counts() -> None:
    result = run_in_memory(Module(map=emit_words, combine=operator.add), ["b a", "a"])
    assert result.output == [("a", 2), ("b", 1)]
    assert result.counters == {"user": {"words": 3}}


def test_sorts_keys_by_type_and_strings_as_utf8() -> None:
    keys = [None, False, True, -1.5, 1, 2**60, "", "\uffff", "😀", b"a", (), (True,), (1,), (1, None)]
    assert keys_after_sorting([*reversed(keys), 1.0, [1]]) == repr(keys)


def test_sorts_each_element_in_its_direction() -> None:
    keys = ["b", ("b",), ("b", 1), ("b", 2), ("a", 1)]
    assert keys_after_sorting(keys[::-1], order=["desc", "asc"]) == repr(keys)


def test_groups_by_the_start_of_a_key() -> None:
    def reduce(key: Any, values: Iterator[str], ctx: ReduceContext) -> None:
        ctx.emit(key, [(ctx.key[1], value) for value in values])

    pairs = [(("a", 2), "late"), (("b", 1), "only"), (("a", 1), "early")]
    result = run_in_memory(Module(map=emit_pair, reduce=reduce), pairs, sort={"groupBy": 1})
    assert result.output == [(("a",), [[1, "early"], [2, "late"]]), (("b",), [[1, "only"]])]


def test_copies_what_is_read_and_what_is_emitted() -> None:
    def map(row: list[int], ctx: MapContext) -> None:
        ctx.emit(row, row)
        row.clear()

    rows = [[1]]
    assert run_in_memory(Module(map=map), rows).output == [((1,), [1])]
    assert rows == [[1]]


def test_cuts_batches_at_the_end_of_a_file() -> None:
    module = Module(map_batch=lambda lines, ctx: ctx.emit((ctx.input.path, ctx.input.offset), lines))
    result = run_in_memory(module, {"texts": {"x": ["é", "b", "c"], "y": ["d"]}}, batch_size=2)
    assert result.output == [(("x", 0), ["é", "b"]), (("x", 5), ["c"]), (("y", 0), ["d"])]


def test_awaits_functions_and_makes_a_shared_value_once() -> None:
    events = []

    async def connect() -> str:
        await asyncio.sleep(0)
        events.append("connect")
        return "pool"

    async def map(line: str, ctx: MapContext) -> None:
        ctx.emit(line, await ctx.shared("pool", connect))

    module = Module(setup=lambda _: events.append("setup"), map=map, cleanup=lambda _: events.append("cleanup"))
    assert run_in_memory(module, {"x": ["b"], "y": ["a"]}, map_only=True).output == [("b", "pool"), ("a", "pool")]
    assert events == ["setup", "connect", "cleanup", "setup", "cleanup"]


def test_adds_partitions_and_writes_into_folders() -> None:
    module = Module(map=lambda row, ctx: ctx.write(row, folder=ctx.params["folder"]))
    files = {"table": {"city=a%20b/part": [{"n": 1}]}}
    result = run_in_memory(module, files, params={"folder": "x/y"}, map_only=True, partitions=True)
    assert result.rows == [{"row": {"n": 1, "city": "a b"}, "folder": "x/y"}]


@pytest.mark.parametrize(
    ("map", "options", "message"),
    [
        (lambda _, ctx: ctx.emit({"a": 1}), {}, "a dict cannot be a key"),
        (lambda _, ctx: ctx.emit("a", {1}), {}, "set cannot be a value"),
        (lambda _, ctx: ctx.emit("a"), {"sort": {"groupBy": 1}}, "a key must be an array"),
        (lambda _, ctx: ctx.write("a"), {}, "only the last stage can write"),
        (lambda _, ctx: ctx.write("a", folder="../b"), {"map_only": True}, "cannot be a folder"),
        (lambda _, ctx: ctx.read("table"), {}, "in the broadcast"),
    ],
)
def test_refuses_what_a_job_refuses(map: object, options: dict[str, Any], message: str) -> None:
    with pytest.raises(TypeError, match=message):
        run_in_memory(Module(map=map), ["line"], **options)


def test_refuses_a_string_as_the_input() -> None:
    with pytest.raises(TypeError, match="a list of records"):
        run_in_memory(Module(map=emit_words), "a b")


def test_a_worker_does_not_load_it() -> None:
    script = "import sys, mapreduce_operator; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[1], text=True).split()
    assert "mapreduce_operator.context" in loaded
    assert "mapreduce_operator._memory" not in loaded
