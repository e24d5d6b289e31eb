# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""The random numbers of a forest."""

import cython


@cython.final
@cython.cclass
class Sampler:
    state: cython.ulonglong

    def __init__(self, seed: int) -> None:
        self.state = seed

    def bootstrap(
        self, running_weight: cython.const[cython.double][::1], draws: cython.int[:, ::1]
    ) -> None:
        """Count how often each tree draws each row: in proportion to the rows' weights, or evenly
        if there is no `running_weight`."""
        rows = draws.shape[1]
        with cython.nogil:
            for tree in range(draws.shape[0]):
                for _ in range(rows):
                    row = self._draw_by(running_weight) if len(running_weight) else self._draw(rows)
                    draws[tree, row] += 1

    def fill(self, fractions: cython.double[::1]) -> None:
        """With numbers from 0 to just under 1."""
        with cython.nogil:
            for at in range(len(fractions)):
                fractions[at] = self._fraction()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _draw(self, bound: cython.ulonglong) -> cython.int:
        """A number below `bound`, from Knuth's 64-bit linear congruential generator."""
        multiplier: cython.ulonglong = 6364136223846793005
        increment: cython.ulonglong = 1442695040888963407
        mask: cython.ulonglong = 0xFFFFFFFFFFFFFFFF
        self.state = (self.state * multiplier + increment) & mask
        return ((self.state >> 32) * bound) >> 32

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _fraction(self) -> cython.double:
        return self._draw(2**30) / 1073741824.0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _draw_by(self, running_weight: cython.const[cython.double][::1]) -> cython.int:
        low, high = 0, len(running_weight) - 1
        wanted = running_weight[high] * self._fraction()
        while low < high:
            middle = (low + high) // 2
            if running_weight[middle] <= wanted:
                low = middle + 1
            else:
                high = middle
        return low
