"""Java's random numbers, for the places where results have to equal Weka's."""

from array import array

import numpy as np

from mlrun.support import random_kernel


class JavaRandom:
    def __init__(self, seed: int) -> None:
        # Not a numpy array, whose scalars warn of overflow when the kernel runs uncompiled.
        self._state = array("Q", [(seed ^ 0x5DEECE66D) % 2**48])

    def below(self, bound: int) -> int:
        return random_kernel.draw_below(self._state, bound)

    def uniform(self) -> float:
        high = random_kernel.draw_bits(self._state, 26)
        return (high * 2**27 + random_kernel.draw_bits(self._state, 27)) / 2**53

    def shuffled(self, rows: np.ndarray) -> np.ndarray:
        order = np.array(rows, dtype=np.int64)
        random_kernel.shuffle(self._state, order)
        return order
