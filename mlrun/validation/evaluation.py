"""A learner validated on a problem, with the figures that follow."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from time import perf_counter

import numpy as np

from mlrun.data.checks.repeats import by_first_appearance, copied_share
from mlrun.data.problem import Problem
from mlrun.support.errors import MlrunError
from mlrun.support.memory import require_memory
from mlrun.support.progress import tracked
from mlrun.support.record import Record
from mlrun.validation.chronology import follows, future_warning, latest_time, two_roles_warning
from mlrun.validation.last_value import last_known_values
from mlrun.validation.learner import Learner, Model, fit_model
from mlrun.validation.metrics import CLASS_FIGURES, MACRO, WEIGHTED, Metric, summary_metrics
from mlrun.validation.nesting import behind_shorthands
from mlrun.validation.predictions import Predictions
from mlrun.validation.preparation import prepared_once
from mlrun.validation.resampling import Run, Split, resample
from mlrun.validation.scheme import Scheme
from mlrun.validation.tally import Tally


class Setup(Record):
    """Everything about a validation but the learner, so that rivals get the same splits."""

    problem: Problem
    scheme: Scheme
    seed: int = 1
    test: Problem | None = None
    costs: np.ndarray | None = None
    trained_until: float | None = None
    """The latest time that a saved model has learnt from, where `problem` is its test data."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "scheme", self.scheme.for_task(self.tested.task))

    @property
    def tested(self) -> Problem:
        """The problem whose rows the predictions refer to."""
        return self.test or self.problem

    @property
    def is_optimistic(self) -> bool:
        """Whether models have seen the rows that they are tested on, or later ones."""
        return self.scheme.name == "training" or self._future_warning is not None

    @cached_property
    def _future_warning(self) -> str | None:
        until = latest_time(self.problem.task) if self.test else self.trained_until
        return future_warning(self.problem, self.scheme, self.tested.task, until)

    @cached_property
    def warnings(self) -> list[str]:
        train, test = self.problem, self.tested
        warnings = list(dict.fromkeys([*train.dataset.warnings, *test.dataset.warnings]))
        if about_time := self._future_warning or two_roles_warning(train, self.scheme):
            warnings.append(about_time)
        if getattr(self.scheme, "order", "") == "file" and train.task.kind == "classification":
            runs = 1 + np.count_nonzero(np.diff(train.task.classes))
            if 1 < runs <= train.task.class_count:
                warnings.append(
                    "The file is sorted by class, so its first rows are no fair sample."
                )
        is_split = not self.scheme.trains_on_everything and test.task.groups is None
        if is_split and (share := copied_share(test.task.features)):
            warnings.append(
                f"About {share:.0%} of the rows repeat an earlier one, so test rows are trained on "
                "too. Unless rows repeat by nature, the figures are optimistic: remove the copies, "
                "or add --copies together."
            )
        if test is not train:
            from mlrun.data.row_hashes import row_hashes

            seen = np.isin(row_hashes(test.task), row_hashes(train.task))
            if seen.mean() > 0.5:
                warnings.append(
                    f"{seen.sum():,} of the {len(seen):,} test rows are in the training data too. "
                    "Unless rows repeat by nature, the figures are optimistic."
                )
        return warnings

    def splits(self) -> Iterator[Split]:
        if self.test is None:
            return self.scheme.splits(self.problem.task, self.seed)
        return self.scheme.splits_with(self.problem.task, self.test.task, self.seed)

    def require_memory_for_predictions(self) -> None:
        task = self.tested.task
        require_memory(
            8 * self.scheme.predictions_held(task) * (task.class_count + 3),
            "keeping every prediction"
            + f" for {task.class_count:,} classes" * (task.class_count > 1),
            f"Repeat less, or choose another --class if you do not mean '{task.target.name}'.",
        )

    def evaluate(self, learner: Learner) -> "Evaluation":
        self.require_memory_for_predictions()
        task = self.problem.task
        if self.test is None:
            runs = self.scheme.run(learner, task, self.seed)
        else:
            runs = resample(learner, self.splits(), self.scheme.trains_on_everything)
        return self.scored(learner, tracked(runs, self.scheme.split_count(task), "folds"))

    def scored(self, learner: Learner, runs: Iterable[Run]) -> "Evaluation":
        fits: list[Run] = []

        def predictions_of(run: Run) -> Predictions:
            fits.append(run._replace(predictions=None))  # type: ignore[arg-type]
            return run.predictions

        held_out = replace(Predictions.pooled(map(predictions_of, runs)), costs=self.costs)
        if not len(held_out.scored()):
            raise MlrunError(
                "no test row has a class, so there is nothing to score.",
                "For rows without a class, use mlrun train and mlrun predict.",
                self.tested.dataset.origin,
            )
        if _pools_as_constant(learner) and held_out.are_zerors():
            held_out = held_out.with_constant_decision()
        predictions, estimate = self.scheme.estimate(
            held_out, learner, self.problem.task, self.seed
        )
        return Evaluation(
            predictions,
            self,
            learner,
            held_out,
            estimate,
            facts=[run.facts for run in fits],
            training_seconds=sum(run.training_seconds for run in fits),
            testing_seconds=sum(run.testing_seconds for run in fits),
            fitted=(fits[0].model, fits[0].training_seconds) if fits[0].model else None,
        )


