"""What the reports of `cluster`, `outliers` and `project` share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mlrun.mining.points.rows import Rows
from mlrun.reports.prediction_table import decoded_target, with_row_ids
from mlrun.reports.report import (
    Report,
    data_content,
    data_fields,
    line_each,
    run_information,
    scheme_fields,
)
from mlrun.support.text import aligned, readable


class RowsReport(Report):
    """A report that has a result for each row."""

    rows: Rows
    seed: int

    def results(self) -> dict[str, np.ndarray]:
        """The result's columns, in the data's row order."""
        raise NotImplementedError

    @property
    def warnings(self) -> Sequence[str]:
        return self.rows.dataset.warnings

    def columns(self) -> Mapping[str, Any]:
        return self.row_columns()

    def row_columns(self, only: np.ndarray | slice = slice(None)) -> dict[str, Any]:
        """The results, between each row's number and identifiers and its class."""
        rows = self.rows
        columns = {name: cells[only] for name, cells in self.results().items()}
        if rows.target:
            columns["class"] = decoded_target(rows.target, rows.outcomes[only])
        ids = {name: cells[only] for name, cells in rows.ids.items()}
        return with_row_ids(rows.positions[only], ids, columns)

    def _run_information(self, scheme: object, filters: Sequence[object] = ()) -> str:
        lines = {
            **scheme_fields(scheme),
            "Filters": line_each(filters),
            **data_fields(self.rows.dataset, self.rows.roles),
            "Seed": self.seed,
        }
        return run_information(lines)

    def _run_content(self, task: str) -> dict[str, Any]:
        data, target = data_content(self.rows.dataset, self.rows.roles), self.rows.target
        return {
            "task": task,
            "data": {**data, "class": target.name if target else None},
            "seed": self.seed,
            "summary": self.figures(),
        }

    def _sample_content(self, measured: int) -> dict[str, int] | None:
        total = np.count_nonzero(self.rows.weights)
        return {"rows": measured, "of": int(total), "seed": self.seed} if measured < total else None

    def _sample_note(self, measured: int, subject: str) -> str:
        sample = self._sample_content(measured)
        if sample is None:
            return ""
        return (
            f"{subject} estimated from {measured:,} of the {sample['of']:,} rows, drawn with seed "
            f"{self.seed}.\nEach was compared with all rows; --sample changes their number."
        )


def figure_lines(figures: Mapping[str, float], titles: Mapping[str, str]) -> str:
    """Those of the titled figures that there are."""
    rows = [(title, readable(figures[name])) for name, title in titles.items() if name in figures]
    return aligned(rows)
