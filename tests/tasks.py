"""Small tasks, ways to vary and fit them, and a working spec for every registered learner."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from mlrun.data.attribute import Attribute
from mlrun.data.load import load
from mlrun.data.problem import pose
from mlrun.data.roles import Roles
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.validation.learner import fit_model, learners

_SETTINGS = {
    "auto": {"effort": "low"},
    "bagging": {"size": 3},
    "calibrated": {"base": "naive-bayes"},
    "conformal": {"base": "knn", "level": 0.8},
    "cost-weighted": {"base": "knn", "costs": {"a": {"b": 5}}},
    "cost-sensitive": {"base": "knn", "costs": {"a": {"b": 5}}},
    "estimator": {"path": "sklearn.neighbors.KNeighborsClassifier"},
    "filtered": {"base": "knn", "filters": ["impute", "standardise"]},
    "gradient-boosting": {"rounds": 5},
    "local": {"base": "knn"},
    "random-forest": {"trees": 5},
    "stacking": {"members": ["knn", "stump"], "inner-folds": 2},
    "threshold": {"base": "naive-bayes", "positive": "a", "at": 0.3},
    "transformed": {"base": "knn", "function": "sqrt"},
    "tuned": {"base": "knn", "tune": {"k": [1, 3]}, "inner-folds": 2},
    "vote": {"members": ["knn", "stump"]},
}


def example_learner(name, kind="classification"):
    settings = _SETTINGS.get(name, {})
    if name == "estimator":
        suffix = "Classifier" if kind == "classification" else "Regressor"
        settings = {"path": f"sklearn.tree.DecisionTree{suffix}"}
    return learners.build({"learner": name, **settings})


def fitted(spec, task, seed=1):
    return fit_model(learners.build(spec), task, seed)


def sample(name, **roles):
    return pose(load(f"{name}.arff"), Roles(**roles)).task


def with_cells(task, cells):
    return task.with_features(Table(task.features.attributes, cells))


def as_sparse(task):
    return with_cells(task, csr_array(task.features.values))


def densified(task):
    return with_cells(task, task.features.values)


def rows_like(task, *rows):
    return Table(task.features.attributes, np.array(rows, float).reshape(len(rows), -1))


def numeric_task(values, outcomes, labels=(), weights=None, groups=None):
    values = np.asarray(values, dtype=float).reshape(len(outcomes), -1)
    table = Table([Attribute(f"x{at}") for at in range(values.shape[1])], values)
    target = Attribute("y", "nominal", tuple(labels)) if len(labels) else Attribute("y")
    weights = np.ones(len(outcomes)) if weights is None else weights
    return Task(table, target, np.asarray(outcomes, dtype=float), weights, groups)


def mixed_task(kind, rows=60, seed=0):
    """Numbers, labels and dates with gaps, row weights, and a class that no row has."""
    rng = np.random.default_rng(seed)
    signal = rng.integers(3, size=rows)
    values = np.column_stack(
        [
            signal * 3 + rng.normal(size=rows).round(2),
            rng.normal(size=rows).round(1),
            np.where(rng.random(rows) < 0.8, signal, rng.integers(4, size=rows)),
            rng.integers(2, size=rows),
            1.6e12 + 864e5 * rng.integers(300, size=rows),
        ]
    )
    values[rng.random(values.shape) < 0.08] = np.nan
    attributes = [
        Attribute("strong"),
        Attribute("noise"),
        Attribute("colour", "nominal", ("red", "green", "blue", "grey", "unused")),
        Attribute("flag", "nominal", ("no", "yes")),
        Attribute("day", "date"),
    ]
    table, weights = Table(attributes, np.asfortranarray(values)), rng.choice([0.5, 1, 2], rows)
    if kind == "regression":
        return Task(table, Attribute("y"), 5 + signal * 10 + rng.normal(size=rows), weights)
    target = Attribute("y", "nominal", ("a", "absent", "b", "c"))
    return Task(table, target, np.array([0.0, 2, 3])[signal], weights)


def degenerate_tasks(kind):
    task = mixed_task(kind, rows=24)
    values = task.features.values

    def with_first_column(column):
        changed = values.copy()
        changed[:, 0] = column
        return with_cells(task, changed)

    first_row_only = np.arange(len(task)) == 0
    return {
        "one row": task.take([0]),
        "two rows": task.take([0, 5]),
        "one class": replace(task, outcomes=np.full(len(task), 2.0)),
        "identical rows": task.with_features(task.features.take([0] * len(task))),
        "no predictors": task.with_features(task.features.select([])),
        "constant column": with_first_column(7),
        "missing column": with_first_column(np.nan),
        "all missing": with_cells(task, np.full(values.shape, np.nan)),
        "huge values": with_first_column(values[:, 0] * 1e300),
        "tiny values": with_first_column(values[:, 0] * 1e-300),
        "zero weights": task.with_weights(first_row_only * 1.0),
        "tiny weights": task.with_weights(task.weights * 1e-9),
        "huge weights": task.with_weights(task.weights * 1e9),
        "few labels": replace(task, outcomes=np.where(first_row_only, task.outcomes, np.nan)),
    }


def word_task(kind, rows, words):
    """Sparse counts of ten random words a row, and of one that tells the class."""
    rng = np.random.default_rng(0)
    classes = rng.integers(2, size=rows)
    columns = np.column_stack([classes, rng.integers(2, words, size=(rows, 10))])
    places = np.arange(rows).repeat(11), columns.ravel()
    cells = csr_array((np.ones(columns.size), places), (rows, words))
    task = numeric_task(np.zeros(rows), classes, "ab" if kind == "classification" else ())
    return task.with_features(Table([Attribute(f"w{at}") for at in range(words)], cells))
