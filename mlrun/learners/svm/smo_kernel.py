# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Sequential minimal optimisation, with the choice of pairs of Fan, Chen and Lin (2005)."""

import cython
import numpy as np

BLOCKED = cython.declare(cython.double, -1e308)


@cython.final
@cython.cclass
class Dual:
    """Each row has a factor between its low and its high, and the factors sum to 0. A row's score
    is the sum of the factors times its similarities, and its error is that less its target."""

    lows: cython.const[cython.double][::1]
    highs: cython.const[cython.double][::1]
    epsilon: cython.double
    factors = cython.declare(cython.double[::1], visibility="readonly")
    # As a factor rises the loss falls at the rate `up - error`, and as it falls at `down + error`.
    ups = cython.declare(cython.double[::1], visibility="readonly")
    downs = cython.declare(cython.double[::1], visibility="readonly")

    def __init__(self, lows: np.ndarray, highs: np.ndarray, epsilon: float) -> None:
        self.lows, self.highs, self.epsilon = lows, highs, epsilon
        self.factors, self.ups, self.downs = np.zeros((3, len(lows)))
        for row in range(self.lows.shape[0]):
            self.set_factor(row, 0.0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def set_factor(self, row: cython.Py_ssize_t, factor: cython.double) -> cython.void:
        self.factors[row] = factor
        self.ups[row] = self.epsilon if factor < 0 else -self.epsilon
        self.downs[row] = self.epsilon if factor > 0 else -self.epsilon
        if factor >= self.highs[row]:
            self.ups[row] = BLOCKED
        if factor <= self.lows[row]:
            self.downs[row] = BLOCKED

    def optimise(
        self,
        rows: cython.const[cython.longlong][::1],
        similarities: cython.const[cython.double][:, ::1],
        errors: cython.double[::1],
        tolerance: cython.double,
        most_steps: cython.Py_ssize_t,
    ) -> int:
        """Move pairs of these rows' factors, one up and one down, until no pair would lower the
        loss at a rate above `tolerance`. Overwrites their `errors`, and counts the steps."""
        own: cython.const[cython.double][::1] = np.diagonal(similarities).copy()
        steps: cython.Py_ssize_t = 0
        with cython.nogil:
            while steps < most_steps:
                first: cython.Py_ssize_t = 0
                second: cython.Py_ssize_t = 0
                up: cython.double = BLOCKED
                down: cython.double = BLOCKED
                for at in range(rows.shape[0]):
                    down = max(down, self.downs[rows[at]] + errors[at])
                    if self.ups[rows[at]] - errors[at] > up:
                        first, up = at, self.ups[rows[at]] - errors[at]
                if not up + down > tolerance:
                    break
                best: cython.double = 0.0
                move: cython.double = 0.0
                for at in range(rows.shape[0]):
                    rate: cython.double = max(up + self.downs[rows[at]] + errors[at], 0.0)
                    bend = max(own[first] + own[at] - 2 * similarities[first, at], 1e-12)
                    if rate * rate > best * bend:
                        second, move, best = at, rate / bend, rate * rate / bend
                move = self.shift(rows[first], rows[second], move)
                for at in range(rows.shape[0]):
                    errors[at] += move * (similarities[first, at] - similarities[second, at])
                steps += 1
        return steps

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def shift(
        self, rising: cython.Py_ssize_t, falling: cython.Py_ssize_t, move: cython.double
    ) -> cython.double:
        """As much of the move as there is room for. The rates change at 0, so it stops there."""
        one, other = self.factors[rising], self.factors[falling]
        top: cython.double = 0.0 if one < 0 else self.highs[rising]
        bottom: cython.double = 0.0 if other > 0 else self.lows[falling]
        move = min(move, top - one, other - bottom)
        self.set_factor(rising, top if move == top - one else one + move)
        self.set_factor(falling, bottom if move == other - bottom else other - move)
        return move
