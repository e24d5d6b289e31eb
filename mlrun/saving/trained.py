"""A fitted model with all that is needed to use it on new rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from mlrun.data.background import unknown_background
from mlrun.data.reading.schema import Schema
from mlrun.data.row_hashes import checksum
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.support.errors import MlrunError
from mlrun.support.stored import stored
from mlrun.support.version import VERSION
from mlrun.validation.answers import Answers
from mlrun.validation.learner import Learner, MetaModel, Model


@stored("trained-model")
@dataclass(frozen=True, eq=False)
class TrainedModel(MetaModel):
    learner: Learner
    model: Model
    schema: Schema
    baseline: np.ndarray
    """ZeroR's answer from the training rows, for relative errors."""
    data_name: str
    instances: int
    checksum: int
    seed: int
    training_seconds: float
    version: str = VERSION
    group: str = ""
    """The name of the training data's column of groups, if any."""
    group_hashes: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint64))
    latest_time: float | None = None
    """Of the training rows, if they were split by time."""
    weight: float | None = None
    """Of the training rows that have a class; format 1 did not keep it."""
    earlier_checksums: tuple[int, ...] = ()
    """Of the data that it learned before `checksum`'s, if it was updated."""
    background: Table | None = None
    """What sampled contributions start from; format 1 did not keep it."""
    origin: str = ""
    """The file that it was read from, if any."""

    @property
    def background_rows(self) -> Table:
        return self.background or unknown_background(self.schema.features)

    def has_learned(self, task: Task) -> bool:
        """Whether these are the very rows of its training, or of an update."""
        return checksum(task) in (self.checksum, *self.earlier_checksums)

    def answer(self, features: Table) -> Answers:
        with damage_reported(self.origin):
            answers = self.model.answer(features)
            if answers.predicted.shape != (len(features), *self.baseline.shape):
                raise ValueError("its predictions do not fit its class")
            return answers

    def describe(self) -> str:
        with damage_reported(self.origin):
            return self.model.describe().strip("\n")

    def explain(self, row: Table) -> str | None:
        with damage_reported(self.origin):
            return self.model.explain(row)

    def facts(self) -> dict[str, float | str]:
        with damage_reported(self.origin):
            return dict(self.model.facts())


@contextmanager
def damage_reported(file: str) -> Iterator[None]:
    """What was read from a file can be wrong in any way, and so fail in any way."""
    try:
        yield
    except (MlrunError, MemoryError):
        raise
    except Exception as error:
        if not file:
            raise
        raise MlrunError(
            f"this model file is damaged ({str(error)[:200] or type(error).__name__}).",
            "Restore it from a copy, or train the model again.",
            file,
        ) from error
