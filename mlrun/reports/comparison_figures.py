"""A comparison's figures by the names that `--require` takes: `accuracy` is the worst cell,
`accuracy[knn]` the mean over the data sets, and `accuracy[knn on iris]` one cell."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlrun.experiments.comparison import Comparison, Result, Row
from mlrun.experiments.measures import Measure


class Cell(NamedTuple):
    measure: Measure
    row: Row
    result: Result

    @property
    def learner(self) -> str:
        return self.result.scores.cell.entrant.name

    @property
    def name(self) -> str:
        return f"{self.measure.name}[{self.learner} on {self.row.source.name}]"


def cells_by_name(comparison: Comparison) -> dict[str, list[Cell]]:
    """The cells that each name stands for."""
    named: dict[str, list[Cell]] = {}
    for measure, rows, _ in comparison.tables:
        for cell in (Cell(measure, row, result) for row in rows for result in row.results):
            for name in (measure.name, f"{measure.name}[{cell.learner}]", cell.name):
                named.setdefault(name, []).append(cell)
    return named


def figure_of(name: str, measure: Measure, values: Sequence[float]) -> float:
    """From the values of the cells that the name stands for."""
    if name != measure.name:
        return sum(value / len(values) for value in values)
    return float(np.min(values) if measure.better >= 0 else np.max(values))


def zeror_figure(name: str, cells: Sequence[Cell]) -> dict[str, float]:
    """Nothing for a measure such as time, which ZeroR is no baseline for."""
    measure, rows = cells[0].measure, {cell.row.source.name: cell.row for cell in cells}
    known = {
        data: result.scores.of_zeror[measure.name]
        for data, row in rows.items()
        for result in row.results
        if measure.better and measure.name in result.scores.of_zeror
    }
    return {"ZeroR": figure_of(name, measure, list(known.values()))} if known else {}
