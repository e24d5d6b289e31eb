"""Weka's regression equation, whose indicators each stand for the labels from some rank up."""

from dataclasses import dataclass, replace

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.encoding import ColumnStatistics, Encoding, label_weights
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.linear.linear_model import LinearModel, findings_text
from mlrun.support.errors import MlrunError
from mlrun.support.memory import require_memory_per_job
from mlrun.support.stored import stored
from mlrun.support.text import decimals, one_line
from mlrun.support.weka_sort import weka_order

MOST_LABELS = 2000

Orders = tuple[tuple[int, ...], ...]
"""Each attribute's label codes by rising mean class; none for a numeric attribute."""


def label_orders(train: Task) -> Orders:
    # A power of two keeps sums finite, and tied means tied.
    outcomes = np.ldexp(train.outcomes, -np.frexp(np.abs(train.outcomes).max())[1])
    orders: list[tuple[int, ...]] = []
    for position, attribute in enumerate(train.features.attributes):
        if len(attribute.labels) > MOST_LABELS:
            raise MlrunError(
                f"nested indicators take at most {MOST_LABELS:,} values of an attribute, and "
                f"'{attribute.name}' has {len(attribute.labels):,}.",
                "Leave it out with --ignore, or use the learner 'linear'.",
            )
        if not attribute.is_nominal:
            orders.append(())
            continue
        weights = label_weights(train.features, position, train.weights)
        totals = label_weights(train.features, position, train.weights * outcomes)
        means = np.full(len(weights), totals.sum() / (weights.sum() or 1))
        np.divide(totals, weights, out=means, where=weights > 0)
        orders.append(tuple(weka_order(means.tolist())))
    return tuple(orders)


def nested(table: Table, orders: Orders) -> Table:
    """The table with each nominal attribute's k labels as k − 1 numeric columns."""
    width = sum(len(order) or 1 for order in orders)
    require_memory_per_job(16 * len(table) * width, f"a matrix of {len(table):,} by {width:,}")
    attributes, columns = [], [np.zeros((0, len(table)))]
    for attribute, order, column in zip(table.attributes, orders, table.values.T, strict=True):
        if not attribute.is_nominal:
            attributes.append(attribute)
            columns.append(column[None])
            continue
        labels, cuts = [attribute.labels[code] for code in order], np.arange(1, len(order))
        attributes += [Attribute(f"{attribute.name}={','.join(labels[cut:])}") for cut in cuts]
        ranks = np.append(np.argsort(order), np.nan)[np.nan_to_num(column, nan=-1).astype(int)]
        columns.append(np.clip(ranks - cuts[:, None] + 1, 0, 1))
    return Table(attributes, np.concatenate(columns).T)


def sample_encoding(train: Task) -> Encoding:
    """Weka's scaling, on which its ridge depends: deviations after filling, divided by n − 1."""
    statistics, total = ColumnStatistics.of(train.features, train.weights), train.weights.sum()
    shrinkage = np.sqrt(statistics.known / (total - 1 if total > 1 else total))
    filled = replace(statistics, deviations=statistics.deviations * shrinkage)
    return Encoding(train.features.attributes, statistics.means, *filled.scaling("standardise"))


@stored("nested-indicators-model")
@dataclass(frozen=True, eq=False)
class NestedModel(LinearModel):
    orders: Orders

    def predict(self, features: Table) -> np.ndarray:
        return super().predict(nested(features, self.orders))

    def explain(self, row: Table) -> str:
        return super().explain(nested(row, self.orders))

    def describe(self) -> str:
        slopes, intercepts = self.coefficients(np.ones((1, 1)))
        terms = [
            f"{_padded(slope)} * {one_line(name)} +\n"
            for slope, name in zip(slopes[:, 0], self.encoding.names, strict=True)
            if slope
        ]
        name, equation = one_line(self.outcome.target.name), "".join(terms) + _padded(intercepts[0])
        return "\n\n".join([self.title, f"{name} =", equation, *findings_text(self.findings)])


def _padded(number: float) -> str:
    whole, point, fraction = decimals(number).partition(".")
    return f"{whole:>7}{point + fraction:<5}" if len(whole) <= 7 else whole + point + fraction
