"""Against draws of java.util.Random and of Weka."""

import numpy as np

from mlrun.support.java_random import JavaRandom, string_hash


def test_seed_draws_are_signed():
    random = JavaRandom(1)
    assert [random.seed_draw(), random.seed_draw()] == [-1155869325, 431529176]


def test_weighted_draws_equal_wekas():
    assert JavaRandom(1).weighted_draws(np.ones(10), 10).tolist() == [7, 4, 2, 3, 9, 0, 9, 9, 9, 9]
    assert JavaRandom(1).weighted_draws(np.arange(1.0, 5), 8).tolist() == [2, 1, 3, 1, 2, 0, 2, 3]


def test_a_string_hashes_as_in_java():
    assert string_hash("overcast,mild,high,TRUE,yes") == -575924428
