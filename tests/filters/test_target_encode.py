from dataclasses import replace

import numpy as np
from numpy.testing import assert_allclose

from tests.filters.tasks import filtered, fit, names, task_of

SPEC = "target-encode --smoothing 1"


def test_a_new_row_gets_its_labels_smoothed_mean():
    task = task_of({"town": ["a", "a", "b", None, "c"]}, [1, 3, 8, 4, 0])
    transform, _ = fit(SPEC, task.take(range(4)))
    table = transform.apply(task.features)
    assert names(table) == ["town:mean"]
    assert_allclose(table.values[:, 0], [8 / 3, 8 / 3, 6, 4, 4])


def test_a_training_row_gets_the_mean_of_earlier_times():
    task = replace(task_of({"town": ["a"] * 4}, [9, 1, 4, 2]), times=np.array([3.0, 1, 2, 2]))
    assert_allclose(filtered(SPEC, task).values[:, 0], [11 / 4, 4, 2.5, 2.5])


def test_no_row_learns_from_its_own_class_or_group():
    task = task_of({"town": list("aabbcc")}, [1, 1, 2, 2, 6, 6])
    assert_allclose(filtered(SPEC, replace(task, groups=np.arange(3).repeat(2))).values, 3)
    assert_allclose(filtered(SPEC, task.take([0, 2, 4])).values, 3)


def test_classes_get_a_column_each_unless_they_are_two_or_many():
    def columns(classes):
        return names(filtered(SPEC, task_of({"town": ["a"] * len(classes)}, list(classes))))

    assert columns("xy") == ["town:y"]
    assert columns("xyz") == ["town:x", "town:y", "town:z"]
    assert columns("abcdefghi") == [f"town:bit{digit}" for digit in range(4)]
