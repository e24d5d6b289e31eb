"""From pandas DataFrames to data sets, and back."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mlrun.data.attribute import Attribute
from mlrun.data.dataset import Dataset
from mlrun.data.moments import ISO_PATTERN
from mlrun.data.read_options import ReadOptions
from mlrun.data.table import Table
from mlrun.data.tabular.column_types import ColumnTypes
from mlrun.data.tabular.grid import Grid
from mlrun.data.tabular.layout import column_names
from mlrun.data.tabular.spelling import cell_text
from mlrun.data.texts import Numbering
from mlrun.data.writers.cells import as_datetimes
from mlrun.support.errors import MlrunError, located

_ORIGIN = "DataFrame"
_LARGEST_EXACT_WHOLE = 2**53


def from_frame(
    frame: object, options: ReadOptions, like: Sequence[Attribute] | None = None
) -> Dataset:
    if not isinstance(frame, pd.DataFrame):
        raise MlrunError(
            f"data must be a path, a Dataset or a pandas DataFrame, not {type(frame).__name__}."
        )
    (dataset,) = from_frames([frame], _ORIGIN, _ORIGIN, options, like)
    return dataset


def from_frames(
    frames: Iterable[pd.DataFrame],
    name: str,
    origin: str,
    options: ReadOptions,
    like: Sequence[Attribute] | None,
) -> Iterator[Dataset]:
    """The chunks of one table. Columns of text are typed as in a CSV; a named index is a column."""
    types, done = None, 0
    with located(origin):
        for frame in frames:
            if any(level is not None and level not in frame for level in frame.index.names):
                frame = frame.reset_index(allow_duplicates=True)
            if not frame.shape[1]:
                raise MlrunError("there are no columns.")
            notes: list[str] = []
            names = column_names(list(map(_title, frame.columns)), notes)
            types = types or ColumnTypes(names, options, like)
            grid = Grid(names, f"{origin}, row ")
            rows = grid.extend(range(done + 1, done + 1 + len(frame)))
            for position, (_, column) in enumerate(frame.items()):
                _put(grid, rows, position, column)
            yield types.dataset(grid, name, origin, [] if done else notes)
            done += len(frame)


def to_frame(table: Table) -> pd.DataFrame:
    values = table.values
    columns = {at: _as_pandas(each, values[:, at]) for at, each in enumerate(table.attributes)}
    frame = pd.DataFrame(columns, index=pd.RangeIndex(len(table)))
    return frame.set_axis([attribute.name for attribute in table.attributes], axis="columns")


def _as_pandas(attribute: Attribute, values: np.ndarray) -> Any:
    if attribute.is_numeric:
        return as_datetimes(values) if attribute.type == "date" else values
    codes = np.nan_to_num(values, nan=-1).astype(np.intp)
    if attribute.is_nominal:
        return pd.Categorical.from_codes(codes, categories=list(attribute.labels))
    return np.array([*attribute.labels, None], object)[codes]


def _title(title: object) -> str:
    return " ".join(map(cell_text, title)) if isinstance(title, tuple) else cell_text(title)


def _put(grid: Grid, rows: slice, position: int, column: pd.Series) -> None:
    name, kind = grid.names[position], column.dtype.kind
    if isinstance(column.dtype, pd.CategoricalDtype):
        labels = Numbering()
        codes = labels.codes(map(cell_text, column.cat.categories.tolist()))
        values = np.append(codes, np.nan)[column.cat.codes]
        grid.put_typed(position, Attribute(name, "nominal", labels.texts), values)
    elif kind == "M":
        moments = pd.to_datetime(column, utc=True).dt.tz_localize(None).to_numpy("datetime64[us]")
        values = (moments - np.datetime64(0, "us")) / np.timedelta64(1, "ms")
        grid.put_typed(position, Attribute(name, "date", date_format=ISO_PATTERN), values)
    elif kind == "m":
        grid.put_typed(position, Attribute(name), _floats(column.dt.total_seconds()))
    elif kind == "f" or (kind in "iu" and not _is_too_long(column)):
        grid.put_typed(position, Attribute(name), _floats(column))
    else:
        grid.put_texts(rows, position, *_coded_texts(name, column))


def _floats(column: pd.Series) -> np.ndarray:
    return column.to_numpy(np.float64, na_value=np.nan)


def _is_too_long(column: pd.Series) -> bool:
    return bool((np.abs(_floats(column)) >= _LARGEST_EXACT_WHOLE).any())


def _coded_texts(name: str, column: pd.Series) -> tuple[np.ndarray, list[str]]:
    try:
        codes, values = pd.factorize(column)
    except (TypeError, NotImplementedError):
        raise MlrunError(
            f"the column '{name}' holds lists or other nested values.",
            "Spread it over plain columns, or drop it.",
        ) from None
    return codes, list(map(cell_text, values.tolist()))
