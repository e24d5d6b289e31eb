"""Matching networks (Vinyals and others, 2016), without their full context embeddings."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.matching.space import MatchingSpace
from mlrun.learners.matching.training import Settings, trained
from mlrun.spec.options import option
from mlrun.support.stored import stored
from mlrun.support.text import counted
from mlrun.validation.learner import Learner, Model, learners
from mlrun.validation.predictions import softmax
from mlrun.validation.preparation import Prepared

_CELLS_PER_BLOCK = 2**21
_MOST_USUAL_STEPS = 3000
_MOST_USUAL_DROPOUT = 0.5
_INPUTS_FOR_FULL_DROPOUT = 500


@stored("matching-net-model")
@dataclass(frozen=True, eq=False)
class MatchingModel(Model):
    space: MatchingSpace
    examples: Task
    """In the order of their classes."""
    sharpness: float

    @cached_property
    def _points(self) -> Any:
        return self.space.points(self.examples.features)

    def predict(self, features: Table) -> np.ndarray:
        examples = self.examples
        present, starts = np.unique(examples.classes, return_index=True)
        predicted = np.zeros((len(features), examples.class_count))
        size = max(_CELLS_PER_BLOCK // len(examples), 1)
        for first in range(0, len(features), size):
            rows = np.arange(first, min(first + size, len(features)))
            cosines = self.space.points(features.take(rows)) @ self._points.T
            cosines = cosines if isinstance(cosines, np.ndarray) else cosines.toarray()
            attention = softmax(self.sharpness * cosines + np.log(examples.weights))
            predicted[np.ix_(rows, present)] = np.add.reduceat(attention, starts, axis=1)
        return predicted

    def describe(self) -> str:
        return (
            f"Matching network, with attention over {counted(len(self.examples), 'example')}\n"
            f"Space: {self.space.describe()}"
        )

    def facts(self) -> dict[str, float | str]:
        return {"size": len(self.examples)}


@learners.register("matching-net")
@dataclass(frozen=True, kw_only=True)
class MatchingNet(Learner):
    """Learn a space in which attention over a few examples classifies, even new classes."""

    needs_preparation: ClassVar[bool] = True

    channels: tuple[int, ...] | None = option(
        (16, 32, 64, 128),
        "For the columns of --filter pixels: the channels of each convolution, or none.",
        at_least=1,
        at_most=1024,
    )
    hidden: tuple[int, ...] = option((), "The units in each hidden layer.", at_least=1)
    dimensions: int = option(128, "How many numbers place a row in the space.", at_least=2)
    sharpness: float = option(
        50.0, "What multiplies the cosines before their softmax.", above=0, at_most=100
    )
    steps: int | None = option(
        None,
        f"How many episodes to train on. By default one for every two rows, up to "
        f"{_MOST_USUAL_STEPS:,}.",
        at_least=0,
    )
    batch_size: int = option(128, "The most rows in a training episode.", at_least=4, at_most=4096)
    learning_rate: float = option(0.02, "The size of a step, at its peak.", above=0, at_most=10)
    dropout: float | None = option(
        None,
        "The share of a row's inputs left out in training. By default it grows with their number, "
        f"up to {_MOST_USUAL_DROPOUT}; under convolutions it is 0.",
        at_least=0,
        below=1,
    )
    turns: bool = option(
        True, "Under convolutions, train on turned and mirrored pictures as further classes."
    )

    @property
    def prefers_tf_idf(self) -> bool:
        return True

    def fit(self, train: Task, seed: int) -> MatchingModel:
        return self._model(self._space(train, seed), train)

    def prepared(self, base: Task, seed: int) -> Learner:
        space = self._space(base, seed)
        return Prepared(self, lambda examples, _: self._model(space, examples))

    def _model(self, space: MatchingSpace, examples: Task) -> MatchingModel:
        by_class = examples.take(np.argsort(examples.classes, kind="stable"))
        return MatchingModel(space, by_class, self.sharpness)

    def _space(self, train: Task, seed: int) -> MatchingSpace:
        space = MatchingSpace.untrained(train, takes_pictures=bool(self.channels))
        steps = min(len(train) // 2, _MOST_USUAL_STEPS) if self.steps is None else self.steps
        if not steps or np.count_nonzero(np.bincount(train.classes) > 1) < 2:
            return space
        width = 0 if space.side else space.encoding.width
        dropout = _MOST_USUAL_DROPOUT * min(width / _INPUTS_FOR_FULL_DROPOUT, 1)
        settings = Settings(*(getattr(self, name) for name in Settings._fields))._replace(
            channels=self.channels if self.channels and space.side else (),
            steps=steps,
            dropout=dropout if self.dropout is None else self.dropout,
        )
        return trained(space, train, settings, seed % 2**64)
