from mapreduce_operator import MapContext


def map(line: str, ctx: MapContext) -> None:
    for word in line.split():
        ctx.emit(word, 1)


def combine(a: int, b: int) -> int:
    return a + b
