"""Small tasks for the filters' tests."""

import numpy as np
from scipy.sparse import csr_array

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.filter import filters

NAN = np.nan


def task_of(columns, classes=None, weights=None, sparse=False):
    """Columns of text are nominal, unless their name begins with `text`. None is missing."""
    attributes, cells = zip(*(_column(*item) for item in columns.items()), strict=True)
    values = np.array(cells, float).T
    target, outcomes = _column("class", [NAN] * len(values) if classes is None else classes)
    weights = np.ones(len(values)) if weights is None else weights
    return Task(
        Table(attributes, csr_array(values) if sparse else values), target, outcomes, weights
    )


def _column(name, cells):
    labels = tuple(dict.fromkeys(cell for cell in cells if isinstance(cell, str)))
    if not labels:
        return Attribute(name), np.array(cells, float)
    kind = "string" if name.startswith("text") else "nominal"
    codes = [NAN if cell is None else labels.index(cell) for cell in cells]
    return Attribute(name, kind, labels), np.array(codes, float)


def fit(spec, task, seed=1):
    return filters.build(spec).fit(task, seed)


def filtered(spec, task):
    return fit(spec, task)[1].features


def names(table):
    return [attribute.name for attribute in table.attributes]
