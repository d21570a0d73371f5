import pytest

from nutgraf import InputError
from nutgraf.spark.runtime.filesystem import HadoopPath, _convert_status

DATA_PATHS = ["_b.jsonl", "a b%20é.jsonl", "day=1/deep/c.jsonl"]
OTHER_PATHS = [".hidden", "_SUCCESS", "_committed_123", "_temporary/0/part-0", "day=1/.git/HEAD"]


@pytest.mark.parametrize("is_local", [True, False])
def test_python_and_hadoop_listings_agree(spark, tmp_path, is_local):
    for path in DATA_PATHS + OTHER_PATHS:
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text("abc")
    directory = HadoopPath(spark, tmp_path)
    directory.is_local = is_local
    assert sorted(directory.list_descendants()) == sorted(DATA_PATHS + OTHER_PATHS)
    assert sorted(file[:3] for file in directory.iterate_files()) == [
        (f"file:{tmp_path}/{path}", 3, (tmp_path / path).stat().st_mtime_ns // 10**6) for path in DATA_PATHS
    ]


def test_version_of_hdfs_file_is_its_inode_id(spark):
    builder = getattr(spark._jvm.org.apache.hadoop.hdfs.protocol, "HdfsFileStatus$Builder")()
    status = builder.length(3).mtime(5).fileId(16386).build()
    assert _convert_status("hdfs:/a", status) == ("hdfs:/a", 3, 5, "16386")


def test_missing_s3_connector_error_names_package(spark):
    # No connector exists for this scheme, so no connection is attempted.
    with pytest.raises(InputError, match=r"s3a://.*--packages org\.apache\.hadoop:hadoop-aws:3\.\d"):
        HadoopPath(spark, "s3://bucket")
