"""Choosing options or learners by validation inside the training rows."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, NamedTuple, Self, cast

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.meta.candidates import (
    LEARNER,
    Candidate,
    behind_filters,
    every_candidate,
    random_candidates,
    resolved_grid,
    with_learner,
)
from mlrun.learners.meta.committee import Committee, averaged, fit_members
from mlrun.learners.meta.wrapping import WrappingModel
from mlrun.spec.component import Component, full_path, layers
from mlrun.spec.grid import MOST_COMBINATIONS, check_grid_size
from mlrun.spec.options import REQUIRED, option
from mlrun.support.errors import MlrunError
from mlrun.support.memory import require_memory_per_job
from mlrun.support.stored import stored
from mlrun.support.text import aligned, counted, decimals
from mlrun.support.threads import thread_map
from mlrun.validation.answers import Answers
from mlrun.validation.costs import cost_matrix, own_costs, read_costs
from mlrun.validation.learner import BOTH_TASKS, Data, Learner, Model, OutOfFoldFit, learners
from mlrun.validation.metrics import (
    Metric,
    check_judges,
    judging_metric,
)
from mlrun.validation.predictions import Predictions
from mlrun.validation.resampling import Split, run_variants
from mlrun.validation.splits import inner_splits

_SCORES_SHOWN = 25
_INNER_FOLDS = 5
_FEWEST_PACKED_CLASSES = 6
_USUAL_JUDGING = None, _INNER_FOLDS, 1, None
"""The defaults of the options in `Tuned._judging`."""


@stored("tuned-model")
@dataclass(frozen=True, eq=False)
class TunedModel(WrappingModel):
    chosen: str

    def facts(self) -> dict[str, float | str]:
        return {**self.model.facts(), "chosen": self.chosen}


@learners.register("tuned")
@dataclass(frozen=True, kw_only=True)
class Tuned(Learner):
    """Try options or learners by inner cross-validation, and fit the best on all training rows.

    A spec's `tune:` is short for this, and its `tuning:` holds the other options.
    """

    accepts: ClassVar[Data] = Data.ANY
    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    base: Learner = option(REQUIRED, "The learner whose options are tried.")
    tune: Mapping[str, Any] = option(
        REQUIRED, "The values to try, by option or path; under 'learner', whole learners."
    )
    search: Literal["grid", "random"] = option("grid", "Try every combination, or some at random.")
    tries: int = option(
        20, "How many a random search tries.", at_least=1, at_most=MOST_COMBINATIONS
    )
    metric: str | None = option(None, "What to judge by; by default accuracy, or rmse.")
    inner_folds: int = option(_INNER_FOLDS, "How many folds the inner validation has.", at_least=2)
    blend: int = option(
        1,
        "How many candidates to average, each added where it helps most.",
        at_least=1,
        at_most=100,
    )
    costs: Mapping[str, Any] | str | None = option(None, "The cost matrix for a cost metric.")

    def __post_init__(self) -> None:
        if not self.tune:
            raise MlrunError("'tune' is empty.", "Give values to try, as in 'tune: {k: [1, 3]}'.")
        check_judges(self.metric)
        object.__setattr__(self, "tune", resolved_grid(self.base, self.tune))
        object.__setattr__(self, "costs", self.costs and read_costs(self.costs))

    def holding(self, held: Component, path: str, value: Any) -> Self:
        """An option that is set from outside is no longer tuned, and holds for every candidate."""
        tune = {
            key: values
            for key, values in self.tune.items()
            if key == LEARNER or full_path(self.base, key) != path
        }
        if len(tune) < len(self.tune) or LEARNER in tune:
            return replace(self, tune=tune | {path: [value]})
        return replace(self, base=cast(Learner, held))

    def fit(self, train: Task, seed: int) -> Model:
        return self.fit_out_of_fold(train, seed)[0]

    def fit_out_of_fold(self, train: Task, seed: int) -> OutOfFoldFit:
        metric = judging_metric(self.metric, train.kind)
        candidates = self._candidates(train.kind, seed)
        tested, held_out = self._validated(candidates, train, seed)

        def score(answers: Answers) -> float:
            return metric.of(replace(tested, answers=answers))

        scores = [score(_unpacked(each)) for each in held_out]
        picks = Counter(_greedy_blend(held_out, scores, score, metric, self.blend))
        models = fit_members([candidates[at].learner for at in picks], train, seed)
        shares = tuple(count / self.blend for count in picks.values())
        labels = [candidates[at].label for at in picks]
        if len(picks) == 1:
            chosen, model = labels[0], models[0]
        else:
            chosen = " + ".join(f"{s:.2g} {label}" for s, label in zip(shares, labels, strict=True))
            model = Committee("A weighted average", models, shares)
        tuned = TunedModel(model, _preface(candidates, scores, metric, chosen), chosen)
        blended = averaged((_unpacked(held_out[at]) for at in picks), shares)
        return tuned, tested.rows, blended.predicted

    @property
    def _judging(self) -> tuple[object, ...]:
        return self.metric, self.inner_folds, self.blend, self.costs

    def _candidates(self, task_kind: str, seed: int) -> list[Candidate]:
        """A candidate that is tuned itself, and judges no differently, enters with all of its own.
        Those that cannot do the task stay out, so that one portfolio serves both tasks."""
        if self.search == "grid":
            own = every_candidate(self.base, self.tune)
        else:
            own = list(random_candidates(self.base, self.tune, self.tries, seed))
        flat: list[Candidate] = []
        for label, learner in own:
            core = behind_filters(learner)
            if isinstance(core, Tuned) and core._judging in (self._judging, _USUAL_JUDGING):
                inner = (each.learner for each in core._candidates(task_kind, seed))
                flat += [Candidate(str(each), with_learner(learner, each)) for each in inner]
            else:
                flat.append(Candidate(label, learner))
            check_grid_size(len(flat))
        able = [c for c in flat if all(task_kind in layer.tasks for layer in layers(c.learner))]
        return able or flat

    def _validated(
        self, candidates: list[Candidate], train: Task, seed: int
    ) -> tuple[Predictions, list[Sequence["_Packed"]]]:
        """The first candidate's predictions, and each one's answers to the same rows, by split."""
        require_memory_per_job(
            16 * len(candidates) * len(train) * (train.class_count + 5),
            f"tuning among {counted(len(candidates), 'candidate')}",
            "Try fewer values, or use 'search: random'.",
        )
        costs = own_costs([self])
        matrix = cost_matrix(costs, train.target) if costs else None
        variants = [candidate.learner for candidate in candidates]

        def run(split: Split) -> tuple[Predictions, list[_Packed]]:
            predictions = run_variants(variants, split)
            return predictions[0], [_Packed.of(each.answers) for each in predictions]

        runs = thread_map(run, inner_splits(train, self.inner_folds, seed), may_be_quick=True)
        firsts, by_split = zip(*runs, strict=True)
        return replace(Predictions.pooled(firsts), costs=matrix), [*zip(*by_split, strict=True)]


class _Packed(NamedTuple):
    """Answers without the probabilities that are their row's least. Of many classes, neighbours
    and trees give all but a few just that."""

    answers: Answers
    """If packed, `predicted` repeats a column of those least values, which takes no memory."""
    places: np.ndarray | None = None
    values: np.ndarray | None = None

    @classmethod
    def of(cls, answers: Answers) -> "_Packed":
        whole = answers.predicted
        if whole.size < _FEWEST_PACKED_CLASSES * len(whole) or not whole.size:
            return cls(answers)
        least = np.broadcast_to(whole.min(axis=1, keepdims=True), whole.shape)
        places = np.flatnonzero(whole != least)
        if 3 * len(places) > whole.size:
            return cls(answers)
        return cls(replace(answers, predicted=least), places, whole.take(places))

    def unpacked(self) -> Answers:
        if self.places is None:
            return self.answers
        predicted = self.answers.predicted.copy()
        predicted.ravel()[self.places] = self.values
        return replace(self.answers, predicted=predicted)


def _unpacked(parts: Sequence[_Packed]) -> Answers:
    return Answers.joined([part.unpacked() for part in parts])


def _greedy_blend(
    held_out: Sequence[Sequence[_Packed]],
    scores: Sequence[float],
    score: Callable[[Answers], float],
    metric: Metric,
    size: int,
) -> list[int]:
    """Ensemble selection with replacement (Caruana et al., 2004); its first pick is the best."""
    picks = [int(_ranking(scores, metric)[0])]
    while len(picks) < size:
        so_far = [_unpacked(held_out[at]) for at in picks]
        if all(each.chosen is None for each in so_far):  # then their mean stands for them
            so_far = [averaged(so_far, [1] * len(picks))]
        weights = [len(picks) / len(so_far)] * len(so_far) + [1]
        scores = [score(averaged([*so_far, _unpacked(each)], weights)) for each in held_out]
        picks.append(int(_ranking(scores, metric)[0]))
    return picks


def _ranking(scores: Sequence[float], metric: Metric) -> np.ndarray:
    """Best first, the earlier on a tie, and undefined scores last."""
    if np.isnan(scores).all():
        raise MlrunError(
            f"{metric.name} is undefined for every candidate on these training rows.",
            "Tune by another metric.",
        )
    return np.argsort(-metric.better * np.array(scores), kind="stable")


def _preface(
    candidates: Sequence[Candidate], scores: Sequence[float], metric: Metric, chosen: str
) -> str:
    best = _ranking(scores, metric)[:_SCORES_SHOWN]
    rows = [(decimals(scores[at]), candidates[at].label) for at in best]
    return (
        f"Chosen among {counted(len(candidates), 'candidate')}: {chosen}\n\n"
        f"Inner validation (the best score is optimistic):\n"
        f"{aligned([(metric.name, 'candidate'), *rows], '<')}"
    )
