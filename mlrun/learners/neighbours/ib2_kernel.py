# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""IB2's decisions on a run of arriving rows."""

import cython


def keep_mistakes(
    candidates: tuple,
    judges: cython.const[cython.longlong][::1],
    judge_totals: cython.const[cython.double][::1],
    outcomes: cython.const[cython.double][::1],
    allowed: cython.double,
    is_kept: cython.uchar[::1],
) -> None:
    """`judges` are the nearest rows kept before the run, and the candidates are rows of the run
    that are as near. Of rows that tie, the first in the table judges."""
    arrivals: cython.const[cython.longlong][::1] = candidates[0]
    starts: cython.const[cython.longlong][::1] = candidates[1]
    ends: cython.const[cython.longlong][::1] = candidates[2]
    rows: cython.const[cython.longlong][::1] = candidates[3]
    totals: cython.const[cython.double][::1] = candidates[4]
    with cython.nogil:
        for turn in range(arrivals.shape[0]):
            judge: cython.Py_ssize_t = judges[turn]
            least: cython.double = judge_totals[turn]
            for at in range(starts[turn], ends[turn]):
                if is_kept[rows[at]] and (
                    totals[at] < least or (totals[at] == least and rows[at] < judge)
                ):
                    judge, least = rows[at], totals[at]
            is_kept[arrivals[turn]] = abs(outcomes[judge] - outcomes[arrivals[turn]]) > allowed
