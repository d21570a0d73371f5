"""An output table to which any task adds Arrow tables, beside its other results."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame

from nutgraf.schema.tables import FORMAT_VERSION
from nutgraf.spark.runtime.batch_shuffle import deserialize_rows, serialize_table
from nutgraf.spark.storage.output_directory import OutputDirectory


class TaskWrittenTable:
    """The table `name` of `output`, with the DDL `schema`. `plain_column` has too many values for a dictionary.

    On a mounted disk, tasks write Parquet themselves, since Spark's row-by-row writer is several times slower. For any
    other format or file system, the rows travel as serialized batches and `write_remaining_rows` writes them.
    """

    def __init__(self, output: OutputDirectory, name: str, schema: str, plain_column: str) -> None:
        staged_path = output.get_staged_path(name)
        self._name, self._schema, self._plain_column = name, schema, plain_column
        self._directory = Path(str(staged_path)) if output.table_format == "parquet" and staged_path.is_local else None

    @contextmanager
    def open_part(self, part_index: int) -> Iterator[Callable[[pa.Table], list[pa.RecordBatch]]]:
        """Yield a function that adds a table's rows and returns any serialized batches that the task must emit.

        The file appears atomically, under a name fixed by `part_index`, so a retried task adds no row twice.
        """
        directory = self._directory
        if directory is None:
            yield lambda table: [serialize_table(self._name, table, part_index)]
            return
        temporary_path = directory / f".{uuid4().hex}"
        writer = None

        def add_rows(table: pa.Table) -> list[pa.RecordBatch]:
            nonlocal writer
            writer = writer or self._open_writer(temporary_path, table.schema)
            writer.write_table(table)
            return []

        try:
            yield add_rows
            if writer:
                writer.close()
                temporary_path.replace(directory / f"part-{part_index:05}.snappy.parquet")
        finally:
            temporary_path.unlink(missing_ok=True)

    def write_remaining_rows(self, output: OutputDirectory, serialized: DataFrame) -> None:
        """Write to `output` the rows that tasks emitted into `serialized` instead of writing them."""
        if self._directory is None:
            output.write_table(self._name, deserialize_rows(serialized, self._name, self._schema))

    def _open_writer(self, path: Path, schema: pa.Schema) -> pq.ParquetWriter:
        path.parent.mkdir(exist_ok=True)
        encoded = [name for name in schema.names if name != self._plain_column]
        writer = pq.ParquetWriter(path, schema, use_dictionary=encoded, write_statistics=encoded, store_schema=False)
        writer.add_key_value_metadata({"nutgraf_format": str(FORMAT_VERSION)})
        return writer
