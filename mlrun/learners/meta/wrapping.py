"""A model that holds one other and passes on whatever it does not change."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.table import Table
from mlrun.support.stored import stored
from mlrun.validation.learner import Model


@stored("wrapping-model")
@dataclass(frozen=True, eq=False)
class WrappingModel(Model):
    model: Model
    preface: str
    """What the wrapper did, shown above the model."""

    def predict(self, features: Table) -> np.ndarray:
        return self.model.predict(features)

    def describe(self) -> str:
        return f"{self.preface}\n\n{self.model.describe().strip()}"

    def explain(self, row: Table) -> str | None:
        return self.model.explain(row)

    def facts(self) -> dict[str, float | str]:
        return self.model.facts()
