"""From the terms that a Bayes model adds for each class to probabilities and explanations."""

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.learners.columns import cell_text
from mlrun.support.text import aligned, counted, one_line

TERMS_SHOWN = 10

LEAST_DEVIATION = 1 / 6
"""Of a normal curve, in steps of its attribute's precision, as in Weka."""

FARTHEST_STEP = 1e100


def normalised(scores: np.ndarray) -> np.ndarray:
    """Each row divided, in place, by its sum. That is taken in class order, as Weka takes it."""
    totals = scores[:, 0].copy()
    for column in scores.T[1:]:
        totals += column
    scores /= totals[:, None]
    return scores


def steps_of(values: np.ndarray, precisions: np.ndarray | float) -> np.ndarray:
    """Each value as a whole number of its precision. Halves go to even, and NaN stays."""
    with np.errstate(over="ignore"):
        steps = values / precisions
    return np.rint(steps.clip(-FARTHEST_STEP, FARTHEST_STEP, out=steps), out=steps)


def largest_terms(
    target: Attribute, prior: np.ndarray, terms: np.ndarray, scores: np.ndarray, row: Table
) -> str:
    """`terms[attribute, class]` and `scores[class]` are logarithms."""
    if len(scores) < 2:
        return f"{one_line(target.labels[0])} is the only class."
    best, rival = np.argsort(-scores, kind="stable")[:2]
    odds = terms[:, best] - terms[:, rival]
    telling = np.argsort(-np.abs(odds), kind="stable")[: np.count_nonzero(odds)]
    shown, rest = telling[:TERMS_SHOWN], telling[TERMS_SHOWN:]
    lines = [(odds[at], _cell(row.attributes[at], row.values[0, at])) for at in shown]
    if len(rest):
        lines.append((odds[rest].sum(), counted(len(rest), "smaller term")))
    lines.append((np.log(prior[best] / prior[rival]), "prior"))
    names = " against ".join(one_line(target.labels[at]) for at in (best, rival))
    table = aligned(((f"  {size:+.3f}", name) for size, name in lines), "><")
    return f"Log odds of {names}: {scores[best] - scores[rival]:.3f}\n{table}"


def _cell(attribute: Attribute, value: float) -> str:
    return f"{attribute.name} = {cell_text(attribute, value)}"