class Figures(Record):
    """The figures of some predictions, worked out on first use."""

    predictions: Predictions

    @cached_property
    def tally(self) -> Tally:
        return Tally(self.predictions, as_weka=True, zeror_shifts=True)

    @cached_property
    def summary(self) -> dict[str, float]:
        return {m.name: self.figure(m) for m in summary_metrics(self.predictions)}

    @cached_property
    def weighted(self) -> dict[str, float]:
        return dict(zip(CLASS_FIGURES, map(self.figure, WEIGHTED), strict=True))

    @cached_property
    def macro(self) -> dict[str, float]:
        return dict(zip(CLASS_FIGURES, map(self.figure, MACRO), strict=True))

    @cached_property
    def classes(self) -> dict[str, dict[str, float]]:
        """Each class's figures, by label."""
        with np.errstate(all="ignore"):
            figures = np.array([self.tally.class_figure(name)[0] for name in CLASS_FIGURES])
        return {
            label: dict(zip(CLASS_FIGURES, row, strict=True))
            for label, row in zip(self.predictions.target.labels, figures.T.tolist(), strict=True)
        }

    @property
    def unlabelled_weight(self) -> float:
        return float(self.predictions.weights[np.isnan(self.predictions.outcomes)].sum())

    def figure(self, metric: Metric) -> float:
        return float(metric.from_tally(self.tally)[0])


class Evaluation(Figures):
    setup: Setup
    learner: Learner
    held_out: Predictions
    """The splits' own predictions, which differ from `predictions` only in the bootstrap."""
    estimate: dict[str, float]
    facts: list[dict[str, float | str]]
    training_seconds: float
    testing_seconds: float
    fitted: tuple[Model, float] | None = None

    @cached_property
    def tally(self) -> Tally:
        shifts = not _pools_as_constant(self.learner)
        return Tally(self.predictions, as_weka=True, zeror_shifts=shifts)

    @cached_property
    def whole_model(self) -> tuple[Model, float]:
        """The model of all rows and the seconds that it took; fitted only if someone asks."""
        if self.fitted:
            return self.fitted
        task, seed = self.setup.problem.task, self.setup.seed
        base = task if self.setup.test and not self.setup.scheme.trains_on_everything else None
        learner, preparing = prepared_once(self.learner, base, seed)
        started = perf_counter()
        model = fit_model(learner, task, seed)
        return model, preparing + perf_counter() - started

    def of_baseline(self, metrics: list[Metric]) -> dict[str, float]:
        return figures_of(self.predictions.of_baseline(), metrics)

    def of_last_known_value(self, metrics: list[Metric]) -> dict[str, float] | None:
        return figures_of(self.last_known, metrics) if self.last_known else None

    @cached_property
    def last_known(self) -> Predictions | None:
        """The forecast that nothing changes; None unless the test rows are later."""
        setup, problem, series = self.setup, self.setup.problem, None
        if setup.scheme.goes_forward() and (groups := problem.column(problem.group)):
            series = by_first_appearance(groups[1])
        is_later = setup.test and follows(setup.test.task, latest_time(problem.task))
        if not (setup.scheme.goes_forward() or is_later):
            return None
        return last_known_values(self.predictions, setup.splits(), series)

    def per_split(self, metrics: list[Metric]) -> dict[str, np.ndarray]:
        tally = Tally(self.held_out, per_split=True)
        return {metric.name: metric.from_tally(tally) for metric in metrics}


def _pools_as_constant(learner: Learner) -> bool:
    return getattr(behind_shorthands(learner), "pooling", None) == "constant"


def figures_of(predictions: Predictions, metrics: list[Metric]) -> dict[str, float]:
    tally = Tally(predictions)
    return {metric.name: float(metric.from_tally(tally)[0]) for metric in metrics}
