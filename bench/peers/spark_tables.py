"""Arguments: CORES JOB FORMAT OUTPUT INPUT. Spark is given each schema, so that it reads no file twice."""

import sys

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as f

from spark_session import local_session


def read(spark: SparkSession, format_name: str, source: str) -> DataFrame:
    if format_name == "parquet":
        return spark.read.parquet(source)
    if format_name == "csv":
        return spark.read.csv(source, header=True, escape='"')
    visits = spark.read.json(source, schema="user struct<name: string>, response struct<bytes: long>")
    return visits.select(f.col("user.name").alias("user"), "response.bytes")


cores, job, format_name, output, source = sys.argv[1:]
with local_session(int(cores), 4 * int(cores), output) as spark:
    table = read(spark, format_name, source)
    size = f.col("bytes").cast("long")
    if job == "convert":
        table.write.parquet(output)
    elif job == "order":
        table.repartition("user").sortWithinPartitions("user", "seen").write.parquet(output)
    else:
        totals = [f.sum(size)] if job == "sum" else [f.count("*"), f.sum(size), f.max(size)]
        table.groupBy("user").agg(*totals).write.csv(output, sep="\t")
