from collections.abc import Iterator
from contextlib import contextmanager

from pyspark.sql import SparkSession


@contextmanager
def local_session(cores: int, partitions: int, output: str) -> Iterator[SparkSession]:
    spark = (
        SparkSession.builder.master(f"local[{cores}]")
        .config("spark.driver.memory", "3g")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.sql.shuffle.partitions", partitions)
        .config("spark.local.dir", f"{output}.scratch")
        .getOrCreate()
    )
    yield spark
    # The JVM ends when its input does. Waiting for it lets its CPU time be counted.
    jvm = spark.sparkContext._gateway.proc
    spark.stop()
    jvm.stdin.close()
    jvm.wait()
