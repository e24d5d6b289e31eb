"""Small tasks whose columns are numbers or coded labels."""

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task


def made(cells, classes, labels=None, weights=None):
    """`labels` gives each column's number of labels, or 0 for a numeric one."""
    cells = np.asfortranarray(np.array(cells, float).reshape(len(classes), -1))
    attributes = [
        Attribute(f"x{at}", "nominal" if size else "numeric", tuple(f"v{v}" for v in range(size)))
        for at, size in enumerate(labels or [0] * cells.shape[1])
    ]
    target = Attribute("class", "nominal", tuple("abcdef"[: int(max(classes)) + 1]))
    weights = np.ones(len(classes)) if weights is None else weights
    return Task(Table(attributes, cells), target, classes, weights)


def mixed(rows=120, seed=0):
    """Distinct numbers, counts and labels that tell of three classes, with gaps and weights."""
    random = np.random.default_rng(seed)
    classes = random.integers(3, size=rows)
    columns = [
        random.gamma(2 + 2 * classes),
        random.poisson(0.5 + classes),
        (classes + random.binomial(1, 0.3, rows)) % 4,
        random.binomial(1, 0.2 + 0.2 * classes),
    ]
    cells = np.where(random.random((rows, 4)) < 0.1, np.nan, np.transpose(columns))
    return made(cells, classes, [0, 0, 4, 2], random.integers(1, 5, rows) / 2)
