"""The result of `compare`, `experiment` and `results`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from mlrun.experiments.comparison import Comparison, Table
from mlrun.experiments.layout import Source
from mlrun.experiments.scores import Scores
from mlrun.reports.comparison_figures import Cell, cells_by_name, figure_of, zeror_figure
from mlrun.reports.comparison_folds import fold_columns, save_folds
from mlrun.reports.comparison_markup import latex, markdown
from mlrun.reports.comparison_tables import comparison_blocks, problems
from mlrun.reports.comparison_text import comparison_text
from mlrun.reports.report import Report, columns_of
from mlrun.support.files import PathLike
from mlrun.support.text import listed

if TYPE_CHECKING:
    import pandas as pd

_MARKUPS = {"markdown": markdown, "latex": latex}
_RECORD = ("wins", "ties", "losses")


class ComparisonReport(Report):
    formats = (*Report.formats, *_MARKUPS)

    comparison: Comparison
    store: str | None = None
    folds_run: int = 0
    """By this call; the others came from the store."""
    notes: Sequence[str] = ()

    @property
    def results(self) -> list[dict[str, Any]]:
        """For each metric, data set and learner: the mean, the deviation and the test."""
        return [
            {
                "data": row.source.name,
                "learner": result.scores.cell.entrant.name,
                "metric": table.measure.name,
                "mean": result.mean,
                "std": result.std,
                "t": result.test.t,
                "p": result.test.p,
                "verdict": result.verdict,
                "test": row.test_name,
                "splits": result.count,
                "status": result.scores.status,
                "reason": result.scores.failure or row.why_no_test or None,
            }
            for table in self.comparison.tables
            for row in table.rows
            for result in row.results
        ]

    @property
    def folds(self) -> "pd.DataFrame":
        """A row for each data set, learner, repeat and fold."""
        import pandas as pd

        return pd.DataFrame(fold_columns(self.comparison))

    @property
    def failures(self) -> list[dict[str, str]]:
        return [
            {"data": each.cell.source.name, "learner": each.cell.entrant.name, "reason": why}
            for each in self.comparison.scores
            if (why := each.failure)
        ]

    @property
    def warnings(self) -> list[str]:
        sources = self.comparison.layout.sources
        of_data = [f"{source.name}: {text}" for source in sources for text in source.warnings]
        lacking: dict[str, list[str]] = {"failed": [], "unfinished": []}
        for scores in self.comparison.scores:
            if scores.status in lacking:
                cell = scores.cell
                lacking[scores.status].append(f"{cell.entrant.name} on {cell.source.name}")
        of_runs = [f"{status}: {listed(runs)}." for status, runs in lacking.items() if runs]
        return [*of_data, *self._model_warnings(), *of_runs]

    def save_folds(self, path: PathLike) -> None:
        """Write `folds` as CSV, ARFF or Parquet, by the name's ending."""
        save_folds(self.comparison, path)

    def text(self) -> str:
        return comparison_text(self.comparison, self.notes)

    def render(self, format: str = "text") -> str:
        if format in _MARKUPS:
            blocks = comparison_blocks(self.comparison)
            blocks[0].notes.extend(problems(self.comparison))
            return _MARKUPS[format](blocks)
        return super().render(format)

    def columns(self) -> dict[str, Any]:
        return columns_of(self.results)

    def content(self) -> dict[str, Any]:
        comparison, layout = self.comparison, self.comparison.layout
        return {
            "data": list(map(_data_content, layout.sources)),
            "learners": [{"name": each.name, "spec": each.spec} for each in layout.entrants],
            "baseline": layout.entrants[comparison.baseline].name,
            "alpha": comparison.alpha,
            "results": self.results,
            "summary": [each for table in comparison.tables for each in self._summary(table)],
            "friedman": [
                {
                    "metric": table.measure.name,
                    "data": ranking.data_sets,
                    "chi_squared": ranking.chi_squared,
                    "p": ranking.p,
                    "critical_difference": ranking.critical_difference,
                }
                for table in comparison.tables
                if (ranking := table.ranking)
            ],
            "failures": self.failures,
            "version": layout.version,
            "store": self.store,
            "folds_run": self.folds_run,
            "notes": self.notes,
        }

    def figures(self) -> dict[str, float]:
        """`wins[knn]` and the like are by the first metric."""
        figures = {}
        for each in self._summary(self.comparison.tables[0]):
            for name in (*_RECORD, "rank"):
                known = each[name] is not None and not np.isnan(each["mean"])
                figures[f"{name}[{each['learner']}]"] = each[name] if known else np.nan
        for name, cells in self._cells.items():
            figures[name] = figure_of(name, cells[0].measure, [cell.result.mean for cell in cells])
        return figures

    def baseline_figures(self, name: str) -> dict[str, float]:
        return zeror_figure(name, self._cells[name]) if name in self._cells else {}

    def references(self, reference: str, name: str) -> dict[str, Mapping[str, float]]:
        """Each cell is held against the learner that --baseline names, or else against ZeroR."""
        cells, at = self._cells.get(name, []), self.comparison.baseline
        if not self.comparison.is_baseline_named:
            return {cell.name: self.baseline_figures(cell.name) for cell in cells}
        rival = self.comparison.layout.entrants[at].name
        return {
            cell.name: {rival: cell.row.results[at].mean}
            for cell in cells
            if cell.learner != rival or name != cell.measure.name
        }

    @cached_property
    def _cells(self) -> dict[str, list[Cell]]:
        return cells_by_name(self.comparison)

    def _model_warnings(self) -> Iterator[str]:
        """One line for each learner, since a library's warning often differs in a figure only."""
        warned: dict[str, list[Scores]] = {}
        for scores in self.comparison.scores:
            if scores.warning:
                warned.setdefault(scores.cell.entrant.name, []).append(scores)
        for name, own in warned.items():
            data = listed(each.cell.source.name for each in own)
            yield f"{name}, in fits on {data}: {own[0].warning}"

    def _summary(self, table: Table) -> Iterator[dict[str, Any]]:
        ranking = table.ranking
        for at, entrant in enumerate(self.comparison.layout.entrants):
            yield {
                "metric": table.measure.name,
                "learner": entrant.name,
                "mean": sum(row.results[at].mean / len(table.rows) for row in table.rows),
                **dict(zip(_RECORD, table.record_of(at) or [None] * 3, strict=True)),
                "rank": ranking and ranking.mean_ranks[at],
                "holm_p": ranking and ranking.holm_p[at],
                "verdict": ranking and ranking.verdicts[at],
            }


def _data_content(source: Source) -> dict[str, Any]:
    return {
        "name": source.name,
        "file": source.file,
        "task": source.kind,
        "class": source.class_name,
        "settings": source.settings,
        "validation": {
            **source.validation,
            "seed": source.seed,
            "grouped": source.grouped,
            "optimistic": source.optimistic,
        },
        "digest": source.key,
        "notes": source.notes,
    }
