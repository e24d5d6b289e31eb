# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""The averaged perceptron's pass over the rows."""

import cython


def learn(
    starts: cython.const[cython.longlong][::1],
    columns: cython.const[cython.int][::1],
    values: cython.const[cython.double][::1],
    classes: cython.const[cython.longlong][::1],
    steps: cython.const[cython.double][::1],
    order: cython.const[cython.longlong][::1],
    seen: cython.longlong,
    slopes: cython.double[:, ::1],
    lags: cython.double[:, ::1],
    prequential_scores: cython.double[:, ::1],
) -> int:
    """Learn the rows in `order`, after `seen` others, and count the mistakes.

    The last row of `slopes` has the intercepts. After n rows the average of all the slopes so far
    is `slopes - lags / n`. If `prequential_scores` has rows, each gets that average's scores for
    one row, before the row is learned."""
    count: cython.Py_ssize_t = slopes.shape[1]
    last: cython.Py_ssize_t = slopes.shape[0] - 1
    mistakes: cython.longlong = 0
    scores: cython.double[::1] = slopes[last].copy()
    with cython.nogil:
        for at in range(order.shape[0]):
            row: cython.Py_ssize_t = order[at]
            for code in range(count):
                scores[code] = slopes[last, code]
            # Four inputs at a time, which saves most of the loads and stores of the scores.
            tail: cython.Py_ssize_t = starts[row + 1] - (starts[row + 1] - starts[row]) % 4
            for entry in range(starts[row], tail, 4):
                for code in range(count):
                    scores[code] += (
                        values[entry] * slopes[columns[entry], code]
                        + values[entry + 1] * slopes[columns[entry + 1], code]
                        + values[entry + 2] * slopes[columns[entry + 2], code]
                        + values[entry + 3] * slopes[columns[entry + 3], code]
                    )
            for entry in range(tail, starts[row + 1]):
                for code in range(count):
                    scores[code] += values[entry] * slopes[columns[entry], code]
            if prequential_scores.shape[0]:
                for code in range(count):
                    value: cython.double = lags[last, code]
                    for entry in range(starts[row], starts[row + 1]):
                        value += values[entry] * lags[columns[entry], code]
                    prequential_scores[at, code] = scores[code] - value / max(seen, 1)
            own: cython.Py_ssize_t = classes[row]
            rival: cython.Py_ssize_t = own
            for code in range(count):
                if code != own and scores[code] >= scores[rival]:
                    rival = code
            if rival != own:
                mistakes += 1
                for entry in range(starts[row], starts[row + 1] + 1):
                    is_input: cython.bint = entry < starts[row + 1]
                    column: cython.Py_ssize_t = columns[entry] if is_input else last
                    value = steps[row] * (values[entry] if is_input else 1.0)
                    slopes[column, own] += value
                    slopes[column, rival] -= value
                    lags[column, own] += seen * value
                    lags[column, rival] -= seen * value
            seen += 1
    return mistakes
