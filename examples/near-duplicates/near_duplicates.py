"""
Removes near-duplicates with MinHash. Each document has a `text`, and an `id` that no other has.

Documents that share a bucket are linked. A loop then moves the links until each set of linked documents is a star,
whose centre is the smallest id. Only the centres stay. No step holds a bucket or a set in memory, and a bucket of
n documents makes n - 1 links, whose number never grows.
"""

import hashlib
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mapreduce_operator import MapContext, ReduceContext

SHINGLE_WORDS = 5
# Two texts with 85% of their shingles in common share a bucket 99 times in 100. With 40%, they do so once.
BANDS = 16
ROWS = 8

# Every task must use the same hash functions.
RANDOM = np.frombuffer(hashlib.shake_128(b"minhash").digest(8 * (SHINGLE_WORDS + BANDS * ROWS)), "<u8")
WORD_FACTORS, HASH_FACTORS = np.split(RANDOM | 1, [SHINGLE_WORDS])


def shingles_of(text: str) -> NDArray[np.uint64]:
    """A hash of each run of words. A text that is too short for one is padded."""
    words = [zlib.crc32(word) for word in text.lower().encode().split()]
    words += [0] * (SHINGLE_WORDS - len(words))
    return np.convolve(np.array(words, np.uint64), WORD_FACTORS, "valid").astype(np.uint64)


def signatures_of(texts: list[str]) -> NDArray[np.uint64]:
    """A row for each text, with its smallest shingle under each hash function."""
    shingles = [shingles_of(text) for text in texts]
    starts = np.cumsum([0, *map(len, shingles[:-1])])
    joined = np.concatenate(shingles)
    return np.column_stack([np.minimum.reduceat(joined * factor, starts) for factor in HASH_FACTORS])


def buckets_of(documents: list[dict[str, Any]]) -> Iterator[tuple[bytes, str]]:
    """A bucket is a hash of one band of a signature. Each comes with its document's id."""
    signatures = signatures_of([document["text"] for document in documents])
    for document, signature in zip(documents, signatures, strict=True):
        for band in signature.reshape(BANDS, ROWS):
            yield hashlib.blake2b(band.tobytes(), digest_size=12).digest(), document["id"]


class buckets:
    """Links each document of a bucket to the first."""

    def map_batch(self, documents: list[dict[str, Any]], ctx: MapContext) -> None:
        for bucket, id in buckets_of(documents):
            ctx.emit(bucket, id)

    def reduce(self, bucket: bytes, ids: Iterator[str], ctx: ReduceContext) -> None:
        first = next(ids)
        for id in ids:
            ctx.emit(id, first)


class Neighbours:
    """With both ends of a link in the key, `reduce` gets a document's neighbours in order, and each of them once."""

    def setup(self, ctx: MapContext | ReduceContext) -> None:
        ctx.count("moved", 0)

    def map(self, link: dict[str, str], ctx: MapContext) -> None:
        ctx.emit((link["key"], link["value"]), link["value"])

    def combine(self, neighbour: str, same: str) -> str:
        return neighbour


class large_star(Neighbours):
    """Each document hands its larger neighbours to the smallest id that it knows."""

    def map(self, link: dict[str, str], ctx: MapContext) -> None:
        super().map(link, ctx)
        ctx.emit((link["value"], link["key"]), link["key"])

    def reduce(self, key: tuple[str], neighbours: Iterator[str], ctx: ReduceContext) -> None:
        smallest = id = key[0]
        for neighbour in neighbours:
            smallest = min(smallest, neighbour)
            if neighbour > id:
                ctx.emit(neighbour, smallest)
                ctx.count("moved", smallest != id)


class small_star(Neighbours):
    """Each document keeps the smallest of its smaller neighbours, and hands it the others."""

    def reduce(self, key: tuple[str], neighbours: Iterator[str], ctx: ReduceContext) -> None:
        smallest = next(neighbours)
        ctx.emit(key[0], smallest)
        for neighbour in neighbours:
            ctx.emit(neighbour, smallest)
            ctx.count("moved")


class keep:
    """A document that links to a centre is a duplicate. Values arrive in the order of `from`, so its mark is first."""

    def map(self, record: dict[str, Any], ctx: MapContext) -> None:
        if ctx.input.name == "documents":
            ctx.emit(record["id"], record)
        else:
            ctx.emit(record["key"], None)

    def reduce(self, id: str, values: Iterator[dict[str, Any] | None], ctx: ReduceContext) -> None:
        document = next(values)
        if document is None:
            ctx.count("duplicates")
        else:
            ctx.write(document)
