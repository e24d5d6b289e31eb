"""What an explainer is, and the explainers that are made of others."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mlrun.data.table import Table

_MOST_SCORES_FOR_FINE_STEPS = 30


class Term(NamedTuple):
    """What can get a contribution: a column, or one word of a text column."""

    column: int
    word: str = ""
    """How the word is shown, as in: message has 'free'."""


class Explainer:
    """Splits a model's outputs, less their `baseline`, among the `terms`."""

    baseline: np.ndarray
    """One number for each output."""
    terms: list[Term]
    is_sampled = False
    """Whether any of its contributions are estimates."""

    def contributions(self, features: Table, mix: np.ndarray) -> np.ndarray:
        """For each row and term, what it adds to the sum of the outputs times that row of `mix`.
        So the work and the result need no axis for the classes."""
        raise NotImplementedError


class WeightedSum(Explainer):
    def __init__(
        self, parts: Sequence[Explainer], weights: Sequence[float], constant: float = 0
    ) -> None:
        self._parts = list(zip(parts, weights, strict=True))
        self.baseline = constant + np.asarray(weights) @ [part.baseline for part in parts]
        self.terms, places = merged([term for part in parts for term in part.terms])
        self._places = np.split(
            places, np.cumsum([len(part.terms) for part in parts[:-1]], dtype=int)
        )
        self.is_sampled = any(part.is_sampled for part in parts)

    def contributions(self, features: Table, mix: np.ndarray) -> np.ndarray:
        total = np.zeros((len(features), len(self.terms)))
        for (part, weight), places in zip(self._parts, self._places, strict=True):
            total[:, places] += part.contributions(features, weight * mix)
        return total


class Linked(Explainer):
    """A function, such as softmax, of scores that another explainer splits.

    A score's contributions are multiplied by the function's mean slope on the way from the baseline
    to the row. With one score they keep their signs and proportions.
    """

    def __init__(
        self,
        inner: Explainer,
        scores: Callable[[Table], np.ndarray],
        link: Callable[[np.ndarray], np.ndarray],
    ) -> None:
        self._inner, self._scores, self._link = inner, scores, link
        self.baseline = np.ravel(link(inner.baseline[None]))
        self.terms, self.is_sampled = inner.terms, inner.is_sampled

    def contributions(self, features: Table, mix: np.ndarray) -> np.ndarray:
        start, end = self._inner.baseline, self._scores(features).reshape(len(features), -1)
        count = len(start)
        if len(self.baseline) > 1:
            # Probabilities add up to 1, so the others tell how one moves that rounds to 1.
            mix = mix - mix[:, [self.baseline.argmax()]]
        steps = 8 if 1 < count <= _MOST_SCORES_FOR_FINE_STEPS else 2
        scores, reached = np.tile(start, (len(end), 1)), mix @ self.baseline
        rises = np.zeros(end.shape)
        # One score moves at a time, so that the rises add up exactly.
        for step, share in enumerate(np.arange(1, steps + 1) / steps):
            for at in range(count)[:: -1 if step % 2 else 1]:
                scores[:, at] = (1 - share) * start[at] + share * end[:, at]
                now = (self._link(scores).reshape(mix.shape) * mix).sum(axis=1)
                rises[:, at] += now - reached
                reached = now
        slopes = np.divide(rises, end - start, out=np.zeros(end.shape), where=end != start)
        return self._inner.contributions(features, slopes)


def column_terms(columns: Sequence[int] | np.ndarray) -> list[Term]:
    return [Term(int(column)) for column in columns]


def merged(terms: Sequence[Term]) -> tuple[list[Term], np.ndarray]:
    """The distinct terms, and the place of each given one among them."""
    places = {term: at for at, term in enumerate(sorted(set(terms)))}
    return list(places), np.array([places[term] for term in terms], np.intp)


def summed(values: np.ndarray, places: np.ndarray, width: int) -> np.ndarray:
    """Each value added to the column that `places` gives for it."""
    cells = np.arange(len(values))[:, None] * width + places
    sums = np.bincount(cells.ravel(), values.ravel(), len(values) * width)
    return sums.reshape(len(values), width).astype(float, copy=False)
