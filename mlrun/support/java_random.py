"""Java's random numbers, for the places where results have to equal Weka's."""

from array import array

import numpy as np

from mlrun.support import random_kernel


class JavaRandom:
    def __init__(self, seed: int) -> None:
        # Not a numpy array, whose scalars warn of overflow when the kernel runs uncompiled.
        self._state = array("Q", [(seed ^ 0x5DEECE66D) % 2**48])

    @property
    def state(self) -> int:
        """For a kernel that goes on drawing."""
        return self._state[0]

    def below(self, bound: int) -> int:
        return random_kernel.draw_below(self._state, bound)

    def uniform(self) -> float:
        high = random_kernel.draw_bits(self._state, 26)
        return (high * 2**27 + random_kernel.draw_bits(self._state, 27)) / 2**53

    def shuffled(self, rows: np.ndarray) -> np.ndarray:
        order = np.array(rows, dtype=np.int64)
        random_kernel.shuffle(self._state, order)
        return order

    def seed_draw(self) -> int:
        """Java's nextInt(): a signed 32-bit number."""
        return signed(random_kernel.draw_bits(self._state, 32))

    def weighted_draws(self, weights: np.ndarray, count: int) -> np.ndarray:
        """Positions drawn with replacement, in proportion to the weights, by the alias method."""
        size = len(weights)
        shares = size * (weights / weights.cumsum()[-1])  # sum() would add in another order
        small, large = np.flatnonzero(shares < 1), np.flatnonzero(shares >= 1)[::-1]
        aliases, points = np.arange(size), np.empty(count)
        if len(small) and len(large):
            random_kernel.pair_aliases(shares, np.concatenate([small, large]), len(small), aliases)
        random_kernel.fill_uniform(self._state, points)
        points *= size
        rows = points.astype(np.int64)
        return np.where(points < shares[rows] + rows, rows, aliases[rows])


def signed(number: int) -> int:
    """The number as it overflows in a Java int."""
    return (number + 2**31) % 2**32 - 2**31


def string_hash(text: str) -> int:
    total = 0
    for unit in memoryview(text.encode("utf-16-le", "surrogatepass")).cast("H"):
        total = (31 * total + unit) % 2**32
    return signed(total)
