"""What each column of a table holds, and which rows repeat. Every row counts once."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.checks.identifiers import FEWEST_ROWS, evident_identifiers
from mlrun.data.dataset import Dataset
from mlrun.data.reading.plan import Plan
from mlrun.data.row_hashes import table_hashes, with_picture_contents
from mlrun.data.table import Table
from mlrun.support.errors import MlrunError
from mlrun.support.threads import thread_map

HISTOGRAM_BINS = 10
STATISTICS = ("min", "q1", "median", "q3", "max", "mean", "std")

_QUANTILES = np.array([0, 0.25, 0.5, 0.75, 1])
_FEWEST_ROWS_FOR_THREADS = 50_000
_ROWS_HASHED_AT_ONCE = 32_768
_LONGEST_IDENTIFIER = 64


@dataclass(frozen=True, eq=False)
class ColumnSummary:
    attribute: Attribute
    known: int
    missing: int
    distinct: int
    unique: int
    """How many values occur in one row only."""
    counts: np.ndarray
    """The rows with each label or text, or in each bin of equal width from `min` to `max`."""
    statistics: dict[str, float] = field(default_factory=dict)
    """Of numbers and dates."""


def summarise_columns(table: Table) -> list[ColumnSummary]:
    def summarise(column: int) -> ColumnSummary:
        cells, zeros = _stored_cells(table, column)
        return _summary(table.attributes[column], cells, zeros)

    spread = thread_map if len(table) >= _FEWEST_ROWS_FOR_THREADS else map
    return list(spread(summarise, range(len(table.attributes))))


def id_like_columns(dataset: Dataset, summaries: Sequence[ColumnSummary]) -> set[str]:
    """The columns that a CSV's reader would take as identifiers, whatever the format."""
    rows = len(dataset)
    # The first two always go in, since a lone candidate is taken for the only predictor.
    varied = [at for at, each in enumerate(summaries) if at < 2 or 2 * each.distinct > rows]
    found = evident_identifiers(replace(dataset, plan=Plan()), varied)
    return {
        each.attribute.name
        for at, each in enumerate(summaries)
        if at in found or (each.distinct == rows >= FEWEST_ROWS and _is_short_text(each.attribute))
    }


def _is_short_text(attribute: Attribute) -> bool:
    return attribute.type == "string" and max(map(len, attribute.labels)) <= _LONGEST_IDENTIFIER


def duplicate_rows(table: Table, columns: Sequence[int]) -> int:
    """How many rows equal an earlier one in these columns. Rows are compared by a 64-bit hash,
    which miscounts about one table of a million rows in 40 million."""
    with suppress(MlrunError):  # a picture that is not there stops only what looks at it
        table = with_picture_contents(table)
    # A few rows at a time stay in the cache, and can go to threads.
    step = max(_ROWS_HASHED_AT_ONCE, len(table) * table.is_sparse)
    starts = range(0, max(len(table), 1), step)
    parts = (Table(table.attributes, table.cells[start : start + step]) for start in starts)
    hashes = np.concatenate(list(thread_map(partial(table_hashes, columns=columns), parts)))
    hashes.sort()
    return int(np.count_nonzero(hashes[1:] == hashes[:-1]))


def _stored_cells(table: Table, column: int) -> tuple[np.ndarray, int]:
    """A column's cells, apart from the zeros that a sparse table omits, and the number of those."""
    if not table.is_sparse:
        return table.column(column), 0
    by_column = table.by_column
    cells = by_column.data[by_column.indptr[column] : by_column.indptr[column + 1]]
    return cells, len(table) - len(cells)


def _summary(attribute: Attribute, cells: np.ndarray, zeros: int) -> ColumnSummary:
    is_missing = np.isnan(cells)
    known = cells[~is_missing] if is_missing.any() else cells
    missing = len(cells) - len(known)
    values, counts = np.unique(np.append(known, 0.0) if zeros else known, return_counts=True)
    if zeros:
        counts[values == 0] += zeros - 1
    rows = len(known) + zeros
    statistics = {}
    if not attribute.is_numeric:
        bins, bin_count = values, len(attribute.labels)
    elif rows:
        statistics = _statistics(values, counts)
        bins, bin_count = _bins(values), HISTOGRAM_BINS
    else:
        bins, bin_count = values, 0
    return ColumnSummary(
        attribute,
        known=rows,
        missing=missing,
        distinct=len(values),
        unique=int(np.count_nonzero(counts == 1)),
        counts=np.bincount(bins.astype(np.intp), counts, bin_count).astype(np.int64),
        statistics=statistics,
    )


def _statistics(values: np.ndarray, counts: np.ndarray) -> dict[str, float]:
    ends = np.cumsum(counts)
    rows = int(ends[-1])
    places = _QUANTILES * (rows - 1)
    below, above = values[np.searchsorted(ends, [np.floor(places), np.ceil(places)], "right")]
    share = places % 1
    quantiles = np.clip(below * (1 - share) + above * share, below, above)
    # Scaling by a power of two is exact, and keeps the squares of huge values finite.
    scale = 2.0 ** (int(np.frexp(max(-values[0], values[-1]))[1]) - 1)
    scaled = values / scale
    mean = float(scaled[0] + (scaled - scaled[0]) @ counts / rows)
    variance = float((scaled - mean) ** 2 @ counts) / (rows - 1) if rows > 1 else np.nan
    figures = [*quantiles.tolist(), mean * scale, variance**0.5 * scale]
    return dict(zip(STATISTICS, figures, strict=True))


def _bins(values: np.ndarray) -> np.ndarray:
    shares = np.arange(1, HISTOGRAM_BINS) / HISTOGRAM_BINS
    half_range = values[-1] / 2 - values[0] / 2
    # A value that misses an edge only by rounding, as 0.3 may, belongs above it.
    edges = 2 * (values[0] / 2 + half_range * (shares - 1e-12))
    return np.searchsorted(edges, values, "left")
