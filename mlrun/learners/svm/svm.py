"""Support vector machines, solved exactly unless they are linear and large."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Literal, Self

import numpy as np

from mlrun.data.encoding import ColumnStatistics, Encoding, Scale
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.external.adapter import input_matrix, trivial_model
from mlrun.learners.linear.coding import CodedClass, column_means, fit_encoding
from mlrun.learners.svm.dual_descent import approximate_plane
from mlrun.learners.svm.machines import Machine, Machines
from mlrun.learners.svm.svm_models import (
    KernelSvmModel,
    LinearSvmModel,
    Probabilities,
    class_pairs,
    similarities,
)
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.memory import require_memory_per_job
from mlrun.validation.learner import BOTH_TASKS, Learner, Model, learners

# With a linear kernel. The exact solver's time grows with the square of the rows.
_MOST_SOLVED_EXACTLY_IN_A_PAIR = 1000
_MOST_SOLVED_EXACTLY = 5000
_LARGEST_SIMILARITY = 1e100  # times any cost, its sums stay finite


@learners.register("svm")
@dataclass(frozen=True, kw_only=True)
class SupportVectorMachine(Learner):
    """Separate each pair of classes by the widest margin, or fit numbers within a tube."""

    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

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
        if self.kernel == "polynomial":
            kernel |= {"degree": self.degree, "constant": self.constant}
            longest = matrix[[(matrix**2).sum(axis=1).argmax()]]
            if similarities(kernel, longest, longest).item() > _LARGEST_SIMILARITY:
                raise MlrunError(
                    f"the polynomial kernel passes {_LARGEST_SIMILARITY:g} on these rows.",
                    "Scale the data, or lower --degree or --gamma.",
                )
        machines = self._machines(matrix, train, outcome)
        solved, classes = machines.exact(partial(similarities, kernel)), machines.groups
        duals = _duals(solved, classes, class_pairs(outcome) or [(0, 1)])
        support = np.flatnonzero(duals.any(axis=0))
        support = support[classes[support].argsort(kind="stable")]
        return KernelSvmModel(
            f"Support vector machine, {self.kernel} kernel",
            encoding,
            outcome,
            self.probabilities,
            kernel,
            Table(encoding.attributes, train.features.take(support).cells),
            np.bincount(classes[support], minlength=len(machines.sizes)),
            duals[:, support],
            np.array([solution.intercept for _, solution in solved]),
            _findings(solved),
        )

    def _linear(self, train: Task, encoding: Encoding, outcome: CodedClass, seed: int) -> Model:
        matrix = input_matrix(encoding, train.features)
        centres = column_means(matrix, train.weights)
        machines = self._machines(matrix, train, outcome)
        largest = np.sort(machines.sizes)[-2:].sum()
        if largest <= _MOST_SOLVED_EXACTLY_IN_A_PAIR and len(train) <= _MOST_SOLVED_EXACTLY:
            solved = machines.exact(partial(similarities, {}))
            slopes = [solution.coefficients @ matrix[rows] for rows, solution in solved]
        else:
            solved = machines.solved_by(partial(approximate_plane, seed=seed))
            slopes = [solution.coefficients for _, solution in solved]
        return LinearSvmModel(
            "Support vector machine, linear kernel",
            encoding,
            outcome,
            np.transpose(slopes),
            np.array([solution.intercept for _, solution in solved]),
            centres,
            _findings(solved),
            self.probabilities,
        )

    def _machines(self, matrix: Any, train: Task, outcome: CodedClass) -> Machines:
        with np.errstate(over="ignore"):
            costs = (self.c * train.weights).clip(1e-100, 1e100)
        epsilon = None if train.class_count else self.epsilon
        return Machines(matrix, outcome.encoded(train), costs, epsilon)


def _duals(solved: list[Machine], classes: np.ndarray, pairs: list[tuple[int, int]]) -> np.ndarray:
    """Each row's factor against each of the other classes, a row for each."""
    rows = np.concatenate([rows for rows, _ in solved])
    one, other = np.repeat(pairs, [len(rows) for rows, _ in solved], axis=0).T
    factors = np.concatenate([solution.coefficients for _, solution in solved])
    duals, used = np.zeros((other.max(), len(classes))), factors != 0
    duals[np.where(classes[rows] == one, other - 1, one)[used], rows[used]] = factors[used]
    return duals


def _findings(solved: list[Machine]) -> dict[str, float | str]:
    return {} if all(solution.converged for _, solution in solved) else {"converged": "no"}
