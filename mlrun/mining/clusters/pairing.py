"""Pairing clusters with classes, one to one. scipy's solver takes longer to import than a small
run lasts, and its floats cannot hold Weka's rule for ties."""

import math

import numpy as np


def best_pairing(counts: np.ndarray) -> list[int | None]:
    """Each cluster's (column's) class (row), such that most weight is in the pairs. A pair needs a
    common row. On a tie, earlier clusters prefer no class, then the earliest."""
    classes, clusters = counts.shape
    units = np.ldexp(counts, 52 - math.frexp(counts.sum())[1]).astype(np.int64)
    # Below a pair's weight, its cost has one digit for each cluster, which holds the class.
    digit = classes.bit_length()
    costs = np.zeros(counts.shape, object)
    for code, cluster in np.argwhere(units).tolist():
        preference = (code + 1) << digit * (clusters - 1 - cluster)
        costs[code, cluster] = preference - (int(units[code, cluster]) << digit * clusters)
    if classes <= clusters:
        pairs = {cluster: code for code, cluster in _linear_sum_assignment(costs)}
    else:
        pairs = dict(_linear_sum_assignment(costs.T))
    return [pairs[at] if at in pairs and units[pairs[at], at] else None for at in range(clusters)]


def _linear_sum_assignment(costs: np.ndarray) -> list[tuple[int, int]]:
    """A column for each row, by the Hungarian method's shortest augmenting paths."""
    rows, columns = costs.shape
    row_prices, prices = np.zeros(rows, object), np.zeros(columns, object)
    owners = np.full(columns, -1)
    for new in range(rows):
        lengths, before = costs[new] - prices, np.full(columns, -1)
        reached = np.zeros(columns, bool)
        while True:
            left = np.flatnonzero(~reached)
            nearest = left[lengths[left] == lengths[left].min()]
            column = nearest[owners[nearest].argmin()]  # a free one ends the search
            if owners[column] < 0:
                break
            reached[column] = True
            row = owners[column]
            onward = costs[row] - prices + (lengths[[column]] - row_prices[[row]])
            shorter = ~reached & (onward < lengths)
            lengths[shorter], before[shorter] = onward[shorter], column
        gains = lengths[[column]] - lengths[reached]
        row_prices[new] = lengths[column]
        row_prices[owners[reached]] += gains
        prices[reached] -= gains
        while before[column] >= 0:
            owners[column], column = owners[before[column]], before[column]
        owners[column] = new
    return [(row, column) for column, row in enumerate(owners.tolist()) if row >= 0]
