"""Keeping the columns that say most about the class."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self, cast

import numpy as np

from mlrun.data.task import Task
from mlrun.filters.filter import Filter, filters, fitted, require_class
from mlrun.filters.remove import KeptColumns
from mlrun.filters.scores import Ranker, best_first, column_scores
from mlrun.filters.search import SubsetScorer, Trial, genetic, stepwise
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.validation.learner import Learner
from mlrun.validation.metrics import Metric, check_judges, judging_metric

Method = Literal["info-gain", "gain-ratio", "correlation", "forward", "backward", "genetic"]
SEARCHES = ("forward", "backward", "genetic")

_USUAL_TOP = 10


class Ranking(NamedTuple):
    columns: np.ndarray
    """Best first."""
    scores: np.ndarray


class SearchResult(NamedTuple):
    path: list[Trial]
    chosen: Trial
    metric: Metric
    folds: int
    subsets_tried: int


@filters.register("select")
@dataclass(frozen=True, kw_only=True)
class Select(Filter):
    """Keep the best columns, by a score for each or by a search with a learner.

    Without top or threshold, a ranking keeps 10 and a search its best set. Weka calls this
    AttributeSelection.
    """

    method: Method | None = option(
        None, "By default info-gain; correlation for a numeric class; forward if given a learner."
    )
    top: int | None = option(
        None, "How many columns to keep; for the genetic search, how many at most.", at_least=1
    )
    threshold: float | None = option(
        None, "Keep the columns of a ranking whose score is above this in size.", at_least=0
    )
    metric: str | None = option(None, "What a search judges by; accuracy or rmse by default.")
    folds: int = option(5, "The folds with which a search validates each set.", at_least=2)
    patience: int = option(
        1, "Forward and backward stop after this many steps without gain.", at_least=1
    )
    population: int = option(20, "Sets in each genetic generation.", at_least=2, at_most=10_000)
    generations: int = option(20, "Generations of the genetic search.", at_least=1)
    learner: Learner | None = option(
        None, "What a search tries the columns with. By default the learner that will get them."
    )

    def __post_init__(self) -> None:
        check_judges(self.metric)

    def ahead_of(self, learner: Learner) -> Self:
        lacks_one = self.method in SEARCHES and self.learner is None
        return replace(self, learner=learner) if lacks_one else self

    def method_for(self, train: Task) -> Method:
        if self.method or self.learner:
            return self.method or "forward"
        return "info-gain" if train.kind == "classification" else "correlation"

    def fit(self, train: Task, seed: int) -> tuple[KeptColumns, Task]:
        method = self.method_for(train)
        if method not in SEARCHES:
            usual = _USUAL_TOP if self.threshold is None else None
            columns = self.ranking(train).columns[: self.top or usual]
        elif train.features.attributes:
            columns = np.array(self.search(train, seed).chosen.columns)
        else:
            columns = np.arange(0)
        how = f"{method} search" if method in SEARCHES else method
        return fitted(KeptColumns.of(train.features, columns, f", by {how}"), train)

    def ranking(self, train: Task) -> Ranking:
        scores = column_scores(train, cast(Ranker, self.method_for(train)))
        columns = best_first(scores)[: self.top]
        if self.threshold is not None:
            columns = columns[np.abs(scores[columns]) > self.threshold]
        return Ranking(columns, scores[columns])

    def search(self, train: Task, seed: int) -> SearchResult:
        method = self.method_for(train)
        require_class(train, f"a {method} search")
        if self.learner is None:
            raise MlrunError(f"a {method} search needs a learner.", "Name one with --learner.")
        if self.threshold is not None:
            raise MlrunError(f"a {method} search takes no threshold.", "Limit it with --top.")
        metric = judging_metric(self.metric, train.kind)
        scorer = SubsetScorer(train, self.learner, metric, self.folds, seed)
        if method == "genetic":
            path = list(genetic(scorer, self.top, self.population, self.generations, seed))
        else:
            path = stepwise(scorer, method == "forward", self.top, self.patience)
        chosen = path[-1] if self.top else scorer.best(path)
        if np.isnan(chosen.score):
            raise MlrunError(
                f"{metric.name} is undefined for the columns that the search tried.",
                "Choose another metric.",
            )
        return SearchResult(path, chosen, metric, len(scorer.splits), len(scorer.scores))
