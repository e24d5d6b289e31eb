# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Sequential minimal optimisation, with the choice of pairs of Fan, Chen and Lin (2005)."""

import cython
import numpy as np

BLOCKED = cython.declare(cython.double, -1e308)


def optimise(
    similarities: cython.const[cython.double][:, :, ::1],
    lows: cython.const[cython.double][:, ::1],
    highs: cython.const[cython.double][:, ::1],
    epsilon: cython.double,
    tolerance: cython.double,
    most_steps: cython.Py_ssize_t,
    factors: cython.double[:, ::1],
    errors: cython.double[:, ::1],
) -> int:
    """For each problem of a stack, move one row's factor up and another's down, until no pair would
    lower the loss at a rate above `tolerance`. Counts the steps."""
    count = factors.shape[1]
    # As a factor rises the loss falls at the rate `up - error`, and as it falls at `down + error`.
    ups: cython.double[::1] = np.empty(count)
    downs: cython.double[::1] = np.empty(count)
    own: cython.double[::1] = np.empty(count)
    steps: cython.Py_ssize_t = 0
    with cython.nogil:
        for problem in range(factors.shape[0]):
            for row in range(count):
                own[row] = similarities[problem, row, row]
                ups[row] = pull(factors[problem, row], highs[problem, row], epsilon)
                downs[row] = pull(-factors[problem, row], -lows[problem, row], epsilon)
            for _ in range(most_steps):
                rising: cython.Py_ssize_t = 0
                falling: cython.Py_ssize_t = 0
                up: cython.double = BLOCKED
                down: cython.double = BLOCKED
                for row in range(count):
                    down = max(down, downs[row] + errors[problem, row])
                    if ups[row] - errors[problem, row] > up:
                        rising, up = row, ups[row] - errors[problem, row]
                if not up + down > tolerance:
                    break
                best: cython.double = 0.0
                move: cython.double = 0.0
                for row in range(count):
                    rate: cython.double = max(up + downs[row] + errors[problem, row], 0.0)
                    between: cython.double = similarities[problem, rising, row]
                    bend: cython.double = max(own[rising] + own[row] - 2 * between, 1e-12)
                    if rate * rate > best * bend:
                        falling, move, best = row, rate / bend, rate * rate / bend
                # The rates change where a factor is 0, so a move stops there.
                one, other = factors[problem, rising], factors[problem, falling]
                top: cython.double = 0.0 if one < 0 else highs[problem, rising]
                bottom: cython.double = 0.0 if other > 0 else lows[problem, falling]
                move = min(move, top - one, other - bottom)
                factors[problem, rising] = top if move == top - one else one + move
                factors[problem, falling] = bottom if move == other - bottom else other - move
                for side in range(2):
                    row = falling if side else rising
                    ups[row] = pull(factors[problem, row], highs[problem, row], epsilon)
                    downs[row] = pull(-factors[problem, row], -lows[problem, row], epsilon)
                for row in range(count):
                    gap = similarities[problem, rising, row] - similarities[problem, falling, row]
                    errors[problem, row] += move * gap
                steps += 1
    return steps


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def pull(factor: cython.double, high: cython.double, epsilon: cython.double) -> cython.double:
    """What the tube adds to the rate at which a rising factor lowers the loss."""
    if factor >= high:
        return BLOCKED
    return epsilon if factor < 0 else -epsilon
