"""Whether two files write a column in the same unit."""

from mlrun.data.attribute import Attribute
from mlrun.support.errors import MlrunError

_CURRENCY_SIGNS = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}


def unit_key(unit: str) -> str:
    """Days and day are one unit, but neither ms and m, nor mW and MW."""
    unit = _CURRENCY_SIGNS.get(unit, unit).removesuffix(".")
    return unit.casefold().removesuffix("s") if len(unit) > 2 else unit


def check_unit(known: Attribute, given: Attribute) -> None:
    if not (known.spelling and given.spelling and known.type == given.type == "numeric"):
        return
    bare, other = sorted((known.spelling, given.spelling), key=lambda each: bool(each.unit))
    if bare.unit:
        differ = unit_key(bare.unit) != unit_key(other.unit)
    else:
        differ = other.unit == "%" and bare.passes_one and not other.passes_one
    if differ:
        here, there = (
            f"in {each.unit}" if each.unit else "without a %"
            for each in (given.spelling, known.spelling)
        )
        raise MlrunError(
            f"the column '{known.name}' is written {here} here, but {there} in the training data.",
            "Write it in the same way in both.",
        )
