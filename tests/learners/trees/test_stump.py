import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.learners.trees.tree_tasks import branches, nominal_task
from tests.tasks import fitted, mixed_task, numeric_task, rows_like, sample


def cost(task, parts):
    """The information, or the squared error, summed over the parts."""
    total = 0.0
    for part in filter(np.any, parts):
        weights, outcomes = task.weights[part], task.outcomes[part]
        if task.kind == "regression":
            total += weights @ (outcomes - np.average(outcomes, weights=weights)) ** 2
        else:
            sums = np.bincount(task.classes[part], weights)
            total -= sums[sums > 0] @ np.log2(sums[sums > 0] / sums.sum())
    return total


def three_ways(task, column, value):
    cells = task.features.column(column)
    first = cells == value if task.features.attributes[column].is_nominal else cells <= value
    return first, ~first & ~np.isnan(cells), np.isnan(cells)


@pytest.mark.parametrize("kind", ["classification", "regression"])
@pytest.mark.parametrize("seed", range(4))
def test_it_finds_the_cheapest_test(kind, seed):
    task = mixed_task(kind, 90, seed)
    task = task.with_features(task.features.select(range(seed, 5)))
    tree = fitted("stump", task).tree
    least = min(
        cost(task, three_ways(task, column, value))
        for column in range(5 - seed)
        for value in np.unique(task.features.column(column))
    )
    assert cost(task, three_ways(task, tree.column[0], tree.value[0])) == pytest.approx(least)


def test_missing_values_have_their_own_branch():
    assert branches(fitted("stump", sample("vote"))) == [
        "physician-fee-freeze = n: democrat (247.0/2.0)",
        "physician-fee-freeze != n: republican (177.0/14.0)",
        "physician-fee-freeze is missing: democrat (11.0/3.0)",
    ]


def test_without_missing_values_in_training_all_rows_answer_for_one():
    task = nominal_task("pq", [0, 0, 0, 1], [1, 1, 4, 10], classes=())
    rows = rows_like(task, [0], [1], [np.nan])
    assert_allclose(fitted("stump", task).predict(rows), [2, 10, 4])


def test_an_empty_branch_copies_the_missing_one_or_gives_the_mean():
    codes, outcomes = [0, 0, 0, np.nan], [0, 0, 0, 1]
    task = nominal_task("pq", codes, outcomes)
    other = rows_like(task, [1])
    assert_allclose(fitted("stump", task).predict(other), [[0, 1]])
    assert_allclose(fitted("stump", nominal_task("pq", codes, outcomes, ())).predict(other), [0.25])


def test_two_equal_attributes_need_no_table_of_rows_by_many_classes():
    x = np.arange(40_000)
    task = numeric_task(np.column_stack([x, x]), x // 100, [f"c{at}" for at in range(400)])
    tracemalloc.start()
    tree = fitted("stump", task).tree
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (tree.column[0], tree.value[0]) == (0, 19_999.5)
    assert peak < 8 * 40_000 * 400 / 4
