"""A vote among different learners."""

from dataclasses import dataclass
from typing import ClassVar

from mlrun.data.task import Task
from mlrun.learners.meta.committee import Committee, Rule
from mlrun.learners.weka_draws import for_learner
from mlrun.spec.options import REQUIRED, option
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted, listed
from mlrun.support.threads import thread_map
from mlrun.validation.learner import BOTH_TASKS, Data, Learner, Model, fit_model, learners

_NEVER_UNCLASSIFIED = (
    "If Vote's members rule out every class, Weka leaves the row unclassified. Here their average "
    "decides."
)
_UNLIKE_WEKA = {
    "product": _NEVER_UNCLASSIFIED,
    "minimum": _NEVER_UNCLASSIFIED,
    "median": "Vote takes the true median here, and Weka a lower member: of three, the least.",
}


@learners.register("vote")
@dataclass(frozen=True, kw_only=True)
class Vote(Learner):
    """Fit several learners and combine their answers."""

    accepts: ClassVar[Data] = Data.ANY
    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    members: tuple[Learner, ...] = option(REQUIRED, "The learners that vote.")
    combine: Rule = option(
        "average",
        "How probabilities or numbers are joined. majority gives each class its share of the "
        "members' choices, and winner gives the most chosen class probability 1.",
    )
    weights: tuple[float, ...] = option(
        (), "Each member's say; by default equal.", above=0, at_most=10**9
    )
    own_seed: int | None = option(
        None, "As in Weka, resample with this seed for members that take no row weights there."
    )

    def __post_init__(self) -> None:
        if not self.members or len(self.weights) not in (0, len(self.members)):
            raise MlrunError(
                f"vote has {counted(len(self.members), 'member')} and "
                f"{counted(len(self.weights), 'weight')}.",
                "List at least one member, and either no weights or one for each.",
            )
        if self.weights and self.combine not in ("average", "majority"):
            raise MlrunError(f"a vote by {self.combine} takes no weights.", "Leave them out.")

    @property
    def caveat(self) -> str:
        return _UNLIKE_WEKA.get(self.combine, "") if self.weka_name else ""

    def fit(self, train: Task, seed: int) -> Committee:
        if self.combine in ("majority", "winner", "product") and train.kind == "regression":
            raise MlrunError(f"numbers have no {self.combine}.", "Use 'combine: average'.")
        title = f"Vote by {self.combine} of: {listed(self.members)}"
        weights = self.weights or (1.0,) * len(self.members)
        members = thread_map(lambda member: self._fitted(member, train, seed), self.members)
        is_plain = self.combine == "average" and not self.weights and train.class_count
        as_weka = is_plain and self.own_seed is not None
        return Committee(title, tuple(members), weights, "sum" if as_weka else self.combine)

    def _fitted(self, member: Learner, train: Task, seed: int) -> Model:
        if self.own_seed is not None:
            train = for_learner(member, train.labelled(), self.own_seed)
        return fit_model(member, train, seed)
