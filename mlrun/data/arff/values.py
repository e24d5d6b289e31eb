"""One value from its text, or the reason why it is none."""

import math
import re
from collections.abc import Callable

from mlrun.data.attribute import Attribute
from mlrun.data.texts import shown
from mlrun.support.errors import MlrunError, did_you_mean
from mlrun.support.text import listed, one_line

_DECIMAL = r"(?a)([+-]?(?:(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?))[dDfF]?"
_HEXADECIMAL = r"(?ai)([+-]?0x(?:[\da-f]++\.?[\da-f]*+|\.[\da-f]++)p[+-]?\d++)[df]?"
_MOST_COMPARED = 1000


def java_number(text: str) -> float | None:
    """A number in any spelling that Java reads, or None."""
    text = text.strip()
    if match := re.fullmatch(_DECIMAL, text):
        return float(match[1])
    if re.fullmatch(r"[+-]?(?:NaN|Infinity)", text):
        return float(text)
    if match := re.fullmatch(_HEXADECIMAL, text):
        try:
            return float.fromhex(match[1])
        except OverflowError:
            return math.inf
    return None


def row_weight(text: str) -> float:
    weight = java_number(text)
    if weight is None or not 0 <= weight < math.inf:
        raise MlrunError(
            f"{shown(text)} cannot be the weight of a row.", "Give a number that is 0 or more."
        )
    return weight


def cell_reader(attribute: Attribute, line: int) -> Callable[[str], float]:
    """What turns text into a cell of a numeric, nominal or date attribute declared on `line`."""
    name = shown(attribute.name)
    codes = {label: code for code, label in enumerate(attribute.labels)}

    def number(text: str) -> float:
        value = java_number(text)
        if value is None:
            raise MlrunError(
                f"{shown(text)} is not a number, which {name} needs.",
                f"Line {line} declares it numeric. Write a missing value as a bare ?.",
            )
        if math.isinf(value):
            raise MlrunError(
                f"{shown(text)} in {name} is infinite or too large to compute with.",
                "Write a finite number, or ? for a missing value.",
            )
        return value

    def label(text: str) -> float:
        if text not in codes:
            suggestion = did_you_mean(text[:100], attribute.labels[:_MOST_COMPARED])
            raise MlrunError(
                f"{shown(text)} is not a value of {name}.{suggestion}",
                f"Line {line} declares: {one_line(listed(attribute.labels)) or 'no values'}.",
            )
        return codes[text]

    if attribute.type != "date":
        return label if attribute.is_nominal else number

    from mlrun.data.arff.dates import DatePattern

    pattern = DatePattern(attribute.date_format)

    def date(text: str) -> float:
        timestamp = float(pattern.parse([text])[0])
        if math.isnan(timestamp):
            raise MlrunError(
                f"{shown(text)} is not a date of the form that {name} needs.",
                f"Line {line} declares the pattern {one_line(pattern.text)}.",
            )
        return timestamp

    return date
