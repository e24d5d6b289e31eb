"""How much each column, by itself, says about the class."""

from typing import Literal

import numpy as np

from mlrun.data.encoding import Encoding, label_weights
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.filter import refuse_unstructured, require_class
from mlrun.filters.sorted_cells import column_scanner
from mlrun.validation.baseline import class_weights

Ranker = Literal["info-gain", "gain-ratio", "correlation"]

_ROUNDING = 1e-12


def require_scorable(train: Task, method: str, advice_for_numbers: str = "") -> None:
    require_class(train, method, advice_for_numbers)
    refuse_unstructured(train.features, f"{method} cannot score")


def column_scores(train: Task, method: Ranker) -> np.ndarray:
    """Weka's scores. Only a number's correlation with a numeric class can be negative."""
    require_scorable(train, method, "" if method == "correlation" else "Use --method correlation.")
    attributes = train.features.attributes
    is_numeric = np.array([each.is_numeric for each in attributes], bool)
    if method == "correlation":
        scores = _correlations(train.labelled(), is_numeric)
        return np.where(np.abs(scores) > _ROUNDING, scores.clip(-1, 1), 0)
    gains, entropies = np.empty((2, len(attributes)))
    column_scanner(train, by_class=True).information(is_numeric.view(np.uint8), gains, entropies)
    gains[gains < _ROUNDING] = 0
    return gains if method == "info-gain" else gains / np.where(gains > 0, entropies, 1)


def _correlations(train: Task, is_numeric: np.ndarray) -> np.ndarray:
    """Missing cells count as the mean or mode. Each label and each class counts as a 0/1 column,
    and the sizes of their correlations are averaged by how common they are."""
    train = train.with_weights(train.weights / train.weights.sum())
    outcome = _NominalTarget(train) if train.kind == "classification" else _NumericTarget(train)
    scores = np.zeros(len(is_numeric))
    numbers = train.features
    if not is_numeric.all():
        numbers = numbers.select(np.flatnonzero(is_numeric).tolist())
    matrix = Encoding.fit(numbers, train.weights, "standardise").matrix(numbers, limit=1e150)
    means = train.weights @ matrix
    variances = _mean_squares(matrix, train.weights) - means**2
    scores[is_numeric] = _per_deviation(outcome.with_columns(matrix, means), variances)
    for column in np.flatnonzero(~is_numeric).tolist():
        shares = label_weights(train.features, column, train.weights)
        if np.count_nonzero(shares) > 1:
            mode = int(shares.argmax())
            codes = np.nan_to_num(train.features.column(column), nan=mode).astype(int)
            shares = np.bincount(codes, train.weights)
            covariances = outcome.with_labels(codes, shares)
            scores[column] = shares @ _per_deviation(covariances, shares * (1 - shares))
    return scores


def _mean_squares(matrix: np.ndarray, shares: np.ndarray) -> np.ndarray:
    if isinstance(matrix, np.ndarray):
        return np.einsum("i,ij,ij->j", shares, matrix, matrix)  # makes no second matrix
    return shares @ (matrix * matrix)


def _per_deviation(covariances: np.ndarray, variances: np.ndarray) -> np.ndarray:
    return covariances / np.sqrt(np.where(variances > _ROUNDING, variances, np.inf))


class _NumericTarget:
    """Covariances with a standardised numeric class."""

    def __init__(self, train: Task) -> None:
        outcomes = Table([train.target], train.outcomes[:, None])
        encoding = Encoding.fit(outcomes, train.weights, "standardise")
        self.weighted = train.weights * encoding.matrix(outcomes)[:, 0]

    def with_columns(self, matrix: np.ndarray, means: np.ndarray) -> np.ndarray:
        return self.weighted @ matrix

    def with_labels(self, codes: np.ndarray, shares: np.ndarray) -> np.ndarray:
        return np.abs(np.bincount(codes, self.weighted))


class _NominalTarget:
    """The mean size of the covariances with each standardised class indicator."""

    def __init__(self, train: Task) -> None:
        self.train = train
        self.shares = class_weights(train)
        self.factors = _per_deviation(self.shares, self.shares * (1 - self.shares))

    def with_columns(self, matrix: np.ndarray, means: np.ndarray) -> np.ndarray:
        order = np.argsort(self.train.classes, kind="stable")
        covariances = np.zeros(len(means))
        for code, rows in enumerate(np.split(order, np.bincount(self.train.classes).cumsum()[:-1])):
            sums = self.train.weights[rows] @ matrix[rows]
            covariances += self.factors[code] * np.abs(sums - self.shares[code] * means)
        return covariances

    def with_labels(self, codes: np.ndarray, shares: np.ndarray) -> np.ndarray:
        expected = np.outer(shares, self.shares)
        cells = codes * len(self.shares) + self.train.classes
        found = np.bincount(cells, self.train.weights, expected.size).reshape(expected.shape)
        return np.abs(found - expected) @ self.factors
