"""The table by which `Decimals` scales digits."""

from functools import cache

import numpy as np


@cache
def powers_of_ten(are_few: bool) -> np.ndarray:
    """A few numbers have too few extreme ones to pay for a long table."""
    largest = 30 if are_few else 270
    nearest, remainders = [], []
    for exponent in range(-largest, largest + 1):
        top, bottom = (10**exponent, 1) if exponent >= 0 else (1, 10**-exponent)
        nearest.append(top / bottom)
        near_top, near_bottom = nearest[-1].as_integer_ratio()
        remainders.append((top * near_bottom - near_top * bottom) / (bottom * near_bottom))
    return np.array([nearest, remainders])
