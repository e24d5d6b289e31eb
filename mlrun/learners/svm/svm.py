"""Support vector machines, solved by scikit-learn's libsvm unless they are linear and large."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, Self

import numpy as np

from mlrun.data.encoding import ColumnStatistics, Encoding, Scale
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.external.adapter import input_matrix, trivial_model
from mlrun.learners.external.calls import outside_call, outside_module
from mlrun.learners.linear.coding import CodedClass, column_means, fit_encoding
from mlrun.learners.svm.margin import Plane, fitting_plane, separating_plane
from mlrun.learners.svm.svm_models import (
    KernelSvmModel,
    LinearSvmModel,
    Probabilities,
    class_pairs,
)
from mlrun.spec.options import option
from mlrun.support.memory import require_memory_per_job
from mlrun.support.threads import thread_map
from mlrun.validation.learner import BOTH_TASKS, Learner, Model, learners

# With a linear kernel. libsvm's time grows with the square of the rows.
_MOST_SOLVED_EXACTLY_IN_A_PAIR = 1000
_MOST_SOLVED_EXACTLY = 5000
_MOST_STEPS = 10_000_000


@learners.register("svm")
@dataclass(frozen=True, kw_only=True)
class SupportVectorMachine(Learner):
    """Separate each pair of classes by the widest margin, or fit numbers within a tube."""

    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS
    libraries: ClassVar[tuple[str, ...]] = ("scikit-learn",)

    kernel: Literal["linear", "polynomial", "rbf"] = option("rbf", "How rows are compared.")
    c: float = option(1.0, "The cost of a row inside the margin or outside the tube.", above=0)
    gamma: float | None = option(
        None, "The kernel's factor: by default 1 over the inputs' total variance.", above=0
    )
    degree: int = option(3, "The polynomial's degree.", at_least=1, at_most=20)
    constant: float = option(1.0, "Added before the polynomial's power is taken.", at_least=0)
    epsilon: float = option(0.1, "Half the tube's width, in units of the scaled class.", at_least=0)
    scale: Scale = option("standardise", "How numeric attributes are scaled.")
    scale_class: Scale = option("standardise", "How a numeric class is scaled.")
    probabilities: Probabilities = option(
        "margins", "From each class's worst margin, or as its share of the pairs' votes."
    )

    @property
    def prefers_tf_idf(self) -> bool:
        return self.scale != "normalise"

    def fit(self, train: Task, seed: int) -> Model:
        encoding, outcome = fit_encoding(train, self.scale), CodedClass.of(train)
        if trivial := trivial_model(train, encoding.width, outcome):
            return trivial
        count = len(outcome.classes)
        require_memory_per_job(
            100 * count**2 * encoding.width, f"an SVM for each pair of {count:,} classes"
        )
        svm = self if train.class_count else self._in_deviations(train, outcome)
        fitted = svm._linear if self.kernel == "linear" else svm._with_kernel
        return fitted(train, encoding, outcome, seed)

    def _in_deviations(self, train: Task, outcome: CodedClass) -> Self:
        """The same problem for a standardised class, which the solvers' tolerances are for."""
        statistics = ColumnStatistics.of(
            Table([train.target], train.outcomes[:, None]), train.weights
        )
        unit = float(statistics.scaling(self.scale_class)[1][0]) / outcome.spread
        return replace(self, c=self.c * unit, epsilon=self.epsilon * unit)

    def _with_kernel(
        self, train: Task, encoding: Encoding, outcome: CodedClass, seed: int
    ) -> Model:
        matrix = input_matrix(encoding, train.features)
        means, squares = (column_means(each, train.weights) for each in (matrix, matrix**2))
        variance = float((squares - means**2).sum())
        kernel = {"gamma": self.gamma or (1 / variance if variance > 1e-300 else 1.0)}
        shape: dict[str, Any] = {"kernel": "rbf", **kernel}
        if self.kernel == "polynomial":
            kernel |= {"degree": self.degree, "constant": self.constant}
            shape |= {"kernel": "poly", "degree": self.degree, "coef0": self.constant}
        solver, sign, findings = self._libsvm(matrix, outcome.encoded(train), train, shape)
        return KernelSvmModel(
            f"Support vector machine, {self.kernel} kernel",
            encoding,
            outcome,
            self.probabilities,
            kernel,
            Table(encoding.attributes, train.features.take(solver.support_).cells),
            solver.n_support_ if train.class_count else np.array([len(solver.support_)]),
            sign * _dense(solver.dual_coef_),
            sign * solver.intercept_,
            findings,
        )

    def _linear(self, train: Task, encoding: Encoding, outcome: CodedClass, seed: int) -> Model:
        matrix, outcomes = input_matrix(encoding, train.features), outcome.encoded(train)
        centres = column_means(matrix, train.weights)
        largest = np.sort(np.bincount(outcomes))[-2:].sum() if train.class_count else len(train)
        if largest <= _MOST_SOLVED_EXACTLY_IN_A_PAIR and len(train) <= _MOST_SOLVED_EXACTLY:
            solver, sign, findings = self._libsvm(matrix, outcomes, train, {"kernel": "linear"})
            slopes, intercepts = sign * _dense(solver.coef_).T, sign * solver.intercept_
        else:
            planes = self._planes(matrix, outcomes, train, outcome, seed)
            slopes = np.transpose([plane.slopes for plane in planes])
            intercepts = np.array([plane.intercept for plane in planes])
            findings = {} if all(plane.converged for plane in planes) else {"converged": "no"}
        return LinearSvmModel(
            "Support vector machine, linear kernel",
            encoding,
            outcome,
            slopes,
            intercepts,
            centres,
            findings,
            self.probabilities,
        )

    def _libsvm(
        self, matrix: Any, outcomes: np.ndarray, train: Task, shape: dict[str, Any]
    ) -> tuple[Any, int, dict[str, float | str]]:
        """The solver, the sign that makes its scores positive for a pair's first class, and what
        it warned of."""
        svm = outside_module("sklearn.svm", self.name)
        settings = {"C": self.c, "max_iter": _MOST_STEPS, **shape}
        with outside_call(self.name) as findings:
            if train.class_count:
                solver = svm.SVC(**settings)
            else:
                solver = svm.SVR(epsilon=self.epsilon, **settings)
            solver.fit(matrix, outcomes, train.weights.copy())
        return solver, -1 if train.class_count and outcomes.max() == 1 else 1, findings

    def _planes(
        self, matrix: Any, outcomes: np.ndarray, train: Task, outcome: CodedClass, seed: int
    ) -> list[Plane]:
        with np.errstate(over="ignore"):
            costs = (self.c * train.weights).clip(1e-100, 1e100)
        if not train.class_count:
            return [fitting_plane(matrix, outcomes, costs, self.epsilon, seed)]
        members = [np.flatnonzero(outcomes == code) for code in range(len(outcome.classes))]

        def separate(pair: tuple[int, int]) -> Plane:
            rows = np.sort(np.append(members[pair[0]], members[pair[1]]))
            return separating_plane(matrix[rows], outcomes[rows] == pair[0], costs[rows], seed)

        return list(thread_map(separate, class_pairs(outcome)))


def _dense(array: Any) -> np.ndarray:
    return array if isinstance(array, np.ndarray) else array.toarray()
