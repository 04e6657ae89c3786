"""Every contender calls `cleaned`."""

from typing import Any

from mapreduce_operator import MapContext

MIN_LINE_CHARS = 40
MIN_TEXT_CHARS = 2000


def cleaned(text: str) -> str | None:
    """Without its short lines, such as menus. None if too little is left."""
    rest = "\n".join(line for line in text.split("\n") if len(line) >= MIN_LINE_CHARS)
    return rest if len(rest) >= MIN_TEXT_CHARS else None


def map(document: dict[str, Any], ctx: MapContext) -> None:
    if text := cleaned(document["text"]):
        ctx.write(document | {"text": text})
