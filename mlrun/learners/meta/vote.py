"""A vote among different learners."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from mlrun.data.task import Task
from mlrun.learners.meta.committee import Committee, fit_members
from mlrun.spec.options import REQUIRED, option
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted, listed
from mlrun.validation.learner import BOTH_TASKS, Data, Learner, learners


@learners.register("vote")
@dataclass(frozen=True, kw_only=True)
class Vote(Learner):
    """Fit several learners and combine their answers."""

    accepts: ClassVar[Data] = Data.ANY
    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    members: tuple[Learner, ...] = option(REQUIRED, "The learners that vote.")
    combine: Literal["average", "majority"] = option(
        "average", "Average the probabilities or numbers, or count each member's chosen class."
    )
    weights: tuple[float, ...] = option(
        (), "Each member's say; by default equal.", above=0, at_most=10**9
    )

    def __post_init__(self) -> None:
        if not self.members or len(self.weights) not in (0, len(self.members)):
            raise MlrunError(
                f"vote has {counted(len(self.members), 'member')} and "
                f"{counted(len(self.weights), 'weight')}.",
                "List at least one member, and either no weights or one for each.",
            )

    def fit(self, train: Task, seed: int) -> Committee:
        if self.combine == "majority" and train.kind == "regression":
            raise MlrunError("numbers have no majority.", "Use 'combine: average'.")
        title = f"Vote by {self.combine} of: {listed(self.members)}"
        weights = self.weights or (1.0,) * len(self.members)
        return Committee(title, fit_members(self.members, train, seed), weights, self.combine)
