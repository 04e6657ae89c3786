"""Arguments: CORES JOB OUTPUT INPUT. It runs our word count's functions in one process, with no engine around them."""

import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from word_count import combine, map


def count_words(source: Path, output: Path) -> None:
    totals: dict[str, int] = {}

    def emit(key: str, value: int) -> None:
        total = totals.get(key)
        totals[key] = value if total is None else combine(total, value)

    ctx: Any = SimpleNamespace(emit=emit)
    for path in source.iterdir():
        with path.open(encoding="utf-8") as lines:
            for line in lines:
                map(line, ctx)
    output.mkdir()
    with (output / "part-0").open("w", encoding="utf-8") as part:
        part.writelines(f"{word}\t{count}\n" for word, count in totals.items())


count_words(source=Path(sys.argv[4]), output=Path(sys.argv[3]))
