"""Explaining, drawing and checking a single tree."""

import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.support.errors import MlrunError
from tests.learners.trees.tree_tasks import branches, nominal_task
from tests.tasks import fitted, numeric_task, rows_like, sample

WEATHER = sample("weather.numeric")


def test_an_explanation_is_the_path_with_the_rows_values():
    row = rows_like(WEATHER, [0, 85, 85, 1])
    assert fitted("c45", WEATHER).explain(row) == (
        "outlook = sunny\nhumidity > 75 (it is 85)\nLeaf: no (3.0)"
    )


def test_a_missing_value_gives_several_paths_with_their_shares():
    row = rows_like(WEATHER, [0, 85, np.nan, 1])
    assert fitted("c45", WEATHER).explain(row).splitlines() == [
        "Missing values share the row among 2 leaves.",
        "",
        "60.0% of it:",
        "  outlook = sunny",
        "  humidity > 75 (it is missing)",
        "  Leaf: no (3.0)",
        "",
        "40.0% of it:",
        "  outlook = sunny",
        "  humidity <= 75 (it is missing)",
        "  Leaf: yes (2.0)",
    ]


def test_a_value_that_training_lacked_is_explained():
    task = nominal_task("pqr", [0] * 3 + [2] * 5, [0] * 3 + [1] * 5)
    assert fitted("c45", task).explain(rows_like(task, [1])) == (
        "No training row here has x = q, so all of them answer: b (8.0/3.0)"
    )


def test_a_date_is_shown_as_a_date():
    task = numeric_task(np.zeros(4), [0, 0, 1, 1], "ab")
    days = Table([Attribute("day", "date")], 864e5 * np.array([[0], [1], [5], [6]]))
    assert branches(fitted("c45", task.with_features(days)))[0] == (
        "day <= 1970-01-02T00:00:00: a (2.0)"
    )


AWKWARD = nominal_task(
    ['a "b" \\N', "<b>&amp;"], [0, 0, 1, 1], [0, 0, 1, 1], ("x\\", "{y}"), name="two\nlines"
)


def test_dot_has_a_shape_for_each_node_and_escapes_its_labels():
    assert fitted("c45", AWKWARD).dot().splitlines() == [
        "digraph tree {",
        "  ordering=out;",
        r'  n0 [label="two\\nlines"];',
        r'  n1 [label="x\\ (2.0)", shape=box];',
        r'  n0 -> n1 [label="= a \"b\" \\N"];',
        '  n2 [label="{y} (2.0)", shape=box];',
        '  n0 -> n2 [label="= <b>&amp;amp;"];',
        "}",
    ]


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_shows_labels_as_typed():
    svg = subprocess.check_output(["dot", "-Tsvg"], input=fitted("c45", AWKWARD).dot().encode())
    texts = {text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")}
    assert texts == {"two\\nlines", "x\\ (2.0)", "{y} (2.0)", '= a "b" \\N', "= <b>&amp;"}


@pytest.mark.parametrize(
    ("name", "at", "value"),
    [
        ("roots", 0, 99),
        ("roots", 0, -1),
        ("kind", 0, 0),
        ("kind", -1, 1),
        ("column", 0, 4),
        ("column", 0, -1),
        ("first_child", 0, 0),
        ("first_child", 0, 2**31 - 1),
        ("first_child", 1, 6),
        ("child_count", 0, 99),
        ("child_count", 0, -1),
        ("weight", 2, np.nan),
        ("starts", 0, -1),
        ("starts", 1, 99),
        ("starts", -1, 99),
        ("label", 0, 2),
        ("label", 0, -1),
    ],
)
def test_an_index_out_of_place_is_refused(name, at, value):
    tree = fitted("c45", WEATHER).tree
    array = getattr(tree, name).copy()
    array[at] = value
    with pytest.raises(MlrunError, match="the model's tree is damaged"):
        replace(tree, **{name: array})


def test_arrays_of_another_length_or_type_and_another_schema_are_refused():
    model = fitted("c45", WEATHER)
    tree = model.tree
    for holder, change in [
        (tree, {"value": tree.value[1:]}),
        (tree, {"amount": tree.amount[1:]}),
        (tree, {"column": tree.column.astype(np.int8)}),
        (tree, {"roots": [0]}),
        (model, {"attributes": model.attributes[1:]}),
        (model, {"target": Attribute("y")}),
    ]:
        with pytest.raises(MlrunError, match="the model's tree is damaged"):
            replace(holder, **change)


def test_rows_of_another_width_are_refused():
    with pytest.raises(MlrunError, match="the tree was grown on 4 attributes, not 2"):
        fitted("c45", WEATHER).predict(WEATHER.features.select([0, 1]))


def test_an_undeclared_code_takes_no_branch():
    rows = rows_like(WEATHER, *([code, 0, 0, 0] for code in (-1, 0.5, 3, 1e300)))
    assert_allclose(fitted("c45", WEATHER).predict(rows), [[9 / 14, 5 / 14]] * 4)
