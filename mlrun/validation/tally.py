"""The sums behind the metrics, for all predictions pooled or for every split at once."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from mlrun.support.threads import thread_map
from mlrun.validation.answers import Answers
from mlrun.validation.curves import class_threshold_counts
from mlrun.validation.losses import Losses
from mlrun.validation.predictions import Predictions

_ROWS_WORTH_THREADS = 50_000


class Tally:
    """Every result has one entry for each part: one part when pooled, else one for each split.
    0/0 gives NaN, which is how a figure is undefined, so callers silence numpy's warnings.

    So that learners can be compared, a class's figure is undefined only for lack of test rows, and
    ZeroR scores chance. For the figures of Weka's report, `as_weka` leaves those of a class that is
    never predicted undefined too, and `zeror_shifts` scores ZeroR by how its answer happens to
    shift from fold to fold.
    """

    def __init__(
        self,
        predictions: Predictions,
        per_split: bool = False,
        as_weka: bool = False,
        zeror_shifts: bool = False,
    ) -> None:
        self.as_weka = as_weka
        self.scored = predictions.scored()
        self._is_constant = not zeror_shifts and self.scored.are_zerors()
        if self._is_constant and not per_split:
            self.scored = self.scored.with_constant_decision()
        self.class_count = predictions.class_count
        self.part_count = predictions.split_count if per_split else 1
        self.parts = self.scored.splits if per_split else np.zeros_like(self.scored.splits)

    def total(self, values: np.ndarray | float) -> np.ndarray:
        weighted = self.scored.weights * values
        if self.part_count == 1:
            return weighted.sum(keepdims=True)
        return np.bincount(self.parts, weighted, self.part_count).astype(float)

    def mean(self, values: np.ndarray) -> np.ndarray:
        return self.total(values) / self.weight

    @cached_property
    def weight(self) -> np.ndarray:
        return self.total(1.0)

    @cached_property
    def errors(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean absolute and the mean squared error."""
        return self._errors(Losses.of(self.scored))

    @cached_property
    def baseline_errors(self) -> tuple[np.ndarray, np.ndarray]:
        return self._errors(Losses.of_zeror(self.scored))

    def _errors(self, losses: Losses) -> tuple[np.ndarray, np.ndarray]:
        width = self.class_count or 1
        return self.mean(losses.absolute()) / width, self.mean(losses.squared()) / width

    @cached_property
    def ranked(self) -> Predictions:
        """The predictions for figures that go by their order. ZeroR's are all tied."""
        if not self._is_constant or not len(self.scored):
            return self.scored
        predicted = self.scored.predicted
        return replace(
            self.scored, answers=Answers(np.full_like(predicted, predicted.mean(axis=0)))
        )

    # Classification

    def _by_class(self, codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
        cells = codes if self.part_count == 1 else self.parts * np.intp(self.class_count) + codes
        sums = np.bincount(cells, weights, self.part_count * self.class_count)
        return sums.astype(float).reshape(self.part_count, self.class_count)

    @cached_property
    def actual(self) -> np.ndarray:
        return self._by_class(self.scored.classes, self.scored.weights)

    @cached_property
    def predicted_counts(self) -> np.ndarray:
        return self._by_class(self.scored.decisions, self.scored.weights)

    @cached_property
    def true_positives(self) -> np.ndarray:
        right = self.scored.classes == self.scored.decisions
        return self._by_class(self.scored.classes, self.scored.weights * right)

    def confusion(self) -> np.ndarray:
        """All parts together: rows actual, columns predicted."""
        cells = self.scored.classes * np.intp(self.class_count) + self.scored.decisions
        sums = np.bincount(cells, self.scored.weights, self.class_count**2)
        return sums.astype(float).reshape(self.class_count, self.class_count)

    def class_figure(self, name: str) -> np.ndarray:
        """A figure for each part and class, taken against all other classes."""
        if name in ("roc_area", "prc_area"):
            return self._areas[0 if name == "roc_area" else 1]
        hits, actual, predicted = self.true_positives, self.actual, self.predicted_counts
        others, false_alarms = _of_other_classes(actual), predicted - hits
        if name in ("tp_rate", "recall"):
            return hits / actual
        if name in ("fp_rate", "specificity"):
            fp_rate = false_alarms / _if_positive(others)
            return fp_rate if name == "fp_rate" else 1 - fp_rate
        is_tested = actual > 0
        if name == "precision":
            figures = hits / predicted
        elif name == "f_measure":
            figures = 2 * hits / (_if_positive(actual) + _if_positive(predicted))
        else:  # Matthews' correlation
            spread = np.sqrt(actual * others * predicted * _of_other_classes(predicted))
            figures = (hits * others - false_alarms * actual) / _if_positive(spread)
            is_tested &= others > 0
        return figures if self.as_weka else np.where(is_tested, np.nan_to_num(figures), np.nan)

    def over_classes(self, figures: np.ndarray, weighted: bool) -> np.ndarray:
        """The average over the classes that have rows. A plain average is easier to score on with
        fewer classes, so it is undefined in a part that has only one, or lacks one."""
        weights = self.actual if weighted else self.actual > 0
        means = (np.where(self.actual > 0, figures, 0) * weights).sum(axis=1) / weights.sum(axis=1)
        if weighted:
            return means
        counts = np.count_nonzero(self.actual, axis=1)
        # Episodes have different classes by design, but each has as many as the others.
        has_all = (counts == self.actual.any(axis=0).sum()) | (counts.min() == counts.max())
        return np.where(has_all & (counts > 1), means, np.nan)

    @cached_property
    def _areas(self) -> np.ndarray:
        areas = np.full((2, self.part_count, self.class_count), np.nan)
        bounds = np.searchsorted(self.parts, np.arange(self.part_count + 1))
        ranked = self.ranked

        def measure(part_and_class: np.ndarray) -> tuple[float, float]:
            part, code = part_and_class
            counts = class_threshold_counts(ranked.take(slice(*bounds[part : part + 2])), code)
            return counts.roc_area(), counts.prc_area()

        present = np.argwhere(self.actual > 0)
        spread = thread_map if len(self.scored) / self.part_count > _ROWS_WORTH_THREADS else map
        for (part, code), both in zip(present, spread(measure, present), strict=True):
            areas[:, part, code] = both
        return areas

    # Regression

    def deviations(self, values: np.ndarray) -> np.ndarray:
        """Distances from the part's mean, which are exactly 0 where its values are all alike."""
        origins = np.zeros(self.part_count)
        origins[self.parts] = values
        shifted = values - origins[self.parts]
        return shifted - self.mean(shifted)[self.parts]

    def correlation(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Pearson's; 0 where either side is constant, as in Weka."""
        first, second = self.deviations(first), self.deviations(second)
        spread = np.sqrt(self.mean(first**2)) * np.sqrt(self.mean(second**2))
        ratio = self.mean(first * second) / np.where(np.isinf(spread), np.nan, spread)
        return np.where(spread == 0, 0, ratio.clip(-1, 1))

    def ranks(self, values: np.ndarray) -> np.ndarray:
        """Ranks that rise within each part; ties share their middle."""
        order = self._order(values)
        starts_part = np.diff(self.parts, prepend=-1) != 0
        runs = (starts_part | (np.diff(values[order], prepend=np.nan) != 0)).cumsum() - 1
        run_weights = np.bincount(runs, self.scored.weights[order])
        ranks = np.empty(len(values))
        ranks[order] = (run_weights.cumsum() - run_weights / 2)[runs]
        return ranks

    def median(self, values: np.ndarray) -> np.ndarray:
        order = self._order(values)
        reached = self.scored.weights[order].cumsum()
        middles = self.weight.cumsum() - self.weight / 2
        rising = np.append(values[order], np.nan)
        below, above = (rising[reached.searchsorted(middles, side)] for side in ("left", "right"))
        return np.where(self.weight > 0, (below + above) / 2, np.nan)

    def _order(self, values: np.ndarray) -> np.ndarray:
        order = values.argsort()
        return order[self.parts[order].argsort(kind="stable")]


def _of_other_classes(weights: np.ndarray) -> np.ndarray:
    return weights.sum(axis=1, keepdims=True) - weights


def _if_positive(divisors: np.ndarray) -> np.ndarray:
    return np.where(divisors > 0, divisors, np.nan)
