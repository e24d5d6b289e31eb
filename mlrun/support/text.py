"""Small pieces of wording that messages, models and reports share."""

import math
import re
from collections.abc import Iterable, Sequence

# Control characters other than tab and line feed, and the marks that reorder text on screen.
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey rather than show."""
    if text.replace("\n", "").isprintable():  # spares compiling the pattern
        return text
    return re.sub(_UNPRINTABLE, lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    """A name or label that keeps to its own line of a report."""
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")


def listed(items: Iterable[object], most: int = 12) -> str:
    """Items joined by commas, cut short where there are many."""
    words = [str(item) for item in items]
    rest = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest


def counted(count: float, noun: str, plural: str = "") -> str:
    """'1 row', '2,000 rows'."""
    return f"{count:,.10g} {noun if count == 1 else plural or noun + 's'}"


def decimals(value: float, places: int = 4) -> str:
    """A number as Weka's summary prints it: halves away from zero, no trailing zeros."""
    if not math.isfinite(value):
        return "?" if math.isnan(value) else f"{'-' * int(value < 0)}Infinity"
    if abs(value) >= 1e16:
        return f"{value:.{places}e}"
    numerator, denominator = float(abs(value)).as_integer_ratio()
    units = (2 * numerator * 10**places + denominator) // (2 * denominator)
    whole, fraction = divmod(units, 10**places)
    sign = "-" if value < 0 and units else ""
    return f"{sign}{whole}.{fraction:0{places}d}".rstrip("0").rstrip(".")


def java_double(value: float) -> str:
    """A number as Java prints it."""
    value = float(value)
    if 1e-3 <= abs(value) < 1e7 or not value or not math.isfinite(value):
        return repr(value)
    from decimal import Decimal

    digits, _, power = f"{Decimal(repr(value)).normalize():E}".partition("E")
    return f"{digits}{'' if '.' in digits else '.0'}E{int(power)}"


def readable(value: float, places: int = 4, smallest: float = 1e-3, digits: int = 5) -> str:
    """Decimal places, or significant digits where those would hide or drown the number."""
    is_extreme = 0 < abs(value) < smallest or 1e15 <= abs(value) < math.inf
    return f"{value:.{digits}g}" if is_extreme else decimals(value, places)


def significant(value: float, digits: int = 5) -> str:
    """At least so many digits. A large number keeps its whole part, as in 202090."""
    text = f"{value:z.{digits}g}"
    return f"{value:.0f}" if "e+" in text and abs(value) < 1e15 else text


def aligned(rows: Iterable[Sequence[object]], align: str = "<>") -> str:
    """Rows as columns of text. `align` has `<` or `>` for each column; its last one repeats."""
    cells = [[one_line(str(cell)) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    sides = align.ljust(len(widths), align[-1])
    return "\n".join(
        "  ".join(
            f"{cell:{sides[at]}{widths[at] + len(cell) - _width(cell)}}"
            for at, cell in enumerate(row)
        ).rstrip()
        for row in cells
    )


def _width(text: str) -> int:
    """The columns that it takes in a terminal."""
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(1 + (east_asian_width(each) in "WF") for each in text if not combining(each))
