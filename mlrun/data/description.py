"""What each column of a table holds, and which rows repeat. Every row counts once."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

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
_CELLS_AT_ONCE = 100_000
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
    """Columns are taken in blocks, so that neither a long nor a wide table is slow."""
    width = len(table.attributes)
    step = max(1, width if table.is_sparse else _CELLS_AT_ONCE // max(len(table), 1))
    blocks = (table.select(range(at, min(at + step, width))) for at in range(0, width, step))
    return [summary for block in thread_map(_summaries, blocks) for summary in block]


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
    hashes = np.sort(table_hashes(table, columns))
    return int(np.count_nonzero(hashes[1:] == hashes[:-1]))


class _Tally(NamedTuple):
    """The different known values of each column, rising, one column after another."""

    values: np.ndarray
    counts: np.ndarray
    """How many rows have each."""
    starts: np.ndarray
    """Column j has those at `starts[j]:starts[j + 1]`."""

    @staticmethod
    def of(table: Table) -> "_Tally":
        rows, width = table.cells.shape
        if table.is_sparse:
            # One more cell in each column stands for all its omitted zeros.
            stored = table.cells
            columns = np.append(stored.indices, np.arange(width))
            omitted = rows - np.bincount(stored.indices, minlength=width)
            cells = np.append(stored.data, np.zeros(width))
            order = np.lexsort((cells, columns))
            cells, starts = cells[order], columns[order].searchsorted(np.arange(width + 1))
            rows_before = np.append(np.ones(stored.nnz, np.int64), omitted)[order].cumsum()
        else:
            cells, starts = np.sort(table.cells.T).ravel(), rows * np.arange(width + 1)
        is_edge = np.ones(len(cells) + 1, bool)
        is_edge[1:-1] = cells[1:] != cells[:-1]
        is_edge[starts] = True
        edges = np.flatnonzero(is_edge)
        counts = np.diff(np.append(0, rows_before)[edges] if table.is_sparse else edges)
        is_kept = (counts > 0) & ~np.isnan(cells[edges[:-1]])
        firsts = edges[:-1][is_kept]
        return _Tally(cells[firsts], counts[is_kept], firsts.searchsorted(starts))

    def sums(self, terms: np.ndarray) -> np.ndarray:
        """Each column's total of a term for each value."""
        sums, is_filled = np.zeros(len(self.starts) - 1, terms.dtype), np.diff(self.starts) > 0
        sums[is_filled] = np.add.reduceat(terms, self.starts[:-1][is_filled])
        return sums

    def repeated(self, figures: np.ndarray) -> np.ndarray:
        """From a figure for each column to one for each value."""
        return figures.repeat(np.diff(self.starts))


def _summaries(table: Table) -> list[ColumnSummary]:
    tally = _Tally.of(table)
    known, unique = tally.sums(tally.counts), tally.sums((tally.counts == 1).astype(np.int64))
    statistics = _statistics(tally, known)
    histograms = _histograms(tally, lows=statistics[:, 0], highs=statistics[:, 4])
    summaries = []
    for at, (start, end) in enumerate(pairwise(tally.starts.tolist())):
        attribute, rows = table.attributes[at], int(known[at])
        if attribute.is_numeric and rows:
            counts = histograms[at]
            figures = dict(zip(STATISTICS, statistics[at].tolist(), strict=True))
        else:
            counts, figures = np.zeros(len(attribute.labels), np.int64), {}
            counts[tally.values[start:end].astype(np.intp)] = tally.counts[start:end]
        missing, distinct = len(table) - rows, end - start
        summaries.append(
            ColumnSummary(attribute, rows, missing, distinct, int(unique[at]), counts, figures)
        )
    return summaries


@np.errstate(all="ignore")  # a column of fewer than two values gives NaN
def _statistics(tally: _Tally, rows: np.ndarray) -> np.ndarray:
    """A row of STATISTICS for each column."""
    places = _QUANTILES[:, None] * (rows - 1)
    neighbours = rows.cumsum() - rows + np.array([np.floor(places), np.ceil(places)], np.int64)
    found = tally.counts.cumsum().searchsorted(neighbours, "right")
    below, above = np.append(tally.values, np.nan)[found]
    share = places % 1
    quantiles = np.clip(below * (1 - share) + above * share, below, above)
    # Scaling by a power of two is exact, and keeps the squares of huge values finite.
    scales = 2.0 ** (np.frexp(np.maximum(-quantiles[0], quantiles[-1]))[1] - 1)
    scaled, lows = tally.values / tally.repeated(scales), quantiles[0] / scales
    means = lows + tally.sums((scaled - tally.repeated(lows)) * tally.counts) / rows
    variances = tally.sums((scaled - tally.repeated(means)) ** 2 * tally.counts) / (rows - 1)
    return np.column_stack([*quantiles, means * scales, np.sqrt(variances) * scales])


def _histograms(tally: _Tally, lows: np.ndarray, highs: np.ndarray) -> np.ndarray:
    # Halves keep the difference of two huge values finite.
    half_ranges = np.where(highs / 2 > lows / 2, highs / 2 - lows / 2, 1)
    shares = (tally.values / 2 - tally.repeated(lows / 2)) / tally.repeated(half_ranges)
    # A value that misses an edge only by rounding, as 0.3 may, belongs above it.
    bins = np.minimum((shares + 1e-12) * HISTOGRAM_BINS, HISTOGRAM_BINS - 1).astype(np.intp)
    bins += tally.repeated(HISTOGRAM_BINS * np.arange(len(lows)))
    counts = np.bincount(bins, tally.counts, HISTOGRAM_BINS * len(lows))
    return counts.astype(np.int64).reshape(-1, HISTOGRAM_BINS)
