"""Keeping the columns that say most about the class."""

from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal, NamedTuple, Self, cast

import numpy as np

from mlrun.data.task import Task
from mlrun.filters.cfs import CfsScorer
from mlrun.filters.filter import Filter, filters, fitted, require_class
from mlrun.filters.merit_search import best_first_search, greedy_search
from mlrun.filters.numbering import in_order
from mlrun.filters.relieff import relieff_scores
from mlrun.filters.remove import KeptColumns
from mlrun.filters.scores import Ranker, column_scores, require_scorable
from mlrun.filters.search import SubsetScorer, Trial, genetic, stepwise
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.weka_sort import weka_order
from mlrun.validation.learner import Learner
from mlrun.validation.metrics import Metric, check_judges, judging_metric

Method = Literal[
    "info-gain",
    "gain-ratio",
    "correlation",
    "relieff",
    "cfs",
    "best-first",
    "greedy",
    "forward",
    "backward",
    "genetic",
]
WITH_CFS = ("cfs", "best-first", "greedy")
WITH_LEARNER = ("forward", "backward", "genetic")
SEARCHES = WITH_CFS + WITH_LEARNER

_USUAL_TOP = 10
_BEST_FIRST_PATIENCE = 5


class Ranking(NamedTuple):
    columns: np.ndarray
    """Best first."""
    scores: np.ndarray


class SearchResult(NamedTuple):
    path: list[Trial]
    chosen: Trial
    metric: Metric | None
    """None where the score is the merit of CFS."""
    folds: int
    subsets_tried: int
    merit: float
    """The best score of the search, before any locally predictive columns joined."""


