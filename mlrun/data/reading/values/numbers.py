"""Numbers as people write them."""

import re
from functools import lru_cache
from math import nan
from typing import NamedTuple

import numpy as np

from mlrun.data.arff.powers import powers_of_ten
from mlrun.data.arff.scan_kernel import Decimals
from mlrun.data.reading.plan import DecimalMark
from mlrun.data.reading.sources.cells import LONGEST_EXACT, Cells

_CURRENCY = (
    r"[A-Z]{0,2}\$|[€£¥₹₩₽₺]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN"
    r"|kr\.?|Rs\.?|S?Fr\.?|zł|Kč"
)
USUAL_UNIT = rf"%|{_CURRENCY}|[kcm]?m|[km]?g|m[lL²³]|lbs?|km/h|mph|°[CF]?|kWh?"
_ANY_UNIT = r"(?:[^\W\d_]|[µ°/])(?:[^\W\d]|[/. ]){0,11}(?<! )|(?<= )/ \d+"
_NUMBER = (
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?P<before>{_CURRENCY})? ?(?P<late_open>\()?(?P<late>[-+])?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,']| (?=[0-9]))*+)(?:(?<=[.,])--?)?"  # the dash of 15,-
    r"(?:(?<=[0-9])[eE](?P<exponent>[-+]?[0-9]{1,4}))?"
    rf" ?(?:(?P<after>{USUAL_UNIT})|(?P<word>{_ANY_UNIT}))?(?P<close>[-)])?"
)
_ACCOUNTING_ZERO = rf"(?:{_CURRENCY}) *+-|- *+(?:{_CURRENCY})"
_DIGITS = {
    # The second way of grouping is India's: 1,23,456.
    "point": r"(?:\d*|[1-9]\d{0,2}(?:([, '])\d{3}(?:\1\d{3})*|(?:,\d\d)+,\d{3}))(?:\.(\d*))?",
    "comma": r"(?:\d*|[1-9]\d{0,2}([. '])\d{3}(?:\1\d{3})*)(?:,(\d*))?",
}
_plain = re.compile(r"(-?)([0-9]+)(?:\.([0-9]{1,2}|[0-9]{4,}))?").fullmatch
_TYPOGRAPHY = str.maketrans(
    "−–—’\u00a0\u202f\u2009０１２３４５６７８９．，－％", "---'   0123456789.,-%"
)
_CURRENCY_SIGNS = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
_LONGEST = 64
_KEPT_DIGITS = 18
_FEW_CELLS = 20_000
_BEYOND_ANY_FLOAT = 9999


class Number(NamedTuple):
    """A text taken apart. Its value is the digits, as a whole number, times a power of ten."""

    sign: int
    digits: str
    point: int | None
    """The power if the decimal mark is a point; None if the text cannot be read so."""
    comma: int | None
    unit: str = ""
    is_unit_usual: bool = True
    """If not, it is just a word after the digits, as in `36 months` and in `136A`."""

    def value(self, decimal: DecimalMark | None) -> float:
        power = self.comma if decimal == "comma" else self.point
        # Moving the exponent keeps 7.1% equal to 0.071, which dividing would not.
        return nan if power is None else self.sign * float(f"{self.digits}e{power}")


@lru_cache(2**14)
def parse_number(text: str) -> Number | None:
    if plain := _plain(text):  # spares most files compiling the long pattern
        sign, whole, fraction = plain.groups("")
        return Number(-1 if sign else 1, whole + fraction, -len(fraction), None if fraction else 0)
    text = (text if text.isascii() else text.translate(_TYPOGRAPHY)).strip()
    if len(text) > _LONGEST or not re.search("[-0-9]", text):
        return None
    parts = re.fullmatch(_NUMBER, text)
    if parts is None:
        return Number(1, "0", 0, 0) if re.fullmatch(_ACCOUNTING_ZERO, text) else None
    signs = "".join(filter(None, parts.group("open", "sign", "late_open", "late", "close")))
    shift = int(parts["exponent"] or 0) - 2 * (parts["after"] == "%")
    readings = (re.fullmatch(pattern, parts["digits"]) for pattern in _DIGITS.values())
    point, comma = (shift - len(each[2] or "") if each else None for each in readings)
    if signs not in ("", "+", "-", "()") or (point is None and comma is None):
        return None
    units = {unit_key(unit): unit for unit in parts.group("word", "after", "before") if unit}
    return Number(
        1 if signs in ("", "+") else -1,
        re.sub(r"\D", "", parts["digits"]),
        point,
        comma,
        " ".join(reversed(units.values())),
        parts["word"] is None,
    )


def is_number(text: str) -> bool:
    number = parse_number(text)
    return number is not None and number.is_unit_usual


def needs_decimal_comma(text: str) -> bool:
    number = parse_number(text)
    return number is not None and number.is_unit_usual and number.point is None


def is_infinity(text: str) -> bool:
    return text.lstrip("+-").lower() in ("inf", "infinity", "∞")


def is_currency(unit: str) -> bool:
    return re.fullmatch(_CURRENCY, unit) is not None


def is_code(text: str) -> bool:
    """Whether these are digits that a number would not keep: 007, or more than a float holds."""
    return text.isdigit() and (len(text) > LONGEST_EXACT or (len(text) > 2 and text[0] == "0"))


def unit_key(unit: str) -> str:
    """Days and day are one unit, but neither ms and m, nor mW and MW."""
    unit = "h:mm:ss" if unit == "seconds" else _CURRENCY_SIGNS.get(unit, unit).removesuffix(".")
    return unit.casefold().removesuffix("s") if len(unit) > 2 else unit


def number_values(cells: Cells, decimal: DecimalMark | None, unit: str = "") -> np.ndarray:
    """Each cell's value, exactly as the same digits give in ARFF. NaN unless it is a number with
    that decimal mark, and with that unit or none."""
    scalings = [_scaling(shape, decimal, unit) for shape in cells.shapes]
    powers = np.array([power for power, _ in scalings], np.int32)
    signs, values = np.array([sign for _, sign in scalings]), np.empty(len(cells))
    decimals = Decimals(powers_of_ten(len(cells) < _FEW_CELLS))
    if decimals.scale_all(cells.digits, cells.codes.astype(np.int32), powers, signs, values):
        doubtful = np.flatnonzero(np.isinf(values))
        numbers = map(parse_number, cells.texts(doubtful))
        values[doubtful] = [number.value(decimal) if number else nan for number in numbers]
    return values


@lru_cache(2**12)
def _scaling(shape: str, decimal: DecimalMark | None, unit: str) -> tuple[int, float]:
    """The power of ten and the sign, as `Decimals.scale_all` takes them."""
    number = parse_number(shape)
    power = number and (number.comma if decimal == "comma" else number.point)
    if number is None or power is None or unit_key(number.unit) not in ("", unit_key(unit)):
        return 0, nan
    if not shape.isascii() and re.search("[０-９]", shape):
        return _BEYOND_ANY_FLOAT, 1.0  # so that the cell is parsed from its text
    cut = max(len(number.digits.lstrip("0")) - _KEPT_DIGITS, 0)
    return power + cut, number.sign * (2.0 if cut else 1.0)
