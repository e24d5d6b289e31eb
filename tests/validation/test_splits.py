import numpy as np
import pytest

from mlrun import MlrunError
from mlrun.validation.schemes import schemes
from mlrun.validation.splits import fold_splits, holdout_split, inner_splits
from tests.tasks import numeric_task


def grouped_task():
    rng = np.random.default_rng(0)
    groups = rng.integers(25, size=200)
    return numeric_task(np.arange(200), groups % 2, "ab", groups=groups)


def test_folds_are_wekas():
    task = numeric_task(np.arange(10), [0] * 6 + [1] * 4, "ab")
    assert [(list(s.test_rows), list(s.train_rows)) for s in fold_splits(task, 3, 1)] == [
        ([6, 8, 0, 5], [3, 7, 4, 9, 1, 2]),
        ([9, 4, 3], [8, 2, 6, 5, 1, 7, 0]),
        ([7, 2, 1], [8, 5, 4, 9, 6, 3, 0]),
    ]


def test_a_numeric_class_has_consecutive_folds_the_first_ones_longer():
    splits = fold_splits(numeric_task(np.arange(10), np.arange(10)), 3, 1)
    assert [list(split.test_rows) for split in splits] == [[6, 9, 7, 8], [4, 2, 0], [3, 1, 5]]


@pytest.mark.parametrize("scheme", ["cv", "holdout", "holdout --order file", "loo", "bootstrap"])
def test_no_group_is_on_both_sides(scheme):
    for split in schemes.build(scheme).splits(grouped_task(), 1):
        assert len(split.test_rows)
        assert not set(split.train.groups) & set(split.test.groups)


def test_grouped_folds_test_each_row_once_and_have_every_class():
    splits = list(fold_splits(grouped_task(), 5, 1))
    assert sorted(np.concatenate([split.test_rows for split in splits])) == list(range(200))
    assert all(set(split.test.classes) == {0, 1} for split in splits)


def test_inner_folds_of_a_bootstrap_sample_keep_a_rows_copies_together():
    sample = next(schemes.build("bootstrap").splits(numeric_task(range(50), range(50)), 1)).train
    for split in inner_splits(sample, 5, 1):
        assert not set(split.train.outcomes) & set(split.test.outcomes)


def test_a_stratified_holdout_keeps_the_class_shares():
    split = holdout_split(numeric_task(range(100), [0] * 80 + [1] * 20, "ab"), 75, 3, "stratified")
    assert np.bincount(split.train.classes).tolist() == [60, 15]


def test_episodes_have_n_classes_of_k_rows_and_other_rows_to_test():
    task = numeric_task(range(60), np.arange(60) % 6, "abcdef")
    for split in schemes.build("episodes --ways 3 --shots 2 --episodes 5").splits(task, 1):
        assert sorted(np.bincount(split.train.classes, minlength=6)) == [0, 0, 0, 2, 2, 2]
        assert set(split.test.classes) == set(split.train.classes)
        assert not set(split.train_rows) & set(split.test_rows)


def test_episodes_take_every_class_where_there_are_fewer_than_five():
    scheme = schemes.build("episodes").for_task(numeric_task(range(60), np.arange(60) % 3, "abcd"))
    assert scheme.description() == "600 episodes, 3-way, 5-shot"


@pytest.mark.parametrize(
    ("scheme", "message"),
    [
        ("cv --folds 25", "14 rows cannot fill 25 folds"),
        ("holdout --train-percent 99", "99% of 14 rows leaves none for testing"),
        ("episodes --shots 7", "need 2 classes with more than 7 rows, and there are 0"),
    ],
)
def test_too_few_rows_are_counted_in_the_error(scheme, message):
    with pytest.raises(MlrunError, match=message):
        list(schemes.build(scheme).splits(numeric_task(range(14), [0, 1] * 7, "ab"), 1))


def test_each_seed_gives_other_folds_for_groups_of_different_sizes():
    groups = np.repeat(np.arange(20), np.arange(20) + 3)
    task = numeric_task(groups, groups % 2, "ab", groups=groups)
    partitions = {
        frozenset(frozenset(split.test.groups) for split in fold_splits(task, 5, seed))
        for seed in range(10)
    }
    assert len(partitions) == 10


def test_inner_folds_that_cannot_fit_in_memory_are_refused(monkeypatch):
    monkeypatch.setattr("mlrun.support.memory.memory_limit", lambda: 1e8)
    task = numeric_task(range(5000), [0, 1] * 2500, "ab")
    with pytest.raises(MlrunError, match=r"listing 4,000 inner folds needs 0\.2 GB"):
        inner_splits(task, 4000, 1)
