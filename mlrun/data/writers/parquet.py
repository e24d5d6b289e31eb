"""Writing Parquet: nominal columns as dictionaries, dates as timestamps, missing cells as nulls."""

from typing import Any, BinaryIO

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.cell_texts import as_datetimes
from mlrun.data.table import Table

_CELLS_IN_A_GROUP = 20_000_000


def write_parquet(table: Table, stream: BinaryIO) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    names = [attribute.name for attribute in table.attributes]

    def group(start: int, end: int) -> Any:
        cells = table.cells[start:end]
        columns = (cells.toarray(order="F") if table.is_sparse else cells).T
        return pa.table(list(map(_arrow_column, table.attributes, columns)), names=names)

    step = _CELLS_IN_A_GROUP // len(names) + 1
    with ParquetWriter(stream, group(0, 0).schema) as writer:
        for start in range(0, len(table), step):
            writer.write_table(group(start, start + step))


def _arrow_column(attribute: Attribute, cells: np.ndarray) -> Any:
    import pyarrow as pa

    missing = np.isnan(cells)
    if attribute.is_numeric:
        return pa.array(as_datetimes(cells) if attribute.type == "date" else cells, mask=missing)
    codes = pa.array(np.where(missing, 0, cells).astype(np.int32), mask=missing)
    if attribute.is_nominal:
        return pa.DictionaryArray.from_arrays(codes, pa.array(attribute.labels, pa.string()))
    return pa.array(attribute.labels, pa.large_string()).take(codes)
