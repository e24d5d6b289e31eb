"""Fitting a skewed quantity on another scale."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Self

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.meta.wrapping import Wrapper, WrappingModel, own_out_of_fold
from mlrun.spec.options import REQUIRED, option
from mlrun.support.errors import MlrunError
from mlrun.support.stored import stored
from mlrun.support.text import one_line, significant
from mlrun.validation.answers import Answers
from mlrun.validation.learner import (
    REGRESSION,
    Learner,
    Model,
    OutOfFoldFit,
    fit_model,
    learners,
    predict_in_groups,
    predict_variants,
)

_LARGEST_LOG, _LARGEST_ROOT = 345, 1e75
"""A wild prediction comes back as about 1e150, whose square is still a number."""


@stored("class-scale")
@dataclass(frozen=True)
class ClassScale:
    function: Literal["none", "log", "log1p", "sqrt"] = "none"
    ceiling: float | None = None
    """The most that comes back."""

    def forward(self, values: np.ndarray) -> np.ndarray:
        if self.function == "none":
            return values
        least = np.finfo(float).tiny if self.function == "log" else 0
        return {"log": np.log, "log1p": np.log1p, "sqrt": np.sqrt}[self.function](
            values.clip(least)
        )

    def back(self, values: np.ndarray) -> np.ndarray:
        if self.function == "none":
            return values
        if self.function == "sqrt":
            values = values.clip(0, _LARGEST_ROOT) ** 2
        else:
            values = values.clip(max=_LARGEST_LOG)
            values = np.exp(values) if self.function == "log" else np.expm1(values.clip(0))
        return values if self.ceiling is None else values.clip(max=self.ceiling)

    def applied_to(self, train: Task) -> Task:
        target = replace(train.target, name=self.name_for(train.target.name))
        return replace(train, target=target, outcomes=self.forward(train.outcomes))

    def name_for(self, name: str) -> str:
        forms = {"none": "{}", "log": "ln({})", "log1p": "ln(1 + {})", "sqrt": "sqrt({})"}
        return forms[self.function].format(name)

    def undone(self, answers: Answers) -> Answers:
        intervals = None if answers.intervals is None else self.back(answers.intervals)
        return Answers(self.back(answers.predicted), intervals=intervals)


@stored("transformed-model")
@dataclass(frozen=True, eq=False)
class TransformedModel(WrappingModel):
    scale: ClassScale

    def answer(self, features: Table) -> Answers:
        return self.scale.undone(self.model.answer(features))

    def explain(self, row: Table) -> str | None:
        reasons = self.model.explain(row)
        return reasons and f"{self.preface}\n\n{reasons}"


@learners.register("transformed")
@dataclass(frozen=True, kw_only=True)
class Transformed(Wrapper):
    """Fit another learner to the logarithm or root of the class, and transform its answers back.

    They then estimate the median, not the mean. `--class-transform` and a spec's
    `class-transform:` are short for this.
    """

    tasks: ClassVar[tuple[str, ...]] = REGRESSION

    base: Learner = option(REQUIRED, "The learner that gets the transformed class.")
    function: Literal["log", "sqrt"] = option(
        "log", "The scale. Where the class has zeros, log is ln(1 + class)."
    )
    ceiling: float | None = option(
        2.0,
        "No prediction exceeds this multiple of the largest training value, since transforming "
        "back magnifies an error on an extreme row. Give none to forecast steep growth.",
        at_least=1,
    )

    def scale_for(self, train: Task) -> ClassScale:
        name, least = train.target.name, np.nanmin(train.outcomes)
        if least < 0 or train.target.type == "date":
            found = "dates" if train.target.type == "date" else f"{least:g}"
            raise MlrunError(
                f"the {self.function} scale is for quantities of 0 or more, and '{name}' holds "
                f"{found}.",
                "Leave out --class-transform.",
            )
        return ClassScale(
            "log1p" if self.function == "log" and least == 0 else self.function,
            self.ceiling and self.ceiling * float(np.nanmax(train.outcomes)),
        )

    def fit(self, train: Task, seed: int) -> TransformedModel:
        scale = self.scale_for(train)
        return _around(fit_model(self.base, scale.applied_to(train), seed), scale, train)

    def fit_out_of_fold(self, train: Task, seed: int) -> OutOfFoldFit | None:
        scale = self.scale_for(train)
        fit = own_out_of_fold(self.base, scale.applied_to(train), seed)
        return fit and (_around(fit[0], scale, train), fit[1], scale.back(fit[2]))

    def update(self, model: Model, new: Task, earlier_weight: float, seed: int) -> Model:
        assert isinstance(model, TransformedModel)
        kept, scale = model.scale, self.scale_for(new)
        if scale.function == "log1p" and kept.function == "log":
            raise MlrunError(
                f"the model is of the logarithm of '{new.target.name}', which here holds 0.",
                "Train on all rows.",
            )
        if (scale.ceiling or 0) > (kept.ceiling or 0):
            kept = replace(kept, ceiling=scale.ceiling)
        inner = self.base.update(model.model, kept.applied_to(new), earlier_weight, seed)
        return _around(inner, kept, new)

    @classmethod
    def predict_variants(
        cls, variants: Sequence[Self], train: Task, features: Table, seed: int
    ) -> Iterator[Answers]:
        def predict(scale: ClassScale, bases: list[Learner]) -> Iterator[Answers]:
            answers = predict_variants(bases, scale.applied_to(train), features, seed)
            return map(scale.undone, answers)

        return predict_in_groups(((each.scale_for(train), each.base) for each in variants), predict)


def _around(model: Model, scale: ClassScale, train: Task) -> TransformedModel:
    name = one_line(scale.name_for(train.target.name))
    limit = "" if scale.ceiling is None else f", to at most {significant(scale.ceiling, 6)}"
    preface = f"The model below predicts {name}. Its answers are transformed back{limit}."
    return TransformedModel(model, preface, scale)
