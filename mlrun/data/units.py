"""Whether two files write a column in the same unit, and on the same calendar."""

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.dataset import Dataset
from mlrun.support.errors import MlrunError

_CURRENCY_SIGNS = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
DURATIONS = ("h:mm", "h:mm:ss", "[h:]mm:ss")
"""The units of columns of durations. The first stands for m:ss too."""
_DAY = 86_400_000
_MOST_YEARS_OUTSIDE = 30


def unit_key(unit: str) -> str:
    """Days and day are one unit, but neither ms and m, nor mW and MW."""
    unit = _CURRENCY_SIGNS.get(unit, unit).removesuffix(".")
    return unit.casefold().removesuffix("s") if len(unit) > 2 else unit


def check_unit(known: Attribute, dataset: Dataset, position: int) -> None:
    given = dataset.attributes[position]
    if not (known.spelling and given.spelling and known.type == given.type == "numeric"):
        return
    bare, other = sorted((known.spelling, given.spelling), key=lambda each: bool(each.unit))
    if bare.unit:
        differ = unit_key(bare.unit) != unit_key(other.unit)
    elif other.unit in DURATIONS:
        differ = not np.isnan(dataset.table.column(position)).all()
    else:
        differ = other.unit == "%" and bare.passes_one and not other.passes_one
    if differ:
        here, there = (
            f"in {each.unit}"
            if each.unit
            else f"without {'a %' if other.unit == '%' else 'a colon'}"
            for each in (given.spelling, known.spelling)
        )
        raise MlrunError(
            f"the column '{known.name}' is written {here} here, but {there} in the training data.",
            "Write it in the same way in both.",
        )


def date_warnings(known: Attribute, moments: np.ndarray) -> list[str]:
    """Refuses times of day for dates, or the reverse, and warns of dates of another era."""
    moments = moments[~np.isnan(moments)]
    if not known.span or not len(moments):
        return []
    were_times, are_times = (np.abs(each).max() < 2 * _DAY for each in (known.span, moments))
    # Midnight alone is 1 January 1970 just as well.
    if were_times != are_times and (moments % _DAY if are_times else moments).any():
        here, there = ("times of day", "dates") if are_times else ("dates", "times of day")
        raise MlrunError(
            f"the column '{known.name}' holds {here} here, but {there} in the training data.",
            "Write it in the same way in both.",
        )
    years_outside = max(known.span[0] - moments.min(), moments.max() - known.span[1]) / _DAY / 365
    warning = (
        f"'{known.name}' has dates over {_MOST_YEARS_OUTSIDE} years outside those of the training "
        "data. If either file has years of two digits, write them with four."
    )
    return [warning] * bool(years_outside > _MOST_YEARS_OUTSIDE)
