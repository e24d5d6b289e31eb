"""Each row's largest contributions, named as the user would name them."""

from typing import NamedTuple

import numpy as np

from mlrun.analysis.contributions.models import explainer_for
from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.learners.columns import cell_text
from mlrun.validation.answers import Answers
from mlrun.validation.learner import Model

_CELLS_AT_ONCE = 1_000_000
_ROUNDING = 1e-12


class Reasons(NamedTuple):
    """`baseline`, `contributions` and `others` add up to each row's prediction: its number, or the
    probability of its decision. The 2-D arrays have each row's largest contribution first."""

    baseline: np.ndarray
    columns: np.ndarray
    """The position of each reason's column."""
    names: np.ndarray
    """As in `age = 45`; None where a row has no more reasons."""
    contributions: np.ndarray
    others: np.ndarray
    is_sampled: bool

    def largest(self, count: int) -> "Reasons":
        return self._replace(
            columns=self.columns[:, :count],
            names=self.names[:, :count],
            contributions=self.contributions[:, :count],
            others=self.others + self.contributions[:, count:].sum(axis=1),
        )


class Reasoner:
    def __init__(self, model: Model, background: Table) -> None:
        self._explainer = explainer = explainer_for(model, background)
        self.is_sampled, self.term_count = explainer.is_sampled, len(explainer.terms)
        # The last entry stands for no reason.
        self._columns = np.array([*(term.column for term in explainer.terms), -1])
        self._words = np.array([*(term.word or None for term in explainer.terms), None], object)
        labels = sum(len(each.labels) for each in background.attributes if each.is_nominal)
        width = self.term_count + len(background.attributes) + labels + len(explainer.baseline)
        self._rows_at_once = _CELLS_AT_ONCE // width + 1

    def reasons(self, features: Table, answers: Answers, count: int) -> Reasons:
        explainer, rows = self._explainer, len(features)
        outputs = answers.decisions if answers.predicted.ndim == 2 else np.zeros(rows, int)
        terms, largest = np.full((rows, count), -1), np.zeros((rows, count))
        others = np.zeros(rows)
        for start in range(0, rows, self._rows_at_once):
            part = np.arange(start, min(start + self._rows_at_once, rows))
            mix = 1.0 * (outputs[part, None] == np.arange(len(explainer.baseline)))
            values = explainer.contributions(_own_rows(features, part), mix)
            order = np.argsort(-np.abs(values), axis=1, kind="stable")[:, :count]
            terms[part, : order.shape[1]] = order
            largest[part, : order.shape[1]] = np.take_along_axis(values, order, axis=1)
            np.put_along_axis(values, order, 0, axis=1)
            others[part] = values.sum(axis=1)
        is_nothing = np.abs(largest) <= _ROUNDING * np.abs(largest[:, :1])
        terms[is_nothing], largest[is_nothing] = -1, 0
        columns, names = self._columns[terms], self._words[terms]
        is_cell = (terms >= 0) & ~names.astype(bool)
        for column in np.flatnonzero(np.bincount(columns[is_cell])).tolist():
            places = np.nonzero(is_cell & (columns == column))
            names[places] = self._cell_names(features, column, places[0])
        return Reasons(
            explainer.baseline[outputs], columns, names, largest, others, self.is_sampled
        )

    def _cell_names(self, features: Table, column: int, rows: np.ndarray) -> np.ndarray:
        attribute = features.attributes[column]
        if self._words[self._columns == column].any():
            return np.array(f"the rest of {attribute.name}", object)
        values, codes = np.unique(features.column(column)[rows], return_inverse=True)
        return np.array([_cell_name(attribute, value) for value in values.tolist()], object)[codes]


def _cell_name(attribute: Attribute, value: float) -> str:
    if attribute.is_unstructured:
        return attribute.name
    return f"{attribute.name} = {cell_text(attribute, value)}"


def _own_rows(features: Table, rows: np.ndarray) -> Table:
    """Not a view, since filters count the words of all the rows that a view was taken from."""
    return Table(features.attributes, features.source.cells[features.rows[rows]])
