from itertools import product

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from mlrun.mining.clusters.pairing import best_pairing


def paired_weight(counts, classes):
    return sum(counts[code, at] for at, code in enumerate(classes) if code is not None)


def is_one_to_one(classes):
    taken = [code for code in classes if code is not None]
    return len(set(taken)) == len(taken)


@pytest.mark.parametrize("shape", [(3, 4), (4, 3), (1, 3), (3, 1), (4, 4)])
def test_of_equal_pairings_the_first_in_wekas_order_wins(shape):
    for counts in np.random.default_rng(1).integers(0, 3, (25, *shape)) * 1.0:
        choices = [[None, *np.flatnonzero(column)] for column in counts.T]
        pairings = filter(is_one_to_one, product(*choices))
        first_best = max(pairings, key=lambda classes: paired_weight(counts, classes))
        assert best_pairing(counts) == list(first_best)


@pytest.mark.parametrize("shape", [(40, 60), (60, 40)])
def test_large_pairings_weigh_as_much_as_scipys(shape):
    counts = np.random.default_rng(2).exponential(5, shape)
    classes = best_pairing(counts)
    best = counts[linear_sum_assignment(counts, maximize=True)].sum()
    assert is_one_to_one(classes)
    assert paired_weight(counts, classes) == pytest.approx(best)
