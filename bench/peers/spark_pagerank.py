"""Arguments: CORES API ROUNDS OUTPUT INPUT, where API is rdds or dataframes.

The links are partitioned by page and cached, and the ranks keep that partitioning, so a round's join moves nothing.
"""

import sys
from collections.abc import Iterator
from operator import add

from pyspark.sql import SparkSession
from pyspark.sql import functions as f

from spark_session import local_session


def edge_of(line: str) -> tuple[int, int]:
    source, target = line.split("\t")
    return int(source), int(target)


def shares_of(page: tuple[list[int], float]) -> Iterator[tuple[int, float]]:
    targets, rank = page
    share = rank / len(targets)
    return ((target, share) for target in targets)


def with_rdds(spark: SparkSession, partitions: int, rounds: int, source: str, output: str) -> None:
    edges = spark.sparkContext.textFile(source, partitions).map(edge_of)
    links = edges.groupByKey(partitions).mapValues(list).cache()
    ranks = links.mapValues(lambda _: 1.0)
    for _ in range(rounds):
        shares = links.join(ranks, partitions).values().flatMap(shares_of)
        ranks = shares.reduceByKey(add, partitions).mapValues(lambda received: 0.15 + 0.85 * received)
    ranks.map(lambda pair: f"{pair[0]}\t{pair[1]}").saveAsTextFile(output)


def with_dataframes(spark: SparkSession, partitions: int, rounds: int, source: str, output: str) -> None:
    edges = spark.read.csv(source, sep="\t", schema="page int, target int")
    links = edges.repartition(partitions, "page").groupBy("page").agg(f.collect_list("target").alias("targets")).cache()
    # A cache is filled by the first action, and only then does the planner know how it is partitioned.
    links.count()
    ranks = links.select("page", f.lit(1.0).alias("rank"))
    for _ in range(rounds):
        # A hash join spares sorting both sides in each round.
        pages = links.join(ranks.hint("shuffle_hash"), "page")
        shared = pages.select("targets", (f.col("rank") / f.size("targets")).alias("share"))
        shares = shared.select(f.explode("targets").alias("page"), "share")
        ranks = shares.groupBy("page").agg((0.15 + 0.85 * f.sum("share")).alias("rank"))
    ranks.write.csv(output, sep="\t")


def main(cores: str, api: str, rounds: str, output: str, source: str) -> None:
    partitions = 2 * int(cores)
    run = {"rdds": with_rdds, "dataframes": with_dataframes}[api]
    with local_session(int(cores), partitions, output) as spark:
        # The partitions are chosen by hand. Adaptive execution would plan the whole chain again after each round.
        spark.conf.set("spark.sql.adaptive.enabled", "false")
        run(spark, partitions, int(rounds), source, output)


if __name__ == "__main__":
    main(*sys.argv[1:])
