"""The results of `rank`: a ranking, or the path of a search."""

import math
from collections.abc import Iterable
from typing import Any

from mlrun.data.attribute import Attribute
from mlrun.data.problem import Problem
from mlrun.filters.filter import Filter
from mlrun.filters.select import Ranking, SearchResult, Select
from mlrun.reports.report import (
    Report,
    columns_of,
    data_fields,
    joined,
    line_each,
    records,
    run_information,
    section,
    table,
)
from mlrun.reports.setup import column_roles, problem_content
from mlrun.support.text import aligned, counted, listed, one_line

_MOST_LISTED = 40
"""Of a longer ranking, the text sums up the rest, unless the user has said what to keep."""
_TITLES = {
    "info-gain": "Information gain, in bits",
    "gain-ratio": "Gain ratio",
    "correlation": "Correlation",
    "relieff": "ReliefF weight",
}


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
        return run_information(lines)

    def _run_content(self) -> dict[str, Any]:
        return {
            **problem_content(self.problem),
            "filters": [each.spec() for each in self.filters],
            "method": self.select.method,
            "select": self.select.spec(),
        }


class RankingReport(RankReport):
    ranking: Ranking

    @property
    def selected(self) -> list[str]:
        return [self.attributes[column].name for column in self.ranking.columns]

    def text(self) -> str:
        columns, scores = self.columns(), self.ranking.scores
        is_whole = (self.select.top, self.select.threshold) == (None, None)
        shown = slice(_MOST_LISTED if is_whole and len(scores) > 2 * _MOST_LISTED else None)
        listing = {
            "Rank": columns["rank"][shown],
            "Score": map("{:.4f}".format, scores[shown]),
            "Column": [number or "" for number in columns["column"][shown]],
            "Attribute": columns["attribute"][shown],
        }
        left_out = len(self.attributes) - len(scores[shown])
        rest = f"Not shown: {counted(left_out, 'attribute')}." if left_out else ""
        if left_out and is_whole:
            rest = (
                f"The other {left_out:,} attributes score from {scores[-left_out]:.4f} to "
                f"{scores[-1]:.4f}.\n--top N lists more, and --format csv or json all."
            )
        target = one_line(self.problem.task.target.name)
        title = f"{_TITLES[str(self.select.method)]}, of each attribute by itself with '{target}'."
        ranking = section("Ranked attributes", title, table(listing, ">>><"), rest)
        return joined(self._run_information(), ranking)

    def content(self) -> dict[str, Any]:
        ranking = records(self.columns())
        return {**self._run_content(), "ranking": ranking, "selected": self.selected}

    def columns(self) -> dict[str, Any]:
        return {
            "rank": list(range(1, len(self.ranking.columns) + 1)),
            "attribute": self.selected,
            "column": [self.attributes[column].number or None for column in self.ranking.columns],
            "score": self.ranking.scores.tolist(),
        }


class SearchReport(RankReport):
    search: SearchResult
    seed: int

    @property
    def selected(self) -> list[str]:
        return self._names(self.search.chosen.columns)

    def text(self) -> str:
        search = self.search
        rows = [
            (s["step"], s["size"], self._shown(s["score"]), "*" * s["chosen"], self._change(s))
            for s in self._steps()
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
            "path": self._steps(),
            "selected": self.selected,
            "score": search.chosen.score,
            "optimistic": True,
        }

    def columns(self) -> dict[str, Any]:
        columns, lists = columns_of(self._steps()), ("added", "removed", "attributes")
        return columns | {name: list(map(", ".join, columns[name])) for name in lists}

    def _steps(self) -> list[dict[str, Any]]:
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
