import math

import numpy as np
import pytest
from scipy import stats

from mlrun.experiments import significance

RANDOM = np.random.default_rng(1)
FIRST, SECOND = RANDOM.normal(size=(2, 30))
SCORES = RANDOM.integers(5, size=(12, 4)) + np.array([0.0, 0, 1, 2])


def test_without_overlap_it_is_the_plain_paired_test():
    plain = stats.ttest_rel(FIRST, SECOND)
    assert significance.paired_t(FIRST, SECOND) == pytest.approx((plain.statistic, plain.pvalue))


def test_overlap_widens_the_variance_and_undefined_pairs_are_dropped():
    test = significance.paired_t(np.array([1, 2, 3, np.nan]), np.zeros(4), overlap=2 / 3)
    assert test == pytest.approx((2, 2 * stats.t.sf(2, 2)))


def test_constant_differences_and_rounding_noise():
    assert significance.paired_t(np.full(3, 0.1 + 0.2), np.full(3, 0.3)) == (0, 1)
    assert significance.paired_t(FIRST, FIRST + 1) == (-math.inf, 0)
    assert math.isnan(significance.paired_t(FIRST[:1], SECOND[:1]).p)


def test_huge_figures_do_not_overflow():
    huge = significance.paired_t(FIRST * 1e300, SECOND * 1e300)
    assert huge == pytest.approx(significance.paired_t(FIRST, SECOND))


def test_the_sign_test_is_binomial_on_the_disagreements():
    first, second = np.repeat([[1, 0, 1], [0, 1, 1]], [9, 2, 20], axis=1)
    assert significance.sign_test(first, second).p == pytest.approx(stats.binomtest(2, 11).pvalue)
    assert significance.sign_test(first, first).p == 1


def test_ranks_and_friedman_with_ties():
    ranks = significance.ranks_of(SCORES)
    assert (ranks == stats.rankdata(-SCORES, axis=1)).all()
    assert significance.friedman(ranks) == pytest.approx(tuple(stats.friedmanchisquare(*SCORES.T)))
    assert significance.friedman(significance.ranks_of(np.ones((3, 3)))) == (0, 1)


def test_two_learners_get_the_exact_p():
    ranks = np.array([[1.0, 2]] * 4)
    assert significance.friedman(ranks)[1] == pytest.approx(2 / 16)
    assert significance.holm_against(ranks, 0)[1] == pytest.approx(2 / 16)


def test_holm_multiplies_the_smallest_p_most():
    nearest, furthest = 2 * stats.norm.sf(np.array([1, 2]) / math.sqrt(12 / 48))
    adjusted = significance.holm_against(np.array([[2.0, 1, 3]] * 8), baseline=1)
    assert adjusted == pytest.approx([nearest, np.nan, 2 * furthest], nan_ok=True)


@pytest.mark.parametrize(("learners", "alpha"), [(2, 0.05), (5, 0.05), (300, 0.01)])
def test_the_critical_difference(learners, alpha):
    q = stats.studentized_range.ppf(1 - alpha, learners, np.inf) / math.sqrt(2)
    expected = q * math.sqrt(learners * (learners + 1) / 60)
    assert significance.critical_difference(10, learners, alpha) == pytest.approx(expected)
