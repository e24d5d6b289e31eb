"""A Parquet file, or a folder of them, as DataFrames."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow import dataset

from mlrun.support.errors import MlrunError
from mlrun.support.memory import require_memory

CELLS_IN_A_CHUNK = 2_000_000
_COPIES = 3
"""Arrow's, pandas' and the table's."""


def parquet_frames(path: Path, is_streamed: bool) -> Iterator[pd.DataFrame]:
    # Until Arrow has met one of pandas' periods, it reads those in a file as whole numbers.
    pa.array(pd.PeriodIndex([], freq="M").array)
    format = dataset.ParquetFileFormat(
        # In nanoseconds, the years after 2262 would wrap round.
        read_options=dataset.ParquetReadOptions(coerce_int96_timestamp_unit="us"),
        default_fragment_scan_options=dataset.ParquetFragmentScanOptions(
            page_checksum_verification=True
        ),
    )
    try:
        files = _with_all_columns(_partitioned(path, format))
        rows, columns = files.count_rows(), max(len(files.schema), 1)
        if is_streamed and rows:
            size = CELLS_IN_A_CHUNK // columns + 1
            parts = files.to_batches(batch_size=size, batch_readahead=0, fragment_readahead=0)
        else:
            require_memory(8 * _COPIES * rows * columns, f"reading {rows:,} rows of Parquet")
            parts = [files.to_table()]
        # Whole numbers with gaps would otherwise become floats, and long ids lose digits.
        exact = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
        for part in parts:
            yield part.to_pandas(types_mapper=exact.get, date_as_object=False, split_blocks=True)
    except MemoryError:
        raise  # Arrow's is an ArrowException too
    except (pa.ArrowException, OSError, ValueError) as error:
        place, _, reason = str(error).partition("\n")[0].rpartition("': ")
        file = place.rpartition("'")[2] if path.is_dir() else ""
        message = f"this cannot be read as Parquet: {reason.rstrip('.')}."
        raise MlrunError(message, where=file) from None


def _partitioned(path: Path, format: Any) -> Any:
    """Folders such as zip=01234 give a column. Arrow would make that one a number."""
    files = dataset.dataset(path, format=format, partitioning="hive")
    if padded := set(re.findall(r"([^/=]+)=0\d+/", "/".join(files.files))) if path.is_dir() else ():
        keys = files.partitioning.schema
        fields = (key.with_type(pa.string()) if key.name in padded else key for key in keys)
        as_text = dataset.partitioning(pa.schema(fields), flavor="hive")
        return dataset.dataset(path, format=format, partitioning=as_text)
    return files


def _with_all_columns(files: Any) -> Any:
    """Arrow would take the first file's columns. Those of the folders' names come first, so that
    the last column is still the class."""
    stored = [fragment.physical_schema for fragment in files.get_fragments()]
    whole = pa.unify_schemas([*stored, files.schema], promote_options="permissive")
    own = {name for schema in stored for name in schema.names}
    fields = sorted(whole, key=lambda field: field.name in own)
    return dataset.FileSystemDataset(
        list(files.get_fragments()), pa.schema(fields, whole.metadata), files.format
    )
