from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mlrun.support.errors import MlrunError
from mlrun.validation.splits import holdout_split, inner_splits
from tests.filters.tasks import NAN, fit, task_of
from tests.tasks import fitted


def rare(rows=60):
    """Each row has a column of its own, so that a synthetic row shows both of its sources."""
    return task_of(
        dict(zip(map(str, range(rows)), np.eye(rows), strict=True)), ["b", "a", "a"] * 20
    )


def test_new_rows_lie_between_neighbours_of_their_class():
    columns = {"x": [0, 1, 10, 11, *range(30, 46)], "y": [0, 2, 20, 22, *[5] * 16]}
    grown = fit("smote --neighbours 1", task_of(columns, ["b"] * 4 + ["a"] * 16))[1]
    x, y = grown.features.values[20:].T
    assert np.bincount(grown.classes).tolist() == [16, 16]
    assert ((x % 10 > 0) & (x % 10 < 1)).all()
    assert_allclose(y, 2 * x)


def test_labels_and_gaps_come_whole_from_one_of_the_two_rows():
    columns = {"x": [1, NAN, 5, 6, 7], "colour": ["red", "blue", "red", "red", "red"]}
    grown = fit("SMOTE -P 1000", task_of(columns, list("bbaaa")))[1]
    assert {tuple(row) for row in np.nan_to_num(grown.features.values[5:], nan=-1)} == {
        (1, 0),
        (-1, 1),
    }


@pytest.mark.parametrize(
    ("spec", "sizes"),
    [("SMOTE", [40, 40]), ("SMOTE -C 2 -P 50", [20, 60]), ("smote --ratio 0.75", [30, 40])],
)
def test_the_options_set_the_sizes(spec, sizes):
    assert np.bincount(fit(spec, rare())[1].classes).tolist() == sizes


def test_an_unknown_label_is_refused():
    with pytest.raises(MlrunError, match="'c' is no label of 'class'"):
        fit("smote --label c", rare())


@pytest.mark.parametrize(
    "roles",
    [{}, {"groups": np.arange(60) // 4}, {"times": np.arange(60.0)}],
    ids=["rows", "groups", "time"],
)
def test_no_inner_split_trains_on_a_trace_of_its_test_rows(roles):
    grown = fit("smote", replace(rare(), **roles))[1]
    splits = [*inner_splits(grown, 4, 1), holdout_split(grown, 70, 1)]
    assert all(max(split.train_rows) >= 60 for split in splits[-2:])
    for split in splits:
        sources, tested = np.flatnonzero(split.train.features.values.any(axis=0)), split.test_rows
        assert tested.max() < 60
        assert not set(grown.groups[sources]) & set(grown.groups[tested])
        assert "times" not in roles or sources.max() < tested.min()


def test_knn_chooses_k_as_it_would_without_the_synthetic_rows():
    rng = np.random.default_rng(1)
    task = task_of({name: rng.random(90) for name in "wxyz"}, ["b", "a", "a"] * 30)
    grown = fit("smote", task)[1]
    assert len({fitted("knn --choose-k -k 15", rows).facts()["k"] for rows in (task, grown)}) == 1
