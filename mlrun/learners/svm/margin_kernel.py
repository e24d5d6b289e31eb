# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Dual coordinate descent for a linear support vector machine (Hsieh and others, 2008)."""

import cython
import numpy as np


def descend(
    starts: cython.const[cython.longlong][::1],
    columns: cython.const[cython.int][::1],
    values: cython.const[cython.double][::1],
    targets: cython.const[cython.double][::1],
    lows: cython.const[cython.double][::1],
    highs: cython.const[cython.double][::1],
    epsilon: cython.double,
    tolerance: cython.double,
    most_passes: cython.Py_ssize_t,
    state: cython.ulonglong,
    plane: cython.double[::1],
) -> bool:
    """Make `plane`, which starts at 0 and ends with the intercept, the sum of the rows, each times
    a factor between its low and high, that best brings the scores within `epsilon` of the targets.
    True if in the end no row's factor could lower an error of over `tolerance`."""
    count: cython.Py_ssize_t = targets.shape[0]
    last: cython.Py_ssize_t = plane.shape[0] - 1
    factors: cython.double[::1] = np.zeros(count).data
    sizes: cython.double[::1] = np.ones(count).data
    order: cython.longlong[::1] = np.arange(count, dtype=np.int64).data
    active: cython.Py_ssize_t = count
    worst: cython.double = 1e308
    is_done: cython.bint = False
    at: cython.Py_ssize_t
    row: cython.Py_ssize_t
    with cython.nogil:
        for row in range(count):
            for entry in range(starts[row], starts[row + 1]):
                sizes[row] += values[entry] * values[entry]
        for _ in range(most_passes):
            for at in range(active):
                state = (state * 48271) % 2147483647
                other: cython.Py_ssize_t = at + state % cython.cast(cython.ulonglong, active - at)
                order[at], order[other] = order[other], order[at]
            worst_before: cython.double = worst
            worst, at = 0.0, 0
            while at < active:
                row = order[at]
                error: cython.double = plane[last] - targets[row]
                for entry in range(starts[row], starts[row + 1]):
                    error += values[entry] * plane[columns[entry]]
                # How fast the loss falls as the factor goes up, and as it goes down.
                old: cython.double = factors[row]
                up: cython.double = -error + (epsilon if old < 0 else -epsilon)
                down: cython.double = error + (epsilon if old > 0 else -epsilon)
                up = up if old < highs[row] else -1e308
                down = down if old > lows[row] else -1e308
                if max(up, down) < -worst_before:  # it will hardly move again, so set it aside
                    active -= 1
                    order[at], order[active] = order[active], row
                    continue
                at += 1
                if max(up, down) <= 0:
                    continue
                worst = max(worst, up, down)
                if up > 0:
                    factors[row] = min(old + up / sizes[row], 0.0 if old < 0 else highs[row])
                else:
                    factors[row] = max(old - down / sizes[row], 0.0 if old > 0 else lows[row])
                change: cython.double = factors[row] - old
                plane[last] += change
                for entry in range(starts[row], starts[row + 1]):
                    plane[columns[entry]] += change * values[entry]
            if worst <= tolerance:
                is_done = active == count
                if is_done:
                    break
                active, worst = count, 1e308
    return is_done
