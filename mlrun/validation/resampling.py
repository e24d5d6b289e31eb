"""The one loop that fits on training rows and predicts test rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from time import perf_counter
from typing import NamedTuple, TypeVar

import numpy as np

from mlrun.data.task import Task
from mlrun.support.threads import thread_map
from mlrun.validation.answers import Answers
from mlrun.validation.baseline import baseline, class_weights
from mlrun.validation.learner import Learner, Model, fit_model, predict_variants
from mlrun.validation.predictions import Predictions
from mlrun.validation.preparation import prepared_once

Result = TypeVar("Result")

_FEW_CELLS = 25_000


class Split(NamedTuple):
    """Row positions only, so that a split which waits its turn holds no data."""

    task: Task
    train_rows: np.ndarray
    test_rows: np.ndarray
    seed: int
    test_task: Task | None = None
    """What `test_rows` refer to, where that is another file."""
    trained_classes_only: bool = False
    base: Task | None = None
    """Rows of other classes, on which the learner is prepared first."""

    @property
    def train(self) -> Task:
        return self.task.take(self.train_rows)

    @property
    def test(self) -> Task:
        return (self.task if self.test_task is None else self.test_task).take(self.test_rows)


class Run(NamedTuple):
    """The result of one fit, or of one pass that stands for many."""

    predictions: Predictions
    training_size: float
    training_seconds: float
    testing_seconds: float
    facts: dict[str, float | str]
    model: Model | None = None


def resample(learner: Learner, splits: Iterable[Split], keep_models: bool = False) -> Iterator[Run]:
    """The run of each split, in order, on as many threads as are allowed."""
    return _for_each(splits, lambda split: run_split(learner, split, keep_models))


def run_split(learner: Learner, split: Split, keep_model: bool = False) -> Run:
    train, test = split.train, split.test
    started = perf_counter()
    learner, _ = prepared_once(learner, split.base, split.seed)
    model = fit_model(learner if keep_model else learner.for_scoring(), train, split.seed)
    fitted = perf_counter()
    answers = model.answer(test.features)
    seconds = fitted - started, perf_counter() - fitted
    (predictions,) = _predictions(split, train, test, [answers])
    return Run(predictions, len(train), *seconds, model.facts(), model if keep_model else None)


def resample_variants(variants: Sequence[Learner], splits: Iterable[Split]) -> list[Predictions]:
    """Each learner's pooled predictions on the same splits."""
    by_split = _for_each(splits, lambda split: run_variants(variants, split))
    return [Predictions.pooled(parts) for parts in zip(*by_split, strict=True)]


def run_variants(variants: Sequence[Learner], split: Split) -> list[Predictions]:
    """Each learner's predictions on one split, sharing what work they can."""
    train, test = split.train, split.test
    answers = predict_variants(variants, train, test.features, split.seed)
    return _predictions(split, train, test, answers)


def score_model(model: Model, test: Task, training_baseline: np.ndarray) -> Run:
    """The run of a model that was fitted earlier."""
    started = perf_counter()
    answers = model.answer(test.features)
    seconds = perf_counter() - started
    predictions = _of_one_split(
        test, np.arange(len(test)), answers, Answers(training_baseline[None])
    )
    return Run(predictions, np.nan, np.nan, seconds, model.facts(), model)


def _for_each(splits: Iterable[Split], work: Callable[[Split], Result]) -> Iterator[Result]:
    splits = iter(splits)
    first = list(islice(splits, 1))
    cells = sum(len(split.task) * len(split.task.features.attributes) for split in first)
    return thread_map(work, chain(first, splits), may_be_quick=cells < _FEW_CELLS)


def _predictions(split: Split, train: Task, test: Task, each: list[Answers]) -> list[Predictions]:
    of_zeror = Answers(baseline(train)[None])
    if split.trained_classes_only:
        trained = class_weights(train) > 0
        of_zeror, *each = (_among(answers, trained) for answers in (of_zeror, *each))
    return [_of_one_split(test, split.test_rows, answers, of_zeror) for answers in each]


def _of_one_split(test: Task, rows: np.ndarray, answers: Answers, of_zeror: Answers) -> Predictions:
    answers = answers.for_classes(test.class_count)
    baselines = of_zeror.for_classes(test.class_count).predicted
    first = np.zeros(len(rows), dtype=np.int32)
    return Predictions(
        test.target, rows, test.outcomes, test.weights, answers, first, baselines, first
    )


def _among(answers: Answers, is_allowed: np.ndarray) -> Answers:
    """With every other class ruled out."""
    kept = np.maximum(answers.predicted, np.finfo(float).tiny) * is_allowed
    predicted, chosen = kept / kept.sum(axis=1, keepdims=True), answers.chosen
    if chosen is not None:
        chosen = np.where(is_allowed[chosen], chosen, predicted.argmax(axis=1))
    sets = None if answers.intervals is None else answers.intervals & is_allowed
    return Answers(predicted, chosen, sets)
