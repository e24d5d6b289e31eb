"""The result of `outliers`."""

from typing import Any

import numpy as np

from mlrun.analysis.class_curves import roc_of_counts
from mlrun.mining.outliers.detection import Detection
from mlrun.mining.outliers.detector import Detector
from mlrun.reports.charts.chart import Axis, Chart, Series, points_by_class
from mlrun.reports.curve_charts import class_charts
from mlrun.reports.explored import RowsReport, figure_lines
from mlrun.reports.report import joined, records, section, table
from mlrun.support.text import counted, one_line, readable

_TITLES = {
    "max_score": "Highest score:",
    "median_score": "Median score:",
    "roc_area": "ROC area:",
    "prc_area": "PRC area:",
}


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
        top = self._top_columns()
        columns = {"rank": top.pop("rank"), "score": map(readable, top.pop("score"))}
        columns |= {k: ("?" if cell is None else cell for cell in v) for k, v in top.items()}
        figures, judged = self.figures(), ""
        if self.positive is not None:
            judged = (
                f"The areas take the {counted(figures['outliers'], 'row')} of class "
                f"'{one_line(self.positive)}' as the true outliers; --positive names another."
            )
        return joined(
            self._run_information(self.detector),
            section("Most unusual rows", table(columns, ">>><")),
            section("Summary", figure_lines(figures, _TITLES), judged),
        )

    def content(self) -> dict[str, Any]:
        return {
            **self._run_content("outliers"),
            "learner": self.detector.spec(),
            "positive": self.positive,
            "top": records(self._top_columns()),
        }

    def charts(self) -> list[Chart]:
        rows, numbers, counts = self.rows, self.rows.positions + 1, self.detection.counts
        series = [Series("", numbers, self.scores, "points")]
        if rows.target:
            series = points_by_class(numbers, self.scores, rows.outcomes, rows.target.labels)
        charts = [Chart(str(self.detector), series, Axis("row"), Axis("score"))]
        if counts is not None and not np.isnan(self.figures()["roc_area"]):
            curve = roc_of_counts(counts)._replace(learner=str(self.detector), label=self.positive)
            charts += class_charts("roc", [curve])
        return charts

    def _top_columns(self) -> dict[str, Any]:
        return self.row_columns(self.detection.order[: self.top])
