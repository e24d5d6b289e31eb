"""The results of `rank`: a ranking, or the path of a search."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from mlrun.data.attribute import Attribute
from mlrun.data.problem import Problem
from mlrun.filters.filter import Filter
from mlrun.filters.select import Ranking, SearchResult, Select
from mlrun.reports.evaluation_text import column_roles
from mlrun.reports.report import (
    Report,
    data_content,
    data_fields,
    fields,
    joined,
    line_each,
    records,
    section,
)
from mlrun.support.text import aligned, counted, listed, one_line

_TITLES = {
    "info-gain": "Information gain, in bits",
    "gain-ratio": "Gain ratio",
    "correlation": "Correlation",
    "relieff": "ReliefF weight",
}


@dataclass(frozen=True, eq=False, repr=False)
class RankReport(Report):
    problem: Problem
    filters: tuple[Filter, ...]
    select: Select
    attributes: tuple[Attribute, ...]
    """What the filters gave, and the result's positions refer to."""

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.problem.dataset.warnings

    def _run_information(self) -> str:
        data = data_fields(self.problem.dataset, column_roles(self.problem))
        lines = {"Method": one_line(str(self.select)), "Filters": line_each(self.filters), **data}
        return section("Run information", fields(lines))

    def _run_content(self) -> dict[str, Any]:
        task = self.problem.task
        data = data_content(self.problem.dataset, column_roles(self.problem))
        return {
            "task": task.kind,
            "data": {**data, "class": task.target.name},
            "filters": [each.spec() for each in self.filters],
            "method": self.select.method,
            "select": self.select.spec(),
            "warnings": self.warnings,
        }

    def _records(self) -> list[dict[str, Any]]:
        return records(self.columns())


@dataclass(frozen=True, eq=False, repr=False)
class RankingReport(RankReport):
    ranking: Ranking

    @property
    def selected(self) -> list[str]:
        return [self.attributes[column].name for column in self.ranking.columns]

    def text(self) -> str:
        rows = [
            (row["rank"], f"{row['score']:.4f}", row["column"] or "", row["attribute"])
            for row in self._records()
        ]
        target = one_line(self.problem.task.target.name)
        title = f"{_TITLES[str(self.select.method)]}, of each attribute by itself with '{target}'."
        table = aligned([("Rank", "Score", "Column", "Attribute"), *rows], ">>><")
        left_out = len(self.attributes) - len(rows)
        rest = f"Not shown: {counted(left_out, 'attribute')}." if left_out else ""
        ranking = section("Ranked attributes", title, table if rows else "", rest)
        return joined(self._run_information(), ranking)

    def content(self) -> dict[str, Any]:
        return {**self._run_content(), "ranking": self._records(), "selected": self.selected}

    def columns(self) -> dict[str, Any]:
        return {
            "rank": list(range(1, len(self.ranking.columns) + 1)),
            "attribute": self.selected,
            "column": [self.attributes[column].number or None for column in self.ranking.columns],
            "score": self.ranking.scores.tolist(),
        }


@dataclass(frozen=True, eq=False, repr=False)
class SearchReport(RankReport):
    search: SearchResult
    seed: int

    @property
    def selected(self) -> list[str]:
        return self._names(self.search.chosen.columns)

    def text(self) -> str:
        search = self.search
        rows = [
            (
                row["step"],
                row["size"],
                self._shown(row["score"]),
                "*" if row["chosen"] else "",
                self._change(row),
            )
            for row in self._records()
        ]
        unit = "Generation" if self.select.method == "genetic" else "Step"
        title = search.metric.title if search.metric else "Merit"
        path = aligned([(unit, "Size", title, "", "Change"), *rows], ">>><")
        judge = f"{search.folds}-fold cross-validation with seed {self.seed}"
        effort = (
            f"Tried {counted(search.subsets_tried, 'set')} of attributes, each by "
            f"{judge if search.metric else 'its CFS merit'}."
        )
        names = ", ".join(map(one_line, self.selected))
        caution = (
            f"Its score of {self._shown(search.chosen.score)} is optimistic, because the search "
            "chose what did best on these folds.\nFor a fair one, run mlrun evaluate with "
            f"--filter 'select --method {self.select.method}'."
        )
        if not search.metric:
            is_widened = search.chosen.score != search.merit
            caution = "The last step adds the attributes that are locally predictive." * is_widened
        return joined(
            self._run_information(),
            section("Search path", effort, path),
            section("Selected attributes", names, caution),
        )

    def content(self) -> dict[str, Any]:
        search = self.search
        return {
            **self._run_content(),
            "metric": search.metric.name if search.metric else "merit",
            "validation": search.metric
            and {"scheme": "cv", "folds": search.folds, "seed": self.seed},
            "sets_tried": search.subsets_tried,
            "path": self._records(),
            "selected": self.selected,
            "score": search.chosen.score,
            "optimistic": True,
        }

    def columns(self) -> dict[str, Any]:
        steps = self._records()
        columns = {name: [step[name] for step in steps] for name in steps[0]}
        lists = ("added", "removed", "attributes")
        return columns | {name: list(map(", ".join, columns[name])) for name in lists}

    def _records(self) -> list[dict[str, Any]]:
        path = self.search.path
        start = path[0].columns if "backward" in (self.select.method, self.select.direction) else ()
        befores = [start, *(step.columns for step in path)]
        chosen = path.index(self.search.chosen)
        return [
            {
                "step": at + 1,
                "size": len(step.columns),
                "score": step.score,
                "chosen": at == chosen,
                "added": self._names(set(step.columns) - set(befores[at])),
                "removed": self._names(set(befores[at]) - set(step.columns)),
                "attributes": self._names(step.columns),
            }
            for at, step in enumerate(path)
        ]

    def _change(self, row: dict[str, Any]) -> str:
        changes = [*(f"+ {name}" for name in row["added"]), *(f"- {n}" for n in row["removed"])]
        return listed(changes, 6) or ("all attributes" if row["step"] == 1 and row["size"] else "")

    def _names(self, columns: Iterable[int]) -> list[str]:
        return [self.attributes[column].name for column in sorted(columns)]

    def _shown(self, score: float) -> str:
        if math.isnan(score):
            return "?"
        metric = self.search.metric
        return f"{100 * score:.2f} %" if metric and metric.is_percentage else f"{score:.4f}"
