"""The space in which a matching network compares rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlrun.data.encoding import Encoding
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.linear.coding import fit_encoding, penalised_word_weight
from mlrun.learners.matching.layers import outputs
from mlrun.support.stored import stored

_FARTHEST = 1e6
_ROWS_PER_BLOCK = 256


@stored("matching-space")
@dataclass(frozen=True, eq=False)
class MatchingSpace:
    encoding: Encoding
    side: int
    """That of the picture whose pixels the columns are, or 0."""
    layers: tuple[np.ndarray, ...] = ()
    convolutions: int = 0
    """How many of the first layers are convolutions."""

    @classmethod
    def untrained(cls, train: Task, takes_pictures: bool) -> "MatchingSpace":
        """The scaled columns themselves."""
        encoding = fit_encoding(train, word_weight=penalised_word_weight(train))
        sources = {(each.number, each.picture_side) for each in train.features.attributes}
        side = sources.pop()[1] if len(sources) == 1 and takes_pictures else 0
        if not side or encoding.width not in (side**2, 3 * side**2):
            return cls(encoding, 0)
        # A convolution treats all places alike, so they share an offset.
        offsets = np.full_like(encoding.offsets, encoding.offsets.mean())
        return cls(replace(encoding, offsets=offsets), side)

    def inputs(self, features: Table) -> Any:
        """In single precision; a scipy CSR array if the encoding is sparse."""
        matrix = self.encoding.matrix(features, np.float32, "C", _FARTHEST)
        return matrix.reshape(len(features), self.side, self.side, -1) if self.side else matrix

    def points(self, features: Table) -> Any:
        """Each row's place, at length 1 so that products are cosines."""
        if not self.layers:
            return directions(self.encoding.matrix(features, limit=_FARTHEST))[0]
        points = np.empty((len(features), self.layers[-1].shape[1]))
        for start in range(0, len(features), _ROWS_PER_BLOCK):
            rows = np.arange(start, min(start + _ROWS_PER_BLOCK, len(features)))
            inputs = self.inputs(features.take(rows))
            # In single precision, a row's last digits would depend on the rows beside it.
            points[rows] = outputs(self.layers, inputs.astype(np.float64), self.convolutions)
        return directions(points)[0]

    def describe(self) -> str:
        if not self.layers:
            return "the scaled columns themselves"
        steps = [
            f"{self.side} by {self.side} pixels" if self.side else f"{self.encoding.width:,} inputs"
        ]
        for depth, layer in enumerate(self.layers):
            noun = "channels" if depth < self.convolutions else "units"
            steps.append(f"{layer.shape[1]:,} {noun}")
        return " -> ".join(steps)


def directions(vectors: Any) -> tuple[Any, np.ndarray]:
    """Each row divided by its length, and the lengths as a column."""
    lengths = np.sqrt((vectors * vectors).sum(axis=1)).clip(min=1e-12)[:, None]
    return vectors * (1 / lengths), lengths
