"""Reading Parquet."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from mlrun.data.attribute import Attribute
from mlrun.data.dataset import Dataset
from mlrun.data.frames import from_frames
from mlrun.data.read_options import ReadOptions
from mlrun.support.errors import MlrunError
from mlrun.support.extras import require_extra
from mlrun.support.memory import require_memory

CELLS_IN_A_CHUNK = 2_000_000
_COPIES = 3
"""Arrow's, pandas' and the table's."""


def read_parquet(
    path: Path, options: ReadOptions, like: Sequence[Attribute] | None = None
) -> Dataset:
    (dataset,) = from_frames(_frames(path, in_chunks=False), path.stem, str(path), options, like)
    return dataset


def read_parquet_chunks(
    path: Path, options: ReadOptions, like: Sequence[Attribute] | None = None
) -> Iterator[Dataset]:
    return from_frames(_frames(path, in_chunks=True), path.stem, str(path), options, like)


def _frames(path: Path, in_chunks: bool) -> Iterator[Any]:
    require_extra("tables", "pyarrow", "reading Parquet")
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(path) as file:
            rows, columns = file.metadata.num_rows, file.metadata.num_columns
            if in_chunks and rows:
                parts = file.iter_batches(CELLS_IN_A_CHUNK // max(columns, 1) + 1)
            else:
                require_memory(8 * _COPIES * rows * columns, f"reading {rows:,} rows of Parquet")
                parts = [file.read()]
            for part in parts:
                yield _as_frame(part)
    except MemoryError:
        raise  # Arrow's is an ArrowException too
    except (ArrowException, OSError, ValueError) as error:
        reason = str(error).partition("\n")[0].rstrip(".")
        raise MlrunError(f"this cannot be read as Parquet: {reason}.") from None


def _as_frame(part: Any) -> Any:
    import pandas as pd
    import pyarrow as pa

    # Whole numbers with gaps would otherwise become floats, and long ids lose digits.
    exact = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
    return part.to_pandas(types_mapper=exact.get, date_as_object=False, split_blocks=True)
