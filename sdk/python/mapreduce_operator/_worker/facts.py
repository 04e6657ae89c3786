"""A checkpoint's key covers `ctx.task` and `ctx.counters` only if the task has read them, so reading them is noted."""

from typing import Any

from ..context import MapContext, ReduceContext

used: set[str] = set()
"""By the current attempt. The names are those of `platform/protocol/result-names.ts`."""


class _Noted:
    def __init__(self, field: str, fact: str) -> None:
        self._field = f"_{field}"
        self._fact = fact

    def __get__(self, ctx: object, _owner: type | None = None) -> Any:
        used.add(self._fact)
        return getattr(ctx, self._field)

    def __set__(self, ctx: object, value: Any) -> None:
        setattr(ctx, self._field, value)


class NotingMapContext(MapContext):
    task: Any = _Noted("task", "index")
    counters: Any = _Noted("counters", "counters")


class NotingReduceContext(ReduceContext):
    counters: Any = _Noted("counters", "counters")
