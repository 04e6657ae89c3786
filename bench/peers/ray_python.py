"""Arguments: CORES JOB OUTPUT INPUT. Both jobs work on batches, and the count sums each batch before the shuffle."""

import sys
from collections import Counter

import pyarrow as pa
import pyarrow.csv

from clean_documents import cleaned
from ray_session import local_ray


def count_words(batch: pa.Table) -> pa.Table:
    counts = Counter(" ".join(batch["text"].to_pylist()).split())
    return pa.table({"word": list(counts), "count": list(counts.values())})


def clean(batch: pa.Table) -> pa.Table:
    texts = pa.array([cleaned(text) for text in batch["text"].to_pylist()], pa.string())
    return batch.drop_columns("text").append_column("text", texts).filter(texts.is_valid())


def as_plain_lines() -> dict[str, object]:
    return {"write_options": pyarrow.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")}


cores, job, output, source = sys.argv[1:]
with local_ray(int(cores)) as data:
    if job == "words":
        counts = data.read_text(source).map_batches(count_words, batch_format="pyarrow", batch_size=None)
        totals = counts.groupby("word", num_partitions=int(cores)).sum("count")
        totals.write_csv(output, arrow_csv_args_fn=as_plain_lines)
    else:
        documents = data.read_json(source, file_extensions=None)
        documents.map_batches(clean, batch_format="pyarrow", batch_size=1024).write_json(output, force_ascii=False)
