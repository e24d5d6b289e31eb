"""Tasks and shorthands that the tests of trees share."""

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task

EVERY_TREE = [
    ("c45", "classification"),
    ("J48 -B -A", "classification"),
    ("J48 -O -U -J -M 1", "classification"),
    ("id3", "classification"),
    ("stump", "classification"),
    ("stump", "regression"),
    ("regression-tree", "regression"),
    ("rep-tree", "classification"),
    ("rep-tree", "regression"),
    ("random-tree", "classification"),
    ("random-tree", "regression"),
    ("part", "classification"),
    ("random-forest --trees 3", "classification"),
    ("random-forest --trees 3", "regression"),
    ("random-forest --trees 3 --no-binary", "classification"),
    ("random-forest --trees 3 --splitter random", "classification"),
    ("random-forest --trees 3 --splitter random --attributes 99", "regression"),
]


def branches(model):
    """The lines of the printed tree, without its title and totals."""
    return model.describe().partition("-\n")[2].partition("\nNumber of")[0].strip().splitlines()


def nominal_task(labels, codes, outcomes, classes=("a", "b"), name="x"):
    table = Table([Attribute(name, "nominal", tuple(labels))], np.array(codes, float)[:, None])
    target = Attribute("y", "nominal", tuple(classes)) if classes else Attribute("y")
    return Task(table, target, np.array(outcomes, float), np.ones(len(codes)))
