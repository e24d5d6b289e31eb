"""What each threshold on a class's probability would catch; ROC and PRC areas follow from it."""

from typing import NamedTuple

import numpy as np

from mlrun.validation.predictions import Predictions


class ThresholdCounts(NamedTuple):
    thresholds: np.ndarray
    """The distinct scores, falling."""
    true_positives: np.ndarray
    """The weight of the positives that score at least the threshold."""
    false_positives: np.ndarray

    def roc_area(self) -> float:
        """The chance that a positive outscores a negative, ties counting half."""
        caught, alarms = self.true_positives, self.false_positives
        if not (caught[-1] and alarms[-1]):
            return np.nan
        doubled = alarms[0] * caught[0] + np.diff(alarms) @ (caught[1:] + caught[:-1])
        return doubled / (2 * caught[-1] * alarms[-1])

    def prc_area(self) -> float:
        """Precision averaged over recall, without interpolation."""
        caught = self.true_positives
        if not caught[-1]:
            return np.nan
        precision = caught / (caught + self.false_positives)
        return (caught[0] * precision[0] + np.diff(caught) @ precision[1:]) / caught[-1]


def threshold_counts(
    scores: np.ndarray, positive: np.ndarray, weights: np.ndarray
) -> ThresholdCounts:
    """For at least one row, with weights above 0."""
    order = scores.argsort()[::-1]
    scores = scores[order]
    last_of_score = np.append(scores[1:] != scores[:-1], True)
    scores, positive = scores[last_of_score], positive[order]

    def reached(counted: np.ndarray) -> np.ndarray:
        totals = weights[order]
        totals *= counted  # in place, since this is where a large run's memory peaks
        return totals.cumsum(out=totals)[last_of_score]

    return ThresholdCounts(scores, reached(positive), reached(~positive))


def class_threshold_counts(scored: Predictions, code: int) -> ThresholdCounts:
    return threshold_counts(scored.predicted[:, code], scored.outcomes == code, scored.weights)
