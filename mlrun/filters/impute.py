"""Filling in missing cells."""

from dataclasses import dataclass, replace

import numpy as np

from mlrun.data.encoding import ColumnStatistics, fill_values
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.cells import map_cells, missing_cells, numbers_and_labels, replace_columns
from mlrun.filters.column_filter import NOMINAL, NUMERIC, ColumnFilter
from mlrun.filters.filter import Transform, filters, fitted
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.stored import stored
from mlrun.support.text import counted, listed, one_line
from mlrun.validation.learner import Learner, Model, fit_model


@stored("column-model")
@dataclass(frozen=True, eq=False)
class ColumnModel:
    """A model of one column from the others."""

    column: int
    name: str
    model: Model

    def completed(self, features: Table, rows: np.ndarray) -> Table:
        answers = self.model.answer(numbers_and_labels(features.take(rows), self.column))
        values = features.column(self.column).copy()
        values[rows] = answers.decisions
        return Table([features.attributes[self.column]], values[:, None])


@stored("imputation", column_models="guesses")
@dataclass(frozen=True, eq=False)
class Imputation(Transform):
    columns: np.ndarray
    fills: np.ndarray
    column_models: tuple[ColumnModel, ...]

    def apply(self, features: Table) -> Table:
        rows, columns = missing_cells(features)
        if not np.isin(self.columns, columns).any():
            return features  # still a view, so the folds go on sharing their work
        completed = {
            each.column: each.completed(features, rows[columns == each.column])
            for each in self.column_models
            if each.column in columns
        }
        return map_cells(
            replace_columns(features, completed),
            self.columns,
            lambda values, places: np.where(np.isnan(values), self.fills[places], values),
        )

    def describe(self) -> str:
        if not self.column_models:
            return f"Missing values in {counted(len(self.columns), 'column')} get the mean or mode."
        names = listed(one_line(column_model.name) for column_model in self.column_models)
        return f"Missing values are predicted in {names}; any others get the mean or mode."


@filters.register("impute")
@dataclass(frozen=True, kw_only=True)
class Impute(ColumnFilter):
    """Fill in missing values with the mean or mode, or with what a learner predicts.

    Weka calls the first ReplaceMissingValues.
    """

    learner: Learner | None = option(
        None, "Predicts each incomplete column from the others, but never from the class."
    )

    def fit(self, train: Task, seed: int) -> tuple[Imputation, Task]:
        features, columns = train.features, self.chosen(train, NUMERIC + NOMINAL)
        can_be_filled = [each.is_numeric or bool(each.labels) for each in features.attributes]
        columns = columns[np.array(can_be_filled, bool)[columns]]
        statistics = ColumnStatistics.of(features, train.weights)
        fills = fill_values(features, train.weights, statistics)[columns]
        column_models = []
        if self.learner:
            incomplete = np.intersect1d(columns, missing_cells(features)[1])
            for column in incomplete[statistics.known[incomplete] > 0].tolist():
                target, others = features.attributes[column], numbers_and_labels(features, column)
                task = replace(
                    train, features=others, target=target, outcomes=features.column(column)
                )
                if task.kind not in self.learner.tasks:
                    raise MlrunError(
                        f"impute: {self.learner.name} cannot predict the {target.type} column "
                        f"'{target.name}'.",
                        "Use a learner that can, such as knn, or narrow impute's --columns.",
                    )
                column_models.append(
                    ColumnModel(column, target.name, fit_model(self.learner, task, seed))
                )
        return fitted(Imputation(columns, fills, tuple(column_models)), train)
