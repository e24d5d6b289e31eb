"""Naive Bayes for counts, such as those of words. Nominal attributes keep their tables."""

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.bayes import counts_kernel
from mlrun.learners.bayes.normal import NormalModel
from mlrun.learners.bayes.normal_fit import fit_normal, predict_from_earlier_rows, update_normal
from mlrun.learners.bayes.normal_left_out import predict_from_other_rows
from mlrun.learners.bayes.printing import multinomial_text
from mlrun.learners.bayes.scores import largest_terms
from mlrun.learners.columns import check_table, label_counts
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
        _documents(features).score(np.ascontiguousarray(self.log_shares), scores)
        return softmax(scores)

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
    weights = _first_weights(train)
    _documents(train.features).learn(train.classes, train.weights, weights)
    nominal = fit_normal(train.with_features(_nominal_part(train.features)), like_weka=False)
    return _from_weights(train.features.attributes, nominal, weights)


def update_multinomial(model: MultinomialModel, new: Task, earlier_weight: float) -> Model:
    if model.totals is None:
        raise MlrunError(
            "this model was saved without its counts, by an earlier mlrun.",
            "Train it again; the new one can be updated.",
        )
    weights = np.ascontiguousarray(np.exp(model.log_shares) * model.totals)
    _documents(new.features).learn(new.classes, new.weights, weights)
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
    documents, weights = _documents(task.features), _first_weights(task)
    nominal = task.with_features(_nominal_part(task.features))
    if leave_out:
        documents.learn(task.classes, task.weights, weights)
        scores = _logs(predict_from_other_rows(nominal))
    else:
        scores = _logs(predict_from_earlier_rows(nominal, like_weka=False))
    documents.score_while_changing(task.classes, task.weights, weights, leave_out, scores)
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


def _documents(features: Table) -> counts_kernel.Documents:
    return counts_kernel.Documents(*features.source.derived(_stored_counts), features.rows)


def _stored_counts(table: Table) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's start, and the words and counts of the numeric cells that are known and not 0."""
    for attribute in table.attributes:
        if attribute.type == "date":
            raise _not_counts(attribute, "dates")
    cells, numeric = table.cells, table.derived(_are_numeric)
    if table.is_sparse:
        kept = numeric[cells.indices] & (np.abs(cells.data) > 0)
        starts = np.concatenate([[0], kept.cumsum()])[cells.indptr]
        columns, counts = cells.indices[kept], cells.data[kept]
    else:
        kept = np.ascontiguousarray(((cells > 0) | (cells < 0)) & numeric)
        starts = np.concatenate([[0], kept.sum(axis=1).cumsum()])
        columns = np.broadcast_to(np.arange(len(numeric), dtype=np.int32), kept.shape)[kept]
        counts = cells[kept]
    for at in np.flatnonzero((counts < 0) | (counts > LARGEST_COUNT))[:1]:
        raise _not_counts(table.attributes[columns[at]], f"the value {counts[at]:g}")
    return starts.astype(np.int64), (numeric.cumsum() - 1).astype(np.int32)[columns], counts


def _not_counts(attribute: Attribute, found: str) -> MlrunError:
    return MlrunError(
        f"multinomial naive Bayes needs counts from 0 to {LARGEST_COUNT:g}, and "
        f"'{attribute.name}' has {found}.",
        "Use --distribution normal, or leave the attribute out with --ignore.",
    )
