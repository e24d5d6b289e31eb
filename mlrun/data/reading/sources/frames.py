"""pandas DataFrames as batches."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from mlrun.data.attribute import Attribute
from mlrun.data.reading.sources.batch import Batch, RawColumn, TypedColumn, map_columns
from mlrun.data.reading.sources.cells import LONGEST_EXACT, Cells
from mlrun.data.reading.sources.stored_text import NESTED, stored_text
from mlrun.data.timestamps import ISO_PATTERN
from mlrun.support.errors import MlrunError


def frame_batches(frames: Iterable[object]) -> Iterator[Batch]:
    """From the chunks of one table. An index with a name, or of dates, is a column."""
    done = 0
    for frame in frames:
        if not isinstance(frame, pd.DataFrame):
            raise MlrunError(
                f"data must be a path, a Dataset or a pandas DataFrame, not {type(frame).__name__}."
            )
        is_dated = isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex)
        if any(name not in frame if name is not None else is_dated for name in frame.index.names):
            frame = frame.reset_index(allow_duplicates=True)
        if not frame.shape[1]:
            raise MlrunError("there are no columns.")
        series = (column for _, column in frame.items())
        columns = map_columns(_raw_column, series, len(frame))
        lines = np.arange(done + 1, done + 1 + len(frame))
        yield Batch(lines, columns, titles=list(map(_title, frame.columns)))
        done += len(frame)


def _title(title: object) -> str:
    return " ".join(map(stored_text, title)) if isinstance(title, tuple) else stored_text(title)


def _raw_column(column: pd.Series) -> RawColumn:
    kind = column.dtype.kind
    if isinstance(column.dtype, pd.CategoricalDtype):
        labels = _texts(column.cat.categories)
        return Cells.of([*labels, ""], tuple(labels)).take(column.cat.codes.to_numpy())
    if kind == "M":
        naive = pd.to_datetime(column, utc=True).dt.tz_localize(None).to_numpy("datetime64[us]")
        milliseconds = (naive - np.datetime64(0, "us")) / np.timedelta64(1, "ms")
        return TypedColumn(Attribute("", "date", date_format=ISO_PATTERN), milliseconds)
    if kind == "m":
        return TypedColumn(Attribute(""), _floats(column.dt.total_seconds()), "seconds")
    if kind in "fiu":
        values = _floats(column)
        if kind == "f" or not (np.abs(values) >= 10**LONGEST_EXACT).any():
            return TypedColumn(Attribute(""), values)
    try:
        codes, distinct = pd.factorize(column)
    except (TypeError, NotImplementedError):
        return Cells.of([NESTED]).take(np.zeros(len(column), np.intp))
    return Cells.of([*_texts(distinct), ""]).take(codes)


def _texts(index: pd.Index) -> list[str]:
    values = _floats(index) if index.dtype.kind == "f" else index
    return list(map(stored_text, values.tolist()))


def _floats(column: Any) -> np.ndarray:
    """A short float is taken as the decimal that it prints as, so that 0.3 stays 0.3."""
    size = getattr(column.dtype, "itemsize", 8) if column.dtype.kind == "f" else 8
    values = column.to_numpy(f"f{size}", na_value=np.nan)
    if size == 4:
        import pyarrow as pa

        return pa.array(values).cast(pa.string()).cast(pa.float64()).to_numpy()
    return values.astype(str).astype(float) if size < 4 else values.astype(float, copy=False)
