"""Numbers as people write them, and the marks for a value that is missing."""

import re
from collections.abc import Sequence
from math import nan
from string import ascii_letters

from mlrun.data.units import unit_key

Readings = tuple[float, float]
"""A text's value under each of two rival conventions, NaN where it is not valid under one."""

NO_READING = (nan, nan)

_SPREADSHEET_ERRORS = (
    "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR! "
    "#NV #WERT! #BEZUG! #ZAHL! #VALEUR! #NOM? #NOMBRE! #N/D #¡DIV/0! #¡VALOR!"
)
_AMONG_LABELS = rf"{_SPREADSHEET_ERRORS} ? NA N/A n/a NaN nan NULL <NA> \N"
_AMONG_NUMBERS = "na n.a. N.A. NAN NaT null Null None none nil missing Missing - -- – — . .."
_OF_STATA_AND_SAS = [f".{letter}" for letter in ascii_letters]
MISSING_AMONG_LABELS = frozenset(_AMONG_LABELS.split())
MISSING_AMONG_NUMBERS = MISSING_AMONG_LABELS.union(_AMONG_NUMBERS.split(), _OF_STATA_AND_SAS)

_PLAIN = r"[-+]?(?:\d++{0}?\d*+|{0}\d++)(?:[eE][-+]?\d++)?"
is_plain = {
    ".": re.compile(_PLAIN.format(r"\."), re.ASCII).fullmatch,
    ",": re.compile(_PLAIN.format(","), re.ASCII).fullmatch,
}
_could_be_thousands = re.compile(r"[-+]?[1-9]\d?\d?\.\d{3}").fullmatch
_CURRENCY = (
    r"[A-Z]{0,2}\$|[€£¥₹₩₽₺]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN"
    r"|kr\.?|Rs\.?|S?Fr\.?|zł|Kč"
)
_UNIT = r"[kcm]?m|[km]?g|m[lL²³]|lbs?|km/h|mph|°[CF]?|kWh?"
_DRESSED = (
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?P<before>{_CURRENCY})? ?(?P<late_open>\()?(?P<late>[-+])?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,']| (?=[0-9]))*+(?:[eE][-+]?[0-9]+)?)"
    rf" ?(?P<after>%|{_CURRENCY}|{_UNIT})?(?P<close>[-)])?"
)
_NO_CENTS = r"(?<=[0-9][.,])--?"
"""The dash of 15,- is no sign."""
_ACCOUNTING_ZERO = rf"(?:{_CURRENCY}) *+-|- *+(?:{_CURRENCY})"
_GROUPED = {
    # The second form is India's: 1,23,456.
    ".": r"[1-9]\d{0,2}(?:([, '])\d{3}(?:\1\d{3})*|(?:,\d\d)+,\d{3})(?:\.\d*)?",
    ",": r"[1-9]\d{0,2}([. '])\d{3}(?:\1\d{3})*(?:,\d*)?",
}
_TYPOGRAPHY = str.maketrans(
    "−–—’\u00a0\u202f\u2009０１２３４５６７８９．，－％", "---'   0123456789.,-%"
)
ALL_ONES = str.maketrans("023456789", "1" * 9)
_LONGEST_DRESSED = 60
LONGEST_EXACT = 15


def number_readings(text: str) -> Readings:
    """The value if the decimal mark is a point, and the value if it is a comma."""
    if is_plain["."](text):
        value = float(text)
        if "." not in text:
            return value, value
        return value, float(text.replace(".", "")) if _could_be_thousands(text) else nan
    if text.lstrip("+-").lower() in ("inf", "infinity", "∞"):
        return float("inf"), float("inf")
    parts = _dressed(text)
    if parts is None:
        return (0.0, 0.0) if "-" in text and re.fullmatch(_ACCOUNTING_ZERO, text) else NO_READING
    signs = "".join(filter(None, parts.group("open", "sign", "late_open", "late", "close")))
    if signs not in ("", "+", "-", "()"):
        return NO_READING
    sign = 1 if signs in ("", "+") else -1
    digits, shift = parts["digits"], -2 * (parts["after"] == "%")
    return sign * _value(digits, ".", shift), sign * _value(digits, ",", shift)


def units_of(texts: Sequence[str]) -> list[str]:
    """The currency, unit or per cent sign that each number is written with; `$ m` for $2m."""
    shapes = [text.translate(ALL_ONES) for text in texts]
    matches = {shape: _dressed(shape) for shape in set(shapes)}
    units = {
        shape: _unit(*parts.group("before", "after")) for shape, parts in matches.items() if parts
    }
    return [units.get(shape, "") for shape in shapes]


def _unit(before: str | None, after: str | None) -> str:
    if before and after and unit_key(before) == unit_key(after):
        return before  # $4 USD
    return " ".join(filter(None, (before, after)))


def is_currency(unit: str) -> bool:
    return re.fullmatch(_CURRENCY, unit) is not None


def is_number(text: str) -> bool:
    point, comma = number_readings(text)
    return point == point or comma == comma


def is_code(text: str) -> bool:
    """Whether these are digits that a number would not keep: 007, or more than a float holds."""
    return text.isdigit() and (len(text) > LONGEST_EXACT or (len(text) > 2 and text[0] == "0"))


def _dressed(text: str) -> re.Match[str] | None:
    if len(text) > _LONGEST_DRESSED or text.isalpha():
        return None
    text = text if text.isascii() else text.translate(_TYPOGRAPHY)
    return re.fullmatch(_DRESSED, re.sub(_NO_CENTS, "00", text) if "-" in text else text)


def _value(digits: str, decimal: str, shift: int) -> float:
    if grouped := re.fullmatch(_GROUPED[decimal], digits):
        digits = digits.replace(grouped[1] or ",", "")
    if not is_plain[decimal](digits):
        return nan
    # Moving the exponent keeps 7.1% equal to 0.071, which dividing would not.
    mantissa, _, exponent = digits.replace(decimal, ".").lower().partition("e")
    return float(f"{mantissa}e{int(exponent or 0) + shift}")
