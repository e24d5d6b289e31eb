"""The results of `recommend`: a validation, or users' top items."""

from functools import cached_property
from typing import Any

import numpy as np

from mlrun.data.problem import Problem
from mlrun.data.retyping import distinct, looked_up
from mlrun.mining.ratings.pearson import Pearson
from mlrun.mining.ratings.suggestions import Suggestion, Suggestions
from mlrun.reports.charts.chart import Drawable
from mlrun.reports.curve_charts import residual_charts
from mlrun.reports.evaluation import EvaluationReport
from mlrun.reports.report import Report, data_content, data_fields, joined, run_information, section
from mlrun.reports.setup import column_roles, setup_fields
from mlrun.support.text import aligned, counted, decimals, one_line
from mlrun.validation.metrics import METRICS

_ERRORS = ("mae", "rmse")


class RatingsReport(EvaluationReport):
    @cached_property
    def summary(self) -> dict[str, float]:
        baseline = self.evaluation.of_baseline([METRICS[name] for name in _ERRORS])
        of_baseline = {f"baseline_{name}": value for name, value in baseline.items()}
        return super().summary | of_baseline | self._unknown

    @cached_property
    def _unknown(self) -> dict[str, int]:
        """How many scored rows have a user, or an item, that their training rows lack."""
        counts = {"unknown_users": 0, "unknown_items": 0}
        for split in self.evaluation.setup.splits():
            train, test = (
                each.take(each.is_counted).features for each in (split.train, split.test)
            )
            for at, name in enumerate(counts):
                size = len(train.attributes[at].labels)
                ratings = np.bincount(train.column(at).astype(np.intp), minlength=size)
                counts[name] += len(test) - int((looked_up(test.column(at), ratings) > 0).sum())
        return counts

    @property
    def warnings(self) -> list[str]:
        scored = len(self.evaluation.held_out.scored())
        return super().warnings + [
            f"Most test rows have {noun} that training lacks, and get a mean as their prediction."
            for noun, count in zip(("a user", "an item"), self._unknown.values(), strict=True)
            if 2 * count > scored
        ]

    def text(self) -> str:
        evaluation, summary = self.evaluation, self.summary
        setup = evaluation.setup
        validation = {name: setup_fields(setup)[name] for name in ("Test mode", "Seed")}
        rows = [
            (METRICS[name].title, decimals(summary[name]), decimals(summary[f"baseline_{name}"]))
            for name in _ERRORS
        ]
        counts = {
            "Ratings scored": summary["instances"],
            "  with an unknown user": summary["unknown_users"],
            "  with an unknown item": summary["unknown_items"],
        }
        return joined(
            run_information(_run_fields(evaluation.learner, setup.problem) | validation),
            section(
                setup.scheme.title("regression"),
                aligned([("", evaluation.learner.name, "mean baseline"), *rows]),
                aligned((name, decimals(count)) for name, count in counts.items()),
            ),
        )

    def content(self) -> dict[str, Any]:
        content = super().content()
        return content | {"data": content["data"] | _data_content(self.evaluation.setup.problem)}

    def charts(self) -> list[Drawable]:
        return residual_charts(self.evaluation.predictions.scored())

    def figures(self) -> dict[str, float]:
        return self.summary


class TopItemsReport(Report):
    problem: Problem
    learner: Pearson
    users: list[Suggestions]

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.problem.dataset.warnings

    def text(self) -> str:
        run = run_information(_run_fields(self.learner, self.problem))
        return joined(run, *map(_user_text, self.users))

    def content(self) -> dict[str, Any]:
        users = [
            each._asdict()
            | {"items": [item._asdict() for item in each.items]}
            | {"neighbours": [neighbour._asdict() for neighbour in each.neighbours]}
            for each in self.users
        ]
        return {
            "data": _data_content(self.problem),
            "learner": self.learner.spec(),
            "users": users,
        }

    def columns(self) -> dict[str, Any]:
        rows = [
            (each.user, rank, *item)
            for each in self.users
            for rank, item in enumerate(each.items, start=1)
        ]
        names = ("user", "rank", *Suggestion._fields)
        return {name: [row[at] for row in rows] for at, name in enumerate(names)}


def _user_text(each: Suggestions) -> str:
    items = [
        (rank, f"{item.predicted:.4f}", item.neighbours, item.item)
        for rank, item in enumerate(each.items, start=1)
    ]
    neighbours = [(f"{other.weight:.4f}", other.common, other.user) for other in each.neighbours]
    return section(
        f"Top items for {one_line(each.user)}",
        f"From {counted(each.ratings, 'rating')} with a mean of {decimals(each.mean)}.",
        aligned([("Rank", "Predicted", "Neighbours", "Item"), *items], ">>><")
        if items
        else "This user has rated every item.",
        aligned([("Weight", "In common", "Neighbour"), *neighbours], ">><") if neighbours else "",
    )


def _roles(problem: Problem) -> dict[str, str]:
    names = (*problem.ids, problem.task.target.name)
    return column_roles(problem) | dict(zip(names, ("user", "item", "rating"), strict=True))


def _sizes(problem: Problem) -> dict[str, int]:
    rated = problem.task.features.take(problem.task.is_counted)
    users, items = (len(distinct(rated.column(at))) for at in (0, 1))
    return {"ratings": len(rated), "users": users, "items": items}


def _run_fields(learner: object, problem: Problem) -> dict[str, object]:
    ratings = problem.task.outcomes[problem.task.is_counted]
    sizes = (counted(size, name[:-1]) for name, size in _sizes(problem).items())
    return {
        "Scheme": one_line(str(learner)),
        **data_fields(problem.dataset, _roles(problem)),
        "Ratings": f"{', '.join(sizes)}; from {ratings.min():g} to {ratings.max():g}",
    }


def _data_content(problem: Problem) -> dict[str, Any]:
    return data_content(problem.dataset, _roles(problem)) | _sizes(problem)
