"""The result of `outliers`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from mlrun.mining.outliers.detection import Detection
from mlrun.mining.outliers.detector import Detector
from mlrun.reports.explored import RowsReport, figure_lines
from mlrun.reports.report import joined, records, section
from mlrun.support.text import aligned, counted, one_line, readable

if TYPE_CHECKING:
    from mlrun.reports.charts.chart import Drawable

_TITLES = {
    "max_score": "Highest score:",
    "median_score": "Median score:",
    "roc_area": "ROC area:",
    "prc_area": "PRC area:",
}


@dataclass(frozen=True, eq=False, repr=False)
class OutlierReport(RowsReport):
    detector: Detector
    detection: Detection
    top: int

    @property
    def scores(self) -> np.ndarray:
        """For each row; the higher, the more unusual."""
        return self.detection.scores

    @property
    def positive(self) -> str | None:
        code, target = self.detection.positive, self.rows.target
        return None if code is None or target is None else target.labels[code]

    def figures(self) -> dict[str, float]:
        return self.detection.summary

    def results(self) -> dict[str, np.ndarray]:
        return {"rank": self.detection.ranks, "score": self.scores}

    def text(self) -> str:
        columns = self._top_columns()
        columns["score"] = list(map(readable, columns["score"]))
        columns = {"rank": columns["rank"], "score": columns["score"]} | columns
        rows = [
            ["?" if cell is None else cell for cell in row.values()] for row in records(columns)
        ]
        figures, judged = self.figures(), ""
        if self.positive is not None:
            judged = (
                f"The areas take the {counted(figures['outliers'], 'row')} of class "
                f"'{one_line(self.positive)}' as the true outliers; --positive names another."
            )
        return joined(
            self._run_information(self.detector),
            section("Most unusual rows", aligned([list(columns), *rows], ">>><") if rows else ""),
            section("Summary", figure_lines(figures, _TITLES), judged),
        )

    def content(self) -> dict[str, Any]:
        return {
            **self._run_content("outliers"),
            "learner": self.detector.spec(),
            "positive": self.positive,
            "top": records(self._top_columns()),
        }

    def charts(self) -> list["Drawable"]:
        from mlrun.reports.charts.chart import Axis, Chart, Series, points_by_class

        rows, counts = self.rows, self.detection.counts
        series = [Series("", rows.positions + 1, self.scores, "points")]
        if rows.target:
            series = points_by_class(
                rows.positions + 1, self.scores, rows.outcomes, rows.target.labels
            )
        charts: list[Drawable] = [Chart(str(self.detector), series, Axis("row"), Axis("score"))]
        if counts is not None and not np.isnan(area := self.figures()["roc_area"]):
            alarms, caught = (
                np.append(0, each) / each[-1]
                for each in (counts.false_positives, counts.true_positives)
            )
            curves = [
                Series(f"{self.positive} (area {area:.4f})", alarms, caught),
                Series("chance", [0, 1], [0, 1], "guide"),
            ]
            axes = Axis("false positive rate", (0, 1)), Axis("true positive rate", (0, 1))
            charts.append(Chart("ROC curve", curves, *axes))
        return charts

    def _top_columns(self) -> dict[str, Any]:
        return self.row_columns(self.detection.order[: self.top])
