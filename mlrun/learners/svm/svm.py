"""Support vector machines, solved exactly unless they are linear and large."""

from collections.abc import Callable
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
from mlrun.learners.svm.smo import Problem, Solution, solve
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
from mlrun.support.threads import thread_map
from mlrun.validation.learner import BOTH_TASKS, Learner, Model, learners

# With a linear kernel. The exact solver's time grows with the square of the rows.
_MOST_SOLVED_EXACTLY_IN_A_PAIR = 1000
_MOST_SOLVED_EXACTLY = 5000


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
        solver = partial(solve, similarities=partial(similarities, kernel))
        members, solutions = self._solved(matrix, train, outcome, solver)
        classes = outcome.encoded(train) if train.class_count else np.zeros(len(train), int)
        duals = np.zeros((max(len(outcome.classes) - 1, 1), len(train)))
        pairs = class_pairs(outcome) or [(0, 1)]
        for (one, other), rows, solution in zip(pairs, members, solutions, strict=True):
            duals[np.where(classes[rows] == one, other - 1, one), rows] = solution.coefficients
        support = np.flatnonzero(duals.any(axis=0))
        support = support[classes[support].argsort(kind="stable")]
        return KernelSvmModel(
            f"Support vector machine, {self.kernel} kernel",
            encoding,
            outcome,
            self.probabilities,
            kernel,
            Table(encoding.attributes, train.features.take(support).cells),
            np.bincount(classes[support], minlength=classes.max() + 1),
            duals[:, support],
            np.array([solution.intercept for solution in solutions]),
            _findings(solutions),
        )

    def _linear(self, train: Task, encoding: Encoding, outcome: CodedClass, seed: int) -> Model:
        matrix = input_matrix(encoding, train.features)
        centres = column_means(matrix, train.weights)
        sizes = np.bincount(train.classes) if train.class_count else np.array([len(train)])
        largest = np.sort(sizes)[-2:].sum()
        is_small = largest <= _MOST_SOLVED_EXACTLY_IN_A_PAIR and len(train) <= _MOST_SOLVED_EXACTLY
        solver = _exact_plane if is_small else partial(approximate_plane, seed=seed)
        _, planes = self._solved(matrix, train, outcome, solver)
        return LinearSvmModel(
            "Support vector machine, linear kernel",
            encoding,
            outcome,
            np.transpose([plane.coefficients for plane in planes]),
            np.array([plane.intercept for plane in planes]),
            centres,
            _findings(planes),
            self.probabilities,
        )

    def _solved(
        self, matrix: Any, train: Task, outcome: CodedClass, solver: Callable[[Problem], Solution]
    ) -> tuple[list[np.ndarray], list[Solution]]:
        """The rows and the solution of each pair of classes, or of the one regression."""
        outcomes = outcome.encoded(train)
        with np.errstate(over="ignore"):
            costs = (self.c * train.weights).clip(1e-100, 1e100)
        if not train.class_count:
            problem = Problem(matrix, outcomes, -costs, costs, self.epsilon)
            return [np.arange(len(train))], [solver(problem)]
        members = [np.flatnonzero(outcomes == code) for code in range(len(outcome.classes))]

        def separate(pair: tuple[int, int]) -> tuple[np.ndarray, Solution]:
            rows = np.sort(np.append(members[pair[0]], members[pair[1]]))
            is_first = outcomes[rows] == pair[0]
            limits = -costs[rows] * ~is_first, costs[rows] * is_first
            return rows, solver(Problem(matrix[rows], 2.0 * is_first - 1, *limits, 0.0))

        solved = list(thread_map(separate, class_pairs(outcome), may_be_quick=True))
        return [rows for rows, _ in solved], [solution for _, solution in solved]


def _exact_plane(problem: Problem) -> Solution:
    solution = solve(problem, partial(similarities, {}))
    return solution._replace(coefficients=solution.coefficients @ problem.matrix)


def _findings(solutions: list[Solution]) -> dict[str, float | str]:
    if not np.isfinite([solution.intercept for solution in solutions]).all():
        raise MlrunError("the SVM's scores overflow.", "Scale the data, or lower --c or --gamma.")
    return {} if all(solution.converged for solution in solutions) else {"converged": "no"}
