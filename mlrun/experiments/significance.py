"""Tests of significance. Each `t` is of the first sample less the second, as in Weka."""

import math
from typing import NamedTuple

import numpy as np

_ROUNDING_NOISE = 1e-12


class Test(NamedTuple):
    t: float
    """NaN for a test that has no t."""
    p: float


UNTESTED = Test(math.nan, math.nan)


def paired_t(first: np.ndarray, second: np.ndarray, overlap: float = 0) -> Test:
    """With `overlap`, the ratio of test to training rows, the corrected resampled t-test."""
    from scipy.special import stdtr

    known = ~np.isnan(first - second)
    if (count := int(known.sum())) < 2:
        return UNTESTED
    first, second = first[known], second[known]
    differences = np.where(_alike(first, second), 0, first - second)
    if not differences.any():
        return Test(0.0, 1.0)
    differences /= np.abs(differences).max()  # so that squares cannot overflow
    mean, variance = float(differences.mean()), float(differences.var(ddof=1))
    if variance < _ROUNDING_NOISE**2:
        return Test(math.copysign(math.inf, mean), 0.0)
    t = mean / math.sqrt((1 / count + overlap) * variance)
    return Test(t, float(2 * stdtr(count - 1, -abs(t))))


def sign_test(first: np.ndarray, second: np.ndarray) -> Test:
    """Exact and two-sided. On whether each row is right, this is McNemar's test."""
    from scipy.special import bdtr

    ahead, behind = int((first > second).sum()), int((first < second).sum())
    if not ahead + behind:
        return Test(math.nan, 1.0)
    return Test(math.nan, min(1.0, float(2 * bdtr(min(ahead, behind), ahead + behind, 0.5))))


def ranks_of(scores: np.ndarray) -> np.ndarray:
    """Rank 1 for the highest score of each row; ties share their middle."""
    ranks = np.empty(scores.shape)
    for row, own in zip(scores, ranks, strict=True):
        order = np.argsort(-row)
        tie = np.append(0, np.cumsum(~_alike(row[order][1:], row[order][:-1])))
        sizes = np.bincount(tie)
        own[order] = (sizes.cumsum() - (sizes - 1) / 2)[tie]
    return ranks


def friedman(ranks: np.ndarray) -> tuple[float, float]:
    """Chi-squared, corrected for ties, and its p. Two learners get the exact p: the sign test's."""
    from scipy.special import chdtrc

    learners = ranks.shape[1]
    centred = ranks - (learners + 1) / 2
    if not centred.any():
        return 0.0, 1.0
    statistic = float((learners - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum())
    p = sign_test(*ranks.T).p if learners == 2 else float(chdtrc(learners - 1, statistic))
    return statistic, p


def holm_against(ranks: np.ndarray, baseline: int) -> np.ndarray:
    """The p of each learner's mean rank against the baseline's, corrected by Holm's method."""
    others = np.delete(np.arange(ranks.shape[1]), baseline)
    adjusted = np.full(ranks.shape[1], np.nan)
    if len(others) == 1:
        adjusted[others] = friedman(ranks)[1]
        return adjusted
    means = ranks.mean(axis=0)
    z = np.abs(means[others] - means[baseline]) / _rank_error(*ranks.shape)
    order = np.argsort(-z)
    raw = np.array([math.erfc(each / math.sqrt(2)) for each in z[order]])
    adjusted[others[order]] = np.maximum.accumulate(raw * np.arange(len(raw), 0, -1)).clip(max=1)
    return adjusted


def critical_difference(data_sets: int, learners: int, alpha: float) -> float:
    """Nemenyi's: how far apart any two mean ranks have to be."""
    from scipy.special import ndtr

    # The quantile of the range of normal variables, which only the slow scipy.stats has.
    lowest, step = np.linspace(-9, 9, 721, retstep=True)
    density = learners * step * np.exp(-(lowest**2) / 2) / math.sqrt(2 * math.pi)
    low, high = 0.0, 16.0
    for _ in range(40):
        width = (low + high) / 2
        within = density @ (ndtr(lowest + width) - ndtr(lowest)) ** (learners - 1)
        low, high = (width, high) if within < 1 - alpha else (low, width)
    return high / math.sqrt(2) * _rank_error(data_sets, learners)


def _rank_error(data_sets: int, learners: int) -> float:
    return math.sqrt(learners * (learners + 1) / (6 * data_sets))


def _alike(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.isclose(first, second, rtol=_ROUNDING_NOISE, atol=0)
