"""The result of `compare`, `experiment` and `results`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from mlrun.experiments.comparison import Comparison, Table
from mlrun.experiments.layout import Source
from mlrun.experiments.scores import Scores
from mlrun.reports.comparison_folds import fold_columns, save_folds
from mlrun.reports.comparison_markup import latex, markdown
from mlrun.reports.comparison_tables import comparison_blocks, problems
from mlrun.reports.comparison_text import comparison_text
from mlrun.reports.report import Report, columns_of
from mlrun.support.errors import MlrunError
from mlrun.support.files import PathLike
from mlrun.support.text import listed

if TYPE_CHECKING:
    import pandas as pd

_MARKUPS = {"markdown": markdown, "latex": latex}
_RECORD = ("wins", "ties", "losses")


class ComparisonReport(Report):
    comparison: Comparison
    store: str | None = None
    folds_run: int = 0
    """By this call; the others came from the store."""
    notes: Sequence[str] = ()

    @cached_property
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
        if format not in ("text", "json", "csv"):
            advice = "Choose text, json, csv, markdown or latex."
            raise MlrunError(f"there is no format '{format}'.", advice)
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
        """`accuracy` is the worst cell, `accuracy[knn]` the mean over the data sets and
        `accuracy[knn on iris]` one cell. `wins[knn]` and the like are by the first metric."""
        figures, tables = {}, self.comparison.tables
        for each in self._summary(tables[0]):
            for name in (*_RECORD, "rank"):
                known = each[name] is not None and not np.isnan(each["mean"])
                figures[f"{name}[{each['learner']}]"] = each[name] if known else np.nan
        for table in tables:
            means = [result.mean for row in table.rows for result in row.results]
            worst = np.min if table.measure.better >= 0 else np.max
            figures[table.measure.name] = float(worst(means))
            for each in self._summary(table):
                figures[f"{each['metric']}[{each['learner']}]"] = each["mean"]
        for each in self.results:
            figures[_cell_name(each)] = each["mean"]
        return figures

    def baseline_figures(self, name: str) -> dict[str, float]:
        for table in self.comparison.tables:
            measure, of_zeror = table.measure, {}
            for row in table.rows:
                for result in row.results:
                    if measure.better and measure.name in result.scores.of_zeror:
                        of_zeror[row.source.name] = result.scores.of_zeror[measure.name]
            if not of_zeror:
                continue
            figures = list(of_zeror.values())
            known = {measure.name: min(figures) if measure.better > 0 else max(figures)}
            for each in self.comparison.layout.entrants:
                known[f"{measure.name}[{each.name}]"] = float(np.mean(figures))
                known |= {f"{measure.name}[{each.name} on {k}]": v for k, v in of_zeror.items()}
            if name in known:
                return {"ZeroR": known[name]}
        return {}

    def reference_figures(self, reference: str, name: str) -> Mapping[str, float]:
        """`baseline` is the learner that --baseline names, or else ZeroR."""
        if rival := self._named_baseline:
            cells = [each | {"learner": rival} for each in self.results if _cell_name(each) == name]
            return {rival: self.figures()[_cell_name(cells[0])]} if cells else {}
        return super().reference_figures(reference, name)

    def figures_behind(self, name: str) -> Sequence[str]:
        """The cells of a metric, or of a metric and a learner. A named baseline's own are left
        out of the former."""
        return [
            _cell_name(each)
            for each in self.results
            if name == f"{each['metric']}[{each['learner']}]"
            or (name == each["metric"] and each["learner"] != self._named_baseline)
        ] or [name]

    @property
    def _named_baseline(self) -> str | None:
        comparison = self.comparison
        name = comparison.layout.entrants[comparison.baseline].name
        return name if comparison.is_baseline_named else None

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


def _cell_name(result: Mapping[str, Any]) -> str:
    return f"{result['metric']}[{result['learner']} on {result['data']}]"
