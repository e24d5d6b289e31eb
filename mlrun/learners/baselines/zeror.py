"""ZeroR: the baseline that ignores every attribute."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.spec.options import option
from mlrun.support.stored import stored
from mlrun.support.text import one_line
from mlrun.validation.baseline import (
    baseline,
    baselines_before_each_row,
    baselines_without_each_row,
    updated_baseline,
)
from mlrun.validation.learner import BOTH_TASKS, Data, Learner, Model, learners


@stored("constant-model", constant="answer")
@dataclass(frozen=True, eq=False)
class ZeroRModel(Model):
    target: Attribute
    constant: np.ndarray

    def predict(self, features: Table) -> np.ndarray:
        return np.repeat(self.constant[None], len(features), axis=0)

    def describe(self) -> str:
        constant = self.constant
        value = self.target.labels[constant.argmax()] if constant.ndim else float(constant)
        return f"ZeroR predicts class value: {one_line(str(value))}"

    def explain(self, row: Table) -> str:
        return f"{self.describe()}, whatever the row."

    def facts(self) -> dict[str, float | str]:
        return {"size": 1}


@learners.register("zeror")
@dataclass(frozen=True, kw_only=True)
class ZeroR(Learner):
    """Always predict the commonest class, or the mean."""

    accepts: ClassVar[Data] = Data.TABLE | Data.TEXT | Data.PICTURES
    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    pooling: Literal["constant", "weka"] = option(
        "constant", "Score the folds' answers as one, or as they shift, which is below chance."
    )

    def fit(self, train: Task, seed: int) -> ZeroRModel:
        return ZeroRModel(train.target, baseline(train))

    def update(self, model: Model, new: Task, earlier_weight: float, seed: int) -> ZeroRModel:
        assert isinstance(model, ZeroRModel)
        return ZeroRModel(model.target, updated_baseline(model.constant, earlier_weight, new))

    def leave_one_out(self, task: Task, seed: int) -> np.ndarray:
        return baselines_without_each_row(task)

    def predict_then_learn(self, task: Task, seed: int) -> np.ndarray:
        return baselines_before_each_row(task)
