"""Ranking rows by a detector's scores, and judging the ranking by a class."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlrun.mining.outliers.detector import Detector
from mlrun.mining.points.rows import Rows
from mlrun.mining.points.space import Points
from mlrun.support.errors import MlrunError
from mlrun.validation.costs import class_code
from mlrun.validation.curves import ThresholdCounts, threshold_counts


@dataclass(frozen=True, eq=False)
class Detection:
    rows: Rows
    scores: np.ndarray
    positive: int | None
    """The class of the true outliers, if any row has a class."""

    @cached_property
    def order(self) -> np.ndarray:
        """The most unusual row first; of equal ones, the earliest."""
        return np.argsort(-self.scores, kind="stable")

    @cached_property
    def ranks(self) -> np.ndarray:
        ranks = np.empty_like(self.order)
        ranks[self.order] = np.arange(len(ranks)) + 1
        return ranks

    @cached_property
    def counts(self) -> ThresholdCounts | None:
        """Of the rows that have a class."""
        if self.positive is None:
            return None
        known = ~np.isnan(self.rows.outcomes)
        is_outlier = self.rows.outcomes[known] == self.positive
        return threshold_counts(self.scores[known], is_outlier, np.ones(len(is_outlier)))

    @cached_property
    def summary(self) -> dict[str, float]:
        # np.median would import masked arrays, which takes longer than a small run's work.
        middle = self.order[[(len(self.order) - 1) // 2, len(self.order) // 2]]
        figures = {
            "max_score": float(self.scores.max()),
            "median_score": float(self.scores[middle].mean()),
        }
        if self.counts is not None:
            figures["outliers"] = int(self.counts.true_positives[-1])
            figures["roc_area"] = float(self.counts.roc_area())
            figures["prc_area"] = float(self.counts.prc_area())
        return figures


def detect(detector: Detector, rows: Rows, positive: str | None, seed: int) -> Detection:
    rows.require_labels("the ROC area")
    code = _outlying_class(rows, positive)
    if len(rows) < 2:
        raise MlrunError("one row cannot be unusual among others.", "Give at least 2 rows.")
    points = Points.of(rows.features, rows.weights, detector.normalise)
    detector.refuse_weights(points)
    return Detection(rows, detector.scores(points, seed), code)


def _outlying_class(rows: Rows, label: str | None) -> int | None:
    if rows.target is None:
        if label is not None:
            raise MlrunError("--positive names a label of the class.", "Add --class.")
        return None
    named = None if label is None else class_code(rows.target, label)
    sizes = np.bincount(rows.outcomes[~np.isnan(rows.outcomes)].astype(np.int64))
    if not sizes.any():
        return None
    rarest = np.flatnonzero(sizes == sizes[sizes > 0].min())[-1]
    return int(rarest) if named is None else named
