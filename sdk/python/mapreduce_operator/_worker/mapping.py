"""Feeds `map`, where no call overlaps another, is paced, or may fail."""

from time import monotonic
from typing import Any, NamedTuple

from ..context import InputPosition, MapContext
from .attempt import Attempt
from .awaiting import finish
from .outbox import NOWHERE


class Delivery(NamedTuple):
    """Records of one file, as the engine sends them."""

    first: int
    """The position of the first."""
    origin: dict[str, Any]
    records: list[Any]
    offsets: list[int]


def next_delivery(attempt: Attempt, oldest_open: int | None = None) -> Delivery | None:
    """The engine forgets the records before `oldest_open`, and without it all."""
    attempt.outbox.flush()
    delivery = attempt.channel.ask("more", oldest_open)
    return None if delivery is None else Delivery(*delivery)


def map_plainly(attempt: Attempt, ctx: MapContext) -> None:
    function = attempt.functions["map"]
    channel = attempt.channel
    outbox = attempt.outbox
    while delivery := next_delivery(attempt):
        ctx.input = position = InputPosition(**delivery.origin, offset=0)
        for number, (record, offset) in enumerate(zip(delivery.records, delivery.offsets, strict=True), delivery.first):
            outbox.position = number
            position.offset = offset
            result = function(record, ctx)
            if result is not None:
                finish(result)
            if monotonic() > channel.beat_due:
                channel.beat()
        outbox.position = NOWHERE
