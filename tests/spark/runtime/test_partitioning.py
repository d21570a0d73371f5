from pyspark.sql import functions as F

from nutgraf.schema.rejections import RejectionReason
from nutgraf.spark.runtime import partitioning


def test_map_clusters_passes_each_whole_cluster_once_across_tasks(spark):
    def describe_cluster(cluster_id, rows):
        from pyspark import TaskContext

        task = {"number": TaskContext.get().partitionId()}
        yield {"cluster_id": cluster_id, "ids": sorted(row.id for row in rows), "task": task}

    rows = spark.range(3000).withColumn("cluster_id", (F.col("id") % 20).cast("string"))
    schema = "cluster_id string, ids array<long>, task struct<number int, nothing string>"
    actual = partitioning.map_clusters(rows, describe_cluster, schema).collect()
    assert sorted((int(row.cluster_id), row.ids) for row in actual) == [
        (c, list(range(c, 3000, 20))) for c in range(20)
    ]
    assert len({row.task.number for row in actual}) >= 2


def test_reject_oversized_clusters_clears_text_only_past_limits(spark, monkeypatch):
    monkeypatch.setattr(partitioning, "MAX_CLUSTER_ARTICLES", 2)
    monkeypatch.setattr(partitioning, "MAX_CLUSTER_BYTES", 8)
    rows = [("many", "a", None)] * 3 + [("long", "ééééé", None), ("full", "abcd", None), ("full", "abcd", None)]
    rows += [("full", "not counted", "bad"), ("many", None, "bad")]
    actual = partitioning.reject_oversized_clusters(
        spark.createDataFrame(rows, "cluster_id string, text string, reason string")
    )
    rejected_rows = [("many", None, RejectionReason.CLUSTER_TOO_LARGE.value)] * 3 + [
        ("long", None, RejectionReason.CLUSTER_TOO_LARGE.value)
    ]
    assert sorted(map(tuple, actual.collect()), key=str) == sorted(rejected_rows + rows[4:], key=str)


def test_partition_count_grows_with_core_count_and_input_size(spark):
    core_count = spark.sparkContext.defaultParallelism
    assert (
        partitioning.choose_partition_count(spark.range(1))
        == partitioning.choose_partition_count(spark.createDataFrame([(1,)]))
        == 2 * core_count
    )
    assert (
        partitioning.choose_partition_count(spark.range(10 * core_count * partitioning.TASK_BYTES // 8))
        == 10 * core_count
    )
    assert partitioning.choose_partition_count(spark.range(10**15)) == partitioning.MAX_TASKS


def test_parse_relation_bytes_matches_file_sizes(spark, tmp_path, capsys):
    (tmp_path / "a.txt").write_text("x" * 3072)
    lines = spark.read.text(str(tmp_path))
    lines.crossJoin(lines).explain(mode="cost")
    assert (
        partitioning.parse_relation_bytes(capsys.readouterr().out)
        == partitioning.estimate_input_bytes(lines.crossJoin(lines))
        == 6144
    )
    assert partitioning.parse_relation_bytes("Range (0, 1), Statistics(sizeInBytes=8.0 B)") > 10**18


def test_partition_count_is_not_limited_by_registered_cores_under_dynamic_allocation(spark, monkeypatch):
    properties = {"spark.dynamicAllocation.enabled": "true", "spark.sql.shuffle.partitions": "200"}
    large_frame, small_frame = spark.range(128 * 2**20 // 8), spark.range(1)
    monkeypatch.setattr(type(spark.conf), "get", lambda _, key, default=None: properties.get(key, default))
    assert partitioning.choose_partition_count(large_frame) == 200
    assert partitioning.choose_partition_count(small_frame) == 2 * spark.sparkContext.defaultParallelism
