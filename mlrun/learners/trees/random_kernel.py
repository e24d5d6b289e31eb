# cython: infer_types=True, annotation_typing=False
"""The random numbers of a forest."""

from typing import Any

import cython


class RandomNumbers:
    """Knuth's 64-bit linear congruential generator."""

    def __init__(self, seed: int) -> None:
        self.state = seed

    def below(self, bound: int) -> int:
        multiplier, increment = 6364136223846793005, 1442695040888963407
        mask = 0xFFFFFFFFFFFFFFFF
        self.state = (self.state * multiplier + increment) & mask
        return ((self.state >> 32) * bound) >> 32

    def fraction(self) -> float:
        """From 0 to just under 1."""
        return self.below(2**30) / 1073741824.0

    def bootstrap(self, running_weight: Any, draws: Any) -> None:
        """Count how often each tree draws each row: in proportion to the rows' weights, or evenly
        if `running_weight` is empty."""
        rows, is_weighted = draws.shape[1], len(running_weight) > 0
        with cython.nogil:
            for tree in range(draws.shape[0]):
                for _ in range(rows):
                    row = self._weighted_row(running_weight) if is_weighted else self.below(rows)
                    draws[tree, row] += 1

    def _weighted_row(self, running_weight: Any) -> int:
        low, high = 0, len(running_weight) - 1
        wanted = running_weight[high] * self.fraction()
        while low < high:
            middle = (low + high) // 2
            if running_weight[middle] <= wanted:
                low = middle + 1
            else:
                high = middle
        return low
