from dataclasses import replace

import numpy as np
import pytest

from mlrun.support.errors import MlrunError
from mlrun.validation.splits import inner_splits
from tests.filters.tasks import fit, task_of
from tests.tasks import sample

TASK = task_of({"x": range(16)}, [*"a" * 10, *"b" * 3, *"c" * 2, None])


@pytest.mark.parametrize(
    ("spec", "sizes"),
    [
        ("downsample", [1, 2, 2, 2]),
        ("downsample --ratio 2", [1, 4, 3, 2]),
        ("upsample", [1, 10, 10, 10]),
        ("upsample --ratio 0.3", [1, 10, 3, 3]),
    ],
)
def test_classes_get_their_sizes_and_unlabelled_rows_stay(spec, sizes):
    assert np.bincount(fit(spec, TASK)[1].classes + 1).tolist() == sizes


def test_copies_are_spread_evenly():
    copies = np.bincount(fit("upsample", TASK)[1].features.rows)
    assert sorted(copies[10:13]) == [3, 3, 4]


def test_the_seed_decides_which_rows_stay():
    assert len({tuple(fit("downsample", TASK, seed)[1].features.rows) for seed in range(5)}) > 1


def test_inner_validation_never_tests_on_a_copy():
    for split in inner_splits(fit("upsample", TASK)[1], 5, 1):
        assert not set(split.train.features.rows) & set(split.test.features.rows)


def test_given_groups_are_kept():
    task = fit("upsample", replace(TASK, groups=np.arange(16) // 4))[1]
    assert (task.groups == task.features.rows // 4).all()


@pytest.mark.parametrize("name", ["upsample", "downsample", "balance"])
def test_a_numeric_class_is_refused(name):
    with pytest.raises(MlrunError, match=f"{name} needs a nominal class"):
        fit(name, sample("cpu"))
