"""Naive Bayes for counts, such as those of words. Nominal attributes keep their tables."""

from typing import Any

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.bayes.counts_kernel import add_scores
from mlrun.learners.bayes.normal import NormalModel
from mlrun.learners.bayes.normal_fit import fit_normal, predict_from_earlier_rows, update_normal
from mlrun.learners.bayes.normal_left_out import predict_from_other_rows
from mlrun.learners.bayes.printing import multinomial_text
from mlrun.learners.bayes.scores import largest_terms
from mlrun.learners.columns import check_table, label_counts
from mlrun.learners.linear.coding import RowEntries
from mlrun.support.errors import MlrunError
from mlrun.support.memory import require_memory
from mlrun.support.record import Record
from mlrun.support.stored import stored
from mlrun.validation.learner import Model
from mlrun.validation.predictions import softmax

LARGEST_COUNT = 1e100


@stored("multinomial-bayes-model")
class MultinomialModel(Model, Record):
    attributes: tuple[Attribute, ...]
    nominal: NormalModel
    """The prior and the nominal attributes."""
    log_shares: np.ndarray
    """[numeric attribute, class]."""
    totals: np.ndarray | None = None
    """For each class, what the shares are of. Format 1 did not keep it."""

    def __post_init__(self) -> None:
        others = tuple(each for each in self.attributes if not each.is_numeric)
        shape = len(self.attributes) - len(others), len(self.nominal.prior)
        if others != self.nominal.attributes or self.log_shares.shape != shape:
            raise ValueError("the estimates do not match the attributes and classes")

    def predict(self, features: Table) -> np.ndarray:
        check_table(features, self.attributes)
        if features.source.derived(_are_numeric).sum() != len(self.log_shares):
            raise MlrunError(
                "the data's numeric attributes are not those of the model.",
                "Give it the columns that it was trained on.",
            )
        scores = _logs(self.nominal.predict(_nominal_part(features)))
        return softmax(scores + _counts(features) @ self.log_shares)

    def describe(self) -> str:
        words = [each.name for each in self.attributes if each.is_numeric]
        text = multinomial_text(self.nominal.target, self.nominal.prior, words, self.log_shares)
        return f"{text}\n\n{self.nominal.describe()}" if self.nominal.attributes else text

    def explain(self, row: Table) -> str:
        self.predict(row)  # refuses what is no count
        values, numeric, prior = row.values[0], _are_numeric(row), self.nominal.prior
        terms = np.empty((len(values), len(prior)))
        terms[numeric] = np.nan_to_num(values[numeric])[:, None] * self.log_shares
        terms[~numeric] = self.nominal.terms(np.arange(np.sum(~numeric)), values[~numeric])
        scores = np.log(prior) + terms.sum(axis=0)
        return largest_terms(self.nominal.target, prior, terms, scores, row)

    def facts(self) -> dict[str, float | str]:
        return {"size": len(self.attributes)}


def fit_multinomial(train: Task) -> MultinomialModel:
    weights = _first_weights(train) + _counts_by_class(train)
    nominal = fit_normal(train.with_features(_nominal_part(train.features)), like_weka=False)
    return _from_weights(train.features.attributes, nominal, weights)


def update_multinomial(model: MultinomialModel, new: Task, earlier_weight: float) -> Model:
    if model.totals is None:
        raise MlrunError(
            "this model was saved without its counts, by an earlier mlrun.",
            "Train it again; the new one can be updated.",
        )
    weights = np.exp(model.log_shares) * model.totals + _counts_by_class(new)
    others = new.with_features(_nominal_part(new.features))
    nominal = update_normal(model.nominal, others, earlier_weight)
    return _from_weights(model.attributes, nominal, weights)


def _from_weights(
    attributes: tuple[Attribute, ...], nominal: NormalModel, weights: np.ndarray
) -> MultinomialModel:
    totals = weights.sum(axis=0)
    return MultinomialModel(attributes, nominal, np.log(weights / totals), totals)


def predict_in_one_pass(task: Task, leave_out: bool) -> np.ndarray:
    """Each row from all the others, or else from those before it."""
    entries, weights = RowEntries.of(_counts(task.features)), _first_weights(task)
    nominal = task.with_features(_nominal_part(task.features))
    if leave_out:
        weights += _counts_by_class(task)
        scores = _logs(predict_from_other_rows(nominal))
    else:
        scores = _logs(predict_from_earlier_rows(nominal, like_weka=False))
    add_scores(*entries, task.classes, task.weights, weights, leave_out, scores)
    return softmax(scores)


def _logs(probabilities: np.ndarray) -> np.ndarray:
    return np.log(probabilities.clip(np.finfo(float).tiny))


def _first_weights(task: Task) -> np.ndarray:
    words = int(task.features.source.derived(_are_numeric).sum())
    require_memory(24 * words * task.class_count, f"naive Bayes with {task.class_count:,} classes")
    return np.ones((words, task.class_count))


def _are_numeric(table: Table) -> np.ndarray:
    return label_counts(table.attributes) < 0


def _nominal_part(features: Table) -> Table:
    return features.source.derived(_nominal_columns).take(features.rows)


def _nominal_columns(table: Table) -> Table:
    columns = np.flatnonzero(~table.derived(_are_numeric)).tolist()
    return table.select(columns) if columns else Table((), np.empty((len(table), 0)))


def _counts_by_class(task: Task) -> np.ndarray:
    """[word, class], with each row times its weight."""
    counts = task.features.source.derived(_checked_counts)  # spares a copy of the fold
    places, shape = (task.classes, task.features.rows), (task.class_count, counts.shape[0])
    if task.features.is_sparse:
        from scipy.sparse import csr_array

        return (csr_array((task.weights, places), shape) @ counts).toarray().T
    members = np.zeros(shape)
    np.add.at(members, places, task.weights)
    return (members @ counts).T


def _counts(features: Table) -> Any:
    """The numeric cells, dense or sparse as the table is, with 0 for a missing one."""
    return features.source.derived(_checked_counts)[features.rows]


def _checked_counts(table: Table) -> Any:
    for attribute in table.attributes:
        if attribute.type == "date":
            raise _not_counts(attribute, "dates")
    numeric = np.flatnonzero(table.derived(_are_numeric))
    counts = table.cells[:, numeric] if table.is_sparse else table.cells.take(numeric, axis=1)
    values = counts.data if table.is_sparse else counts.reshape(-1)
    values[np.isnan(values)] = 0
    for at in np.flatnonzero((values < 0) | (values > LARGEST_COUNT))[:1]:
        column = numeric[counts.indices[at] if table.is_sparse else at % len(numeric)]
        raise _not_counts(table.attributes[column], f"the value {values[at]:g}")
    return counts


def _not_counts(attribute: Attribute, found: str) -> MlrunError:
    return MlrunError(
        f"multinomial naive Bayes needs counts from 0 to {LARGEST_COUNT:g}, and "
        f"'{attribute.name}' has {found}.",
        "Use --distribution normal, or leave the attribute out with --ignore.",
    )
