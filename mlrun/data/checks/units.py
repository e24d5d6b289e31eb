"""Whether two files write a column in the same unit."""

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.reading.schema import Profile
from mlrun.support.errors import MlrunError

_DAY = 86_400_000
_LARGEST_FRACTION = 10
"""Bare numbers that reached this in training were per cents rather than fractions."""


def check_unit(
    known: Attribute, profile: Profile, units: tuple[str, str], values: np.ndarray
) -> None:
    """`units` are those of the training data and of these values."""
    if known.type == "date":
        here, there = _kinds_of_date(profile, values[~np.isnan(values)])
    elif known.type == "numeric" and units[0] != units[1] and _differ(*units, profile, values):
        there, here = (
            f"is written in {unit}"
            if unit
            else f"is written without {'a %' if '%' in units else 'a colon'}"
            for unit in units
        )
        there = there.removeprefix("is written ")
    else:
        return
    if here:
        raise MlrunError(
            f"the column '{known.name}' {here} here, but {there} in the training data.",
            "Write it in the same way in both.",
        )


def _differ(trained: str, given: str, profile: Profile, values: np.ndarray) -> bool:
    from mlrun.data.reading.values.numbers import is_currency, unit_key

    if trained and given:
        currency = given.partition(" ")[0]  # the $ of $2m
        return unit_key(trained) not in (
            unit_key(given),
            is_currency(currency) and unit_key(currency),
        )
    if ":" in trained + given:
        return not np.isnan(values).all()
    if given == "%":
        return not profile.high < _LARGEST_FRACTION
    return trained == "%" and np.fmax.reduce(abs(values), initial=0) > np.fmax(1, 2 * profile.high)


def _kinds_of_date(profile: Profile, values: np.ndarray) -> tuple[str, str]:
    """What the new and the trained values are, where one holds times of day and the other dates."""
    if np.isnan(profile.low) or not len(values):
        return "", ""
    were_times, are_times = (np.abs(each).max() < 2 * _DAY for each in (profile[:2], values))
    # Midnight alone is 1 January 1970 just as well.
    if were_times == are_times or not (values % _DAY if are_times else values).any():
        return "", ""
    return ("holds times of day", "dates") if are_times else ("holds dates", "times of day")
