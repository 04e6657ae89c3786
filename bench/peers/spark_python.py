"""Arguments: CORES JOB OUTPUT INPUT. With RDDs, each record passes through Python."""

import json
import operator
import sys
from collections.abc import Iterable, Iterator
from itertools import islice

from json_lines import cleaned_line
from spark_session import local_session

BATCH_SIZE = 100


def buckets_in(lines: Iterable[str]) -> Iterator[tuple[bytes, str]]:
    # It imports NumPy, which the other jobs should not wait for.
    from near_duplicates import buckets_of

    documents = map(json.loads, lines)
    while batch := list(islice(documents, BATCH_SIZE)):
        yield from buckets_of(batch)


def links_in(ids: Iterable[str]) -> list[str]:
    """The ids rise through the input, so the smallest is the first."""
    first, *others = sorted(ids)
    return [f"{id}\t{first}" for id in others]


cores, job, output, source = sys.argv[1:]
with local_session(int(cores), int(cores), output) as spark:
    lines = spark.sparkContext.textFile(source)
    if job == "words":
        counts = lines.flatMap(str.split).map(lambda word: (word, 1)).reduceByKey(operator.add)
        result = counts.map(lambda pair: f"{pair[0]}\t{pair[1]}")
    elif job == "filter":
        result = lines.map(cleaned_line).filter(bool)
    else:
        result = lines.mapPartitions(buckets_in).groupByKey().values().flatMap(links_in)
    result.saveAsTextFile(output)
