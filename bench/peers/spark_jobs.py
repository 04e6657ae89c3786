"""Arguments: CORES JOB OUTPUT INPUT. With DataFrames, no record passes through Python."""
import sys

from pyspark.sql import SparkSession
from pyspark.sql import functions as f

cores, job, output, source = sys.argv[1:]
spark = (
    SparkSession.builder.master(f"local[{cores}]")
    .config("spark.driver.memory", "3g")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.ui.enabled", "false")
    .config("spark.sql.shuffle.partitions", 4 * int(cores))
    .config("spark.local.dir", f"{output}.scratch")
    .getOrCreate()
)
lines = spark.read.text(source)
if job == "sort":
    result = lines.orderBy("value")
else:
    counts = lines.select(f.explode(f.split("value", " ")).alias("word")).groupBy("word").count()
    result = counts.select(f.concat_ws("\t", "word", "count"))
result.write.text(output)

# The JVM ends when its input does. Waiting for it lets its CPU time be counted.
jvm = spark.sparkContext._gateway.proc
spark.stop()
jvm.stdin.close()
jvm.wait()
