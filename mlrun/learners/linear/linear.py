"""Linear regression by least squares."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np

from mlrun.data.encoding import Encoding
from mlrun.data.task import Task
from mlrun.learners.linear.coding import CodedClass, fit_encoding
from mlrun.learners.linear.column_selection import BackwardElimination
from mlrun.learners.linear.least_squares import LeastSquares
from mlrun.learners.linear.linear_model import LinearModel
from mlrun.learners.linear.nested_indicators import (
    NestedModel,
    label_orders,
    nested,
    sample_encoding,
)
from mlrun.spec.options import option
from mlrun.validation.learner import REGRESSION, Learner, learners


@learners.register("linear")
@dataclass(frozen=True, kw_only=True)
class Linear(Learner):
    """Fit a weighted sum of the attributes by least squares."""

    tasks: ClassVar[tuple[str, ...]] = REGRESSION

    ridge: float = option(0.0, "The penalty on the squared standardised slopes.", at_least=0)
    selection: Literal["none", "m5"] = option(
        "none", "With m5, the weakest columns go while that improves Akaike's score."
    )
    drop_collinear: bool = option(
        False, "Drop columns with a standardised slope above 1.5, as Weka does, even real ones."
    )
    indicators: Literal["one-hot", "nested"] = option(
        "one-hot", "A term for each label, or Weka's terms for sets of labels and Weka's layout."
    )

    @property
    def prefers_tf_idf(self) -> bool:
        return self.indicators == "one-hot"

    def fit(self, train: Task, seed: int) -> LinearModel:
        if self.indicators == "one-hot":
            return self._fitted(train, fit_encoding(train))
        orders = label_orders(train)
        train = train.with_features(nested(train.features, orders))
        return NestedModel(**vars(self._fitted(train, sample_encoding(train))), orders=orders)

    def _fitted(self, train: Task, encoding: Encoding) -> LinearModel:
        selects = self.drop_collinear or self.selection == "m5"
        if selects and encoding.is_sparse:
            encoding = replace(encoding, is_sparse=False)
        outcome, unit = CodedClass.of(train), float(train.weights.mean())
        problem = LeastSquares(
            encoding.matrix(train.features), outcome.encoded(train), train.weights / unit
        )
        ridge = min(self.ridge / unit, 1e200)
        kept, dropped = self._selected(problem, ridge) if selects else (None, {})
        slopes, names = problem.slopes(ridge, kept), encoding.names if dropped else []
        findings = {why: "; ".join(names[at] for at in gone) for why, gone in dropped.items()}
        return LinearModel(
            "Linear Regression Model",
            encoding,
            outcome,
            slopes[:, None],
            np.array([problem.intercept(slopes)]),
            problem.centres,
            findings,
        )

    def _selected(
        self, problem: LeastSquares, ridge: float
    ) -> tuple[np.ndarray, dict[str, list[int]]]:
        """The columns that stay, and those that went for each reason."""
        search = BackwardElimination(problem, ridge)
        dropped = {"dropped as constant": np.flatnonzero(~search.kept).tolist()}
        if self.drop_collinear:
            dropped["dropped as collinear"] = search.drop_collinear()
        if self.selection == "m5":
            dropped["dropped as weak"] = search.drop_weak()
        return np.flatnonzero(search.kept), {why: gone for why, gone in dropped.items() if gone}
