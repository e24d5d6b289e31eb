"""Turning numbers into intervals."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.encoding import ColumnStatistics
from mlrun.data.retyping import distinct
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.bins_kernel import equal_frequency_cuts, find_bins
from mlrun.filters.cells import map_cells
from mlrun.filters.column_filter import NUMERIC, RangeFilter
from mlrun.filters.filter import Transform, filters, fitted, require_class
from mlrun.filters.sorted_cells import column_scanner
from mlrun.spec.options import option
from mlrun.support.stored import stored
from mlrun.support.text import aligned, decimals

_USUAL_BINS = 10


@stored("intervals")
@dataclass(frozen=True, eq=False)
class Intervals(Transform):
    columns: np.ndarray
    attributes: tuple[Attribute, ...]
    cuts: np.ndarray
    """All the columns' cuts, each column's rising and one fewer than its labels."""

    def __post_init__(self) -> None:
        counts = [len(attribute.labels) - 1 for attribute in self.attributes]
        if len(counts) != len(self.columns) or min(counts, default=0) < 0:
            raise ValueError("a column has no intervals")
        if self.cuts.shape != (sum(counts),):
            raise ValueError("the cuts do not match the intervals")

    def apply(self, features: Table) -> Table:
        starts = np.cumsum([0, *(len(each.labels) - 1 for each in self.attributes)], dtype=np.int64)
        bins_of = partial(find_bins, cuts=self.cuts, starts=starts)
        return map_cells(features, self.columns, bins_of, self.attributes)

    def describe(self) -> str:
        rows = [(f"  {each.name}", " ".join(each.labels)) for each in self.attributes]
        return f"Intervals:\n{aligned(rows, '<')}" if rows else "Nothing to discretise."


@filters.register("discretise")
@dataclass(frozen=True, kw_only=True)
class Discretise(RangeFilter):
    """Turn numbers into intervals: of equal width, of equal frequency, or chosen by the class."""

    method: Literal["width", "frequency", "fayyad-irani"] | None = option(
        None, "By default fayyad-irani, or width if bins are given or there are no class labels."
    )
    bins: int | None = option(
        None, "How many intervals width and frequency make; 10 if unset.", at_least=1, at_most=10**5
    )
    better_encoding: bool = option(
        False, "Have fayyad-irani charge for a cut by the distinct values, not by the rows."
    )
    labels: Literal["plain", "quoted", "numbered"] = option(
        "plain", "How intervals are named: (1-2], or as in Weka, '(1-2]' or 'B2of3'."
    )

    def fit(self, train: Task, seed: int) -> tuple[Intervals, Task]:
        has_labels = train.kind == "classification" and (train.classes >= 0).any()
        method = self.method or ("fayyad-irani" if has_labels and not self.bins else "width")
        if method == "fayyad-irani":
            require_class(train, "discretise by fayyad-irani", "Use --method width or frequency.")
        attributes = train.features.attributes
        columns = self.chosen(train, NUMERIC)
        cuts = self._cuts(train, columns, method)
        nominal = tuple(map(self._as_intervals, (attributes[at] for at in columns), cuts))
        return fitted(Intervals(columns, nominal, np.concatenate([[], *cuts])), train)

    def _cuts(self, train: Task, columns: np.ndarray, method: str) -> list[np.ndarray]:
        bins = self.bins or _USUAL_BINS
        if method == "width":
            ranges = ColumnStatistics.of(train.features, train.weights)
            return [_equal_width_cuts(ranges.lows[at], ranges.highs[at], bins) for at in columns]
        scanner = column_scanner(train, by_class=method == "fayyad-irani")
        if method == "frequency":
            return [equal_frequency_cuts(*scanner.entries(at), bins) for at in columns]
        return [scanner.cuts(at, self.better_encoding) for at in columns]

    def _as_intervals(self, attribute: Attribute, cuts: np.ndarray) -> Attribute:
        labels = ["All"]
        if len(cuts) and self.labels == "numbered":
            labels = [f"B{at + 1}of{len(cuts) + 1}" for at in range(len(cuts) + 1)]
        elif len(cuts):
            ends = _cut_names(cuts, attribute.type == "date", self.labels == "quoted")
            closed = (f"({low}-{high}]" for low, high in zip(["-inf", *ends], ends, strict=False))
            labels = [*closed, f"({ends[-1]}-inf)"]
        if self.labels != "plain":
            labels = [f"'{label}'" for label in labels]
        return replace(attribute, type="nominal", labels=tuple(labels), date_format="")


def _equal_width_cuts(low: float, high: float, bins: int) -> np.ndarray:
    # In halves, since a range may be wider than the largest float.
    cuts = distinct(2 * (low / 2 + (high / 2 - low / 2) / bins * np.arange(1, bins)))
    return cuts[cuts < high]


def _cut_names(cuts: np.ndarray, are_dates: bool, as_weka: bool) -> list[str]:
    """Six decimals, as Weka has, where those show the cut and tell it from the others."""
    if as_weka:
        names = [decimals(cut, 6) for cut in cuts.tolist()]
    elif are_dates:
        names = [
            str(timestamp) for timestamp in cuts.astype("datetime64[ms]").astype("datetime64[s]")
        ]
    else:
        names = [decimals(c, 6) if 1e-6 < abs(c) < 1e15 else f"{c:.6g}" for c in cuts.tolist()]
    return names if len(set(names)) == len(names) else list(map(repr, cuts.tolist()))
