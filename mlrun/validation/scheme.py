"""What a scheme of validation is. `schemes.py` declares them."""

from collections.abc import Iterator
from typing import ClassVar

from mlrun.data.task import Task
from mlrun.spec.component import Component
from mlrun.support.errors import MlrunError
from mlrun.support.record import Record
from mlrun.validation.learner import Learner
from mlrun.validation.predictions import Predictions
from mlrun.validation.resampling import Run, Split, resample
from mlrun.validation.splits import whole_split


class Scheme(Component, Record):
    """Yields splits. `run` differs from looping over them only where one pass can do the same."""

    heading: ClassVar[str]
    trains_on_everything: ClassVar[bool] = False
    has_own_figures: ClassVar[bool] = False

    def may_group_copies(self) -> bool:
        """Whether keeping the copies of a row together leaves the scheme what was asked for."""
        return True

    def goes_forward(self) -> bool:
        """Whether it tests only on rows that are later than those it trains on."""
        return False

    def shuffles(self) -> bool:
        """Whether chance decides which rows train and which test."""
        return not (self.trains_on_everything or self.goes_forward())

    def for_task(self, task: Task) -> "Scheme":
        """With the options filled in whose defaults depend on the data."""
        return self

    def splits(self, task: Task, seed: int) -> Iterator[Split]:
        raise MlrunError(f"{self.name} validation cannot be used here.", "Use --validation cv.")

    def splits_with(self, task: Task, test: Task, seed: int) -> Iterator[Split]:
        """In place of `splits`, where there is a test file."""
        yield whole_split(task, seed, test)

    def split_count(self, task: Task) -> int:
        return 1

    def predictions_held(self, test: Task) -> float:
        """How many the validation holds at its peak, copies included."""
        return 2 * len(test) * getattr(self, "repeats", 1)

    def title(self, task_kind: str) -> str:
        """The heading of the summary, which is Weka's where Weka has the scheme."""
        return self.heading

    def description(self) -> str:
        """What the report gives as the test mode."""
        raise NotImplementedError

    def run(self, learner: Learner, task: Task, seed: int) -> Iterator[Run]:
        return resample(learner, self.splits(task, seed), self.trains_on_everything)

    def estimate(
        self, held_out: Predictions, learner: Learner, task: Task, seed: int
    ) -> tuple[Predictions, dict[str, float]]:
        """The predictions that the report scores, and figures that only this scheme has."""
        return held_out, {}
