"""How far a figure would move with other test rows: 95% confidence intervals.

Each figure is a weighted mean of a loss for each prediction. Its standard error is the
cluster-robust one, so predictions that depend on each other count as one unit.
"""

import math
from typing import NamedTuple

import numpy as np

from mlrun.data.checks.repeats import by_first_appearance
from mlrun.validation.answers import Answers
from mlrun.validation.evaluation import Evaluation, Setup
from mlrun.validation.losses import ROW_LOSSES, Losses
from mlrun.validation.metrics import Metric

FEWEST_UNITS = 5
_STRETCHES = 10
_Z = 1.959963984540054
_STUDENT_TERMS = (_Z, 2.372271, 2.822499, 2.555850, 1.589534)
"""The Cornish-Fisher series of t's 97.5% quantile in 1/df. Importing scipy would double a run."""


class Interval(NamedTuple):
    low: float
    high: float


def student_quantile(degrees: int) -> float:
    """Within 0.04% from 4 degrees of freedom on."""
    return sum(term / degrees**power for power, term in enumerate(_STUDENT_TERMS))


class Uncertainty:
    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation, self._tally = evaluation, evaluation.tally
        self._scored = scored = evaluation.tally.scored
        self.unit, self._units = _units_of(evaluation.setup, scored.rows)
        if evaluation.setup.scheme.name == "episodes":
            self.unit, self._units = "episodes", scored.splits
        self.unit_count = int(np.count_nonzero(np.bincount(self._units)))

    @property
    def is_known(self) -> bool:
        return self.unit_count >= FEWEST_UNITS and self._evaluation.setup.scheme.name != "training"

    @np.errstate(all="ignore")
    def interval(self, metric: Metric) -> Interval | None:
        figure, estimate = self._evaluation.figure(metric), self._evaluation.estimate
        if not self.is_known or math.isnan(figure):
            return None
        if metric.name == "accuracy" and "interval_low" in estimate:
            return Interval(estimate["interval_low"], estimate["interval_high"])
        losses = _row_losses(metric, Losses.of(self._scored))
        mean, terms = self._mean(metric, losses)
        if metric.is_percentage:
            return self._wilson(metric, figure, terms)
        if mean <= 0 or losses.min() < 0:  # no errors at all, or costs that are gains
            return Interval(figure - self._margin(terms), figure + self._margin(terms))
        # Errors are skewed, so the interval is made for the logarithm of their mean.
        terms = terms / mean
        if metric.name == "r2":
            spread = self._tally.deviations(self._scored.outcomes) ** 2
            variance, of_variance = self._mean(metric, spread)
            factor = float(np.exp(self._margin(terms - of_variance / variance)))
            return Interval(1 - (1 - figure) * factor, 1 - (1 - figure) / factor)
        factor = float(np.exp(self._margin(terms) / (2 if metric.name == "rmse" else 1)))
        return Interval(figure / factor, figure * factor)

    @np.errstate(all="ignore")
    def lead(self, metric: Metric, baseline: Answers, entries: np.ndarray) -> int:
        """1 if the learner is clearly better on the same rows, -1 if clearly worse, or else 0.
        `entries` says which of the baseline's answers each prediction has."""
        own = _row_losses(metric, Losses.of(self._scored))
        theirs = _row_losses(metric, Losses(self._scored, baseline, entries))
        saved, terms = self._mean(metric, theirs - own)
        is_clear = abs(saved) > self._margin(terms) + 1e-9 * own.mean()
        return int(np.sign(saved)) if is_clear else 0

    def _shares(self, metric: Metric) -> np.ndarray:
        """Each prediction's weight in the figure."""
        weights = self._scored.weights
        if metric.name == "balanced_accuracy":
            weights = weights / self._tally.actual[0][self._scored.classes]
        return weights / weights.sum()

    def _mean(self, metric: Metric, losses: np.ndarray) -> tuple[float, np.ndarray]:
        """With what each prediction adds to its sampling error."""
        shares = self._shares(metric)
        mean = float(shares @ losses)
        if metric.name != "balanced_accuracy":
            return mean, shares * (losses - mean)
        classes = self._scored.classes
        by_class = np.bincount(classes, shares * losses) / np.bincount(classes, shares)
        return mean, shares * (losses - by_class[classes])

    def _margin(self, terms: np.ndarray) -> float:
        count = self.unit_count
        sums = terms if count == len(terms) else np.bincount(self._units, terms)
        return student_quantile(count - 1) * math.sqrt(sums @ sums * count / (count - 1))

    def _wilson(self, metric: Metric, share: float, terms: np.ndarray) -> Interval:
        """For the effective number of rows, which is at most what their weights allow."""
        spread = max(share * (1 - share), 0)
        # Without a miss, or a hit, nothing tells how alike the rows of a unit are.
        members = self._scored.rows if spread else self._units
        weights = np.bincount(members, self._shares(metric))
        step = _Z**2 * float(weights @ weights)
        if spread and self.unit != "rows":
            step = max(step, self._margin(terms) ** 2 / spread)
        centre, half = share + step / 2, math.sqrt(step * spread + step**2 / 4)
        return Interval(max((centre - half) / (1 + step), 0), min((centre + half) / (1 + step), 1))


def _row_losses(metric: Metric, losses: Losses) -> np.ndarray:
    return losses.zero_one() if metric.is_percentage else ROW_LOSSES[metric.name](losses)


def _units_of(setup: Setup, rows: np.ndarray) -> tuple[str, np.ndarray]:
    """What counts as independent, and the unit of each of these test rows."""
    task = setup.tested.task
    if task.groups is not None:
        return "groups", task.groups[rows]
    if task.times is not None:
        times = task.times[rows]
        earlier = np.sort(times).searchsorted(times)
        return "stretches of time", earlier * _STRETCHES // len(times)
    if (groups := setup.tested.column(setup.problem.group)) is not None:
        return "groups", by_first_appearance(groups[1])[rows]
    return "rows", rows
