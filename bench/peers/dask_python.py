"""Arguments: CORES JOB OUTPUT INPUT. A bag's default scheduler is a pool of processes, which opens no port."""

import sys

import dask
import dask.bag

from json_lines import cleaned_line

if __name__ == "__main__":
    cores, job, output, source = sys.argv[1:]
    # The pool would otherwise hand out six partitions at a time, and leave cores idle.
    dask.config.set(num_workers=int(cores), chunksize=1)
    lines = dask.bag.read_text(f"{source}/*")
    if job == "words":
        result = lines.map(str.split).flatten().frequencies().starmap("{}\t{}".format)
    else:
        result = lines.map(cleaned_line).filter(bool)
    result.to_textfiles(f"{output}/part-*", last_endline=True)
