"""A model that holds one other and passes on whatever it does not change."""

from dataclasses import dataclass

from mlrun.data.table import Table
from mlrun.support.stored import stored
from mlrun.validation.answers import Answers
from mlrun.validation.learner import MetaModel, Model


@stored("wrapping-model")
@dataclass(frozen=True, eq=False)
class WrappingModel(MetaModel):
    model: Model
    preface: str
    """What the wrapper did, shown above the model."""

    def answer(self, features: Table) -> Answers:
        return self.model.answer(features)

    def describe(self) -> str:
        return f"{self.preface}\n\n{self.model.describe().strip()}"

    def explain(self, row: Table) -> str | None:
        return self.model.explain(row)

    def facts(self) -> dict[str, float | str]:
        return self.model.facts()