@filters.register("select")
@dataclass(frozen=True, kw_only=True)
class Select(Filter):
    """Keep the best columns, by a score for each, or by a search with CFS or a learner.

    Without top or threshold, a ranking keeps 10 and a search its best set. Weka calls this
    AttributeSelection.
    """

    method: Method | None = option(
        None, "By default info-gain; correlation for a numeric class; forward if given a learner."
    )
    top: int | Literal["all"] | None = option(
        None, "How many columns to keep; for the genetic search, how many at most.", at_least=1
    )
    threshold: float | None = option(
        None, "Keep the columns of a ranking whose score is above this."
    )
    metric: str | None = option(None, "What a search judges by; accuracy or rmse by default.")
    folds: int = option(5, "The folds with which a search validates each set.", at_least=2)
    patience: int | None = option(
        None,
        "A search stops after this many steps without gain: 1, or 5 for best-first.",
        at_least=1,
    )
    population: int = option(20, "Sets in each genetic generation.", at_least=2, at_most=10_000)
    generations: int = option(20, "Generations of the genetic search.", at_least=1)
    learner: Learner | None = option(
        None, "What a search tries the columns with. By default the learner that will get them."
    )
    search_by: Literal["best-first", "greedy"] | None = option(
        None, "How cfs searches; by default best-first. As methods, the two are short for this."
    )
    direction: Literal["forward", "backward"] = option(
        "forward", "Whether cfs starts from no columns or from all."
    )
    locally_predictive: bool = option(
        True, "Have cfs add the columns that go more with the class than with any chosen one."
    )
    neighbours: int = option(10, "The nearest rows of each class that relieff takes.", at_least=1)
    samples: int | Literal["all"] = option(
        2000, "How many rows relieff judges by, drawn at random if there are more.", at_least=1
    )
    sample_seed: int | None = option(None, "A seed for those draws; by default --seed.")
    order: Literal["file", "weka"] = option(
        "file",
        "With weka, a ranking goes by signed scores with Weka's ties, keeps all columns by "
        "default, and gives them in its order.",
    )

    def __post_init__(self) -> None:
        check_judges(self.metric)
        if self.method in WITH_CFS and (self.top or self.threshold is not None or self.learner):
            raise MlrunError(
                "cfs chooses a whole set by its own merit, and takes no ranker, top, threshold or "
                "learner.",
                "Leave that out, or use another method, such as info-gain or forward.",
            )
        if self.search_by and self.method not in ("cfs", self.search_by):
            raise MlrunError(
                f"a {self.search_by} search is for cfs, and the method is {self.method}.",
                "Leave the search out, or give Weka's evaluators of single attributes a Ranker.",
            )

    @property
    def is_search(self) -> bool:
        return self.method in SEARCHES

    @property
    def search_name(self) -> str:
        return "greedy" if "greedy" in (self.method, self.search_by) else "best-first"

    def ahead_of(self, learner: Learner) -> Self:
        lacks_one = self.method in WITH_LEARNER and self.learner is None
        return replace(self, learner=learner) if lacks_one else self

    def method_for(self, train: Task) -> Method:
        if self.method or self.learner:
            return self.method or "forward"
        return "info-gain" if train.kind == "classification" else "correlation"

    def fit(self, train: Task, seed: int) -> tuple[KeptColumns, Task]:
        method = self.method_for(train)
        if method not in SEARCHES:
            is_open = self.top is None and self.threshold is None and self.order == "file"
            columns = self.ranking(train, seed).columns[: _USUAL_TOP if is_open else None]
        elif train.features.attributes:
            columns = np.array(self.search(train, seed).chosen.columns, np.int64)
        else:
            columns = np.arange(0)
        how = f"{method} search" if method in SEARCHES else method
        as_weka = self.order == "weka"
        kept, selected = fitted(
            KeptColumns.of(train.features, columns, f", by {how}", as_weka), train
        )
        return kept, in_order(selected, range(1, len(columns) + 2)) if as_weka else selected

    def ranking(self, train: Task, seed: int = 1) -> Ranking:
        method = self.method_for(train)
        if method == "relieff":
            require_scorable(train, method)
            samples = None if self.samples == "all" else self.samples
            seed = seed if self.sample_seed is None else self.sample_seed
            scores = relieff_scores(train, self.neighbours, samples, seed)
        else:
            scores = column_scores(train, cast(Ranker, method))
        merits = np.abs(scores) if method == "correlation" and self.order == "file" else scores
        # Scores that only rounding parts are tied.
        if self.order == "weka":
            columns = np.array(weka_order(merits.round(12).tolist())[::-1], np.int64)
        else:
            columns = np.argsort(-merits.round(12), kind="stable")
        columns = columns[: self._size]
        if self.threshold is not None:
            columns = columns[merits[columns] > self.threshold]
        return Ranking(columns, scores[columns])

    def search(self, train: Task, seed: int) -> SearchResult:
        method = self.method_for(train)
        if method in WITH_CFS:
            return self._search_by_merit(train)
        require_class(train, f"a {method} search")
        if self.learner is None:
            raise MlrunError(f"a {method} search needs a learner.", "Name one with --learner.")
        if self.threshold is not None:
            raise MlrunError(f"a {method} search takes no threshold.", "Limit it with --top.")
        metric = judging_metric(self.metric, train.kind)
        scorer = SubsetScorer(train, self.learner, metric, self.folds, seed)
        if method == "genetic":
            path = list(genetic(scorer, self._size, self.population, self.generations, seed))
        else:
            path = stepwise(scorer, method == "forward", self._size, self.patience or 1)
        chosen = path[-1] if self._size else scorer.best(path)
        if np.isnan(chosen.score):
            raise MlrunError(
                f"{metric.name} is undefined for the columns that the search tried.",
                "Choose another metric.",
            )
        return SearchResult(
            path, chosen, metric, len(scorer.splits), len(scorer.scores), chosen.score
        )

    def _search_by_merit(self, train: Task) -> SearchResult:
        require_scorable(train, "cfs")
        scorer, forward = CfsScorer(train), self.direction == "forward"
        if self.search_name == "greedy":
            path, tried = greedy_search(scorer, forward)
        else:
            path, tried = best_first_search(scorer, forward, self.patience or _BEST_FIRST_PATIENCE)
        # Best-first improves on its best many times within a step: the last of each size will do.
        path = [list(run)[-1] for _, run in groupby(path, lambda trial: len(trial.columns))]
        best = path[-1]
        if self.locally_predictive:
            columns = scorer.with_locally_predictive(best.columns)
            path += [scorer.trial(columns)] * (columns != best.columns)
        return SearchResult(path, path[-1], None, 0, tried, best.score)

    @property
    def _size(self) -> int | None:
        return None if self.top == "all" else self.top
