"""Arguments: CORES JOB OUTPUT INPUT. With DataFrames, no record passes through Python."""

import sys

from pyspark.sql import functions as f

from spark_session import local_session

cores, job, output, source = sys.argv[1:]
with local_session(int(cores), 4 * int(cores), output) as spark:
    lines = spark.read.text(source)
    if job == "sort":
        result = lines.orderBy("value")
    else:
        counts = lines.select(f.explode(f.split("value", " ")).alias("word")).groupBy("word").count()
        result = counts.select(f.concat_ws("\t", "word", "count"))
    result.write.text(output)
