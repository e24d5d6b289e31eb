# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Adding up the neighbours' votes, nearest first. Weka's ties depend on that order."""

import cython


def ends_at(
    starts: cython.const[cython.longlong][::1],
    totals: cython.const[cython.double][::1],
    k: cython.Py_ssize_t,
    ends: cython.longlong[::1],
) -> None:
    """Where each query's k nearest rows end, with those that tie with the last."""
    with cython.nogil:
        for query in range(ends.shape[0]):
            end: cython.Py_ssize_t = min(starts[query] + k, starts[query + 1])
            while end < starts[query + 1] and totals[end] == totals[end - 1]:
                end += 1
            ends[query] = end


def class_shares(
    starts: cython.const[cython.longlong][::1],
    ends: cython.const[cython.longlong][::1],
    classes: cython.const[cython.double][::1],
    votes: cython.const[cython.double][::1],
    row_counts: cython.const[cython.double][::1],
    out: cython.double[:, :],
) -> None:
    """Each class starts with one vote divided by the number of training rows."""
    with cython.nogil:
        for query in range(ends.shape[0]):
            total: cython.double = out.shape[1] / row_counts[query]
            start: cython.double = 1.0 / row_counts[query]
            for at in range(out.shape[1]):
                out[query, at] = start
            for at in range(starts[query], ends[query]):
                out[query, cython.cast(cython.Py_ssize_t, classes[at])] += votes[at]
                total += votes[at]
            for at in range(out.shape[1]):
                out[query, at] /= total


def means(
    starts: cython.const[cython.longlong][::1],
    ends: cython.const[cython.longlong][::1],
    outcomes: cython.const[cython.double][::1],
    votes: cython.const[cython.double][::1],
    weights: cython.const[cython.double][::1],
    out: cython.double[:],
) -> None:
    """The rows' weights stand in for votes that are all 0."""
    with cython.nogil:
        for query in range(ends.shape[0]):
            total: cython.double = 0.0
            weight: cython.double = 0.0
            for at in range(starts[query], ends[query]):
                total += votes[at]
                weight += weights[at]
            divisor: cython.double = total if total > 0 else weight
            summed: cython.double = 0.0
            shared: cython.double = 0.0
            for at in range(starts[query], ends[query]):
                vote: cython.double = votes[at] if total > 0 else weights[at]
                summed += vote * outcomes[at]
                shared += vote / divisor * outcomes[at]
            # The plain sum is exact for whole numbers, but it can overflow.
            out[query] = summed / divisor if summed - summed == 0 else shared
