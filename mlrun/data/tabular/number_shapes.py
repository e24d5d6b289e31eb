"""Reading many numbers at once, since those of a column have only a few shapes: $1,111.11."""

import re
from collections.abc import Sequence

import numpy as np

from mlrun.data.tabular.numbers import ALL_ONES, LONGEST_EXACT, number_readings
from mlrun.data.texts import Numbering

_FIRST_ZERO = "\x00"
"""Stands in for a zero that starts a run of digits, since 0,123 is not read as 1,123 is."""


def readings_by_shape(texts: Sequence[str]) -> np.ndarray:
    """`number_readings` of each text; NaN also for those that have to be read one by one."""
    joined = "\n".join(texts)
    if joined.count("\n") != len(texts) - 1 or _FIRST_ZERO in joined:
        return np.full((len(texts), 2), np.nan)
    shapes = Numbering()
    marked = re.sub(r"0(?<![0-9]0)", _FIRST_ZERO, joined)
    codes = shapes.codes(marked.translate(ALL_ONES).replace(_FIRST_ZERO, "0").split("\n"))
    divisors = np.array(list(map(_divisors, shapes.texts)))[codes.astype(np.intp)]
    digits = re.sub(r"[^0-9\n]+", "", joined).split("\n")
    wholes = np.array([float(each or "nan") for each in digits])
    # Both are exact, so the quotient is rounded just as the text would be.
    return wholes[:, None] / divisors


def _divisors(shape: str) -> np.ndarray:
    """The signed power of ten between the digits, as one whole number, and each reading."""
    digits = re.sub(r"[^0-9]", "", shape)
    is_simple = 0 < len(digits) <= LONGEST_EXACT and not re.search(r"[0-9.,][eE]|[０-９]", shape)
    if not (is_simple and int(digits)):
        return np.full(2, np.nan)
    ratios = int(digits) / np.array(number_readings(shape))
    powers = np.rint(np.log10(np.abs(ratios)))
    return np.sign(ratios) * [float(10 ** int(power)) if power >= 0 else np.nan for power in powers]
