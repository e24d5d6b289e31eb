"""Which sheet of a workbook holds the table."""

from typing import Any

from mlrun.data.columns import positions_of
from mlrun.data.reading.plan import DecimalMark, Diagnostics
from mlrun.data.reading.sniff.sample import is_word
from mlrun.data.reading.sources.workbook import Workbook
from mlrun.data.reading.stated import Stated
from mlrun.data.reading.values.numbers import needs_decimal_comma
from mlrun.support.errors import MlrunError, did_you_mean
from mlrun.support.text import listed

_TITLES_AND_TOTALS = 5
_SHARE_OF_SLIPS = 0.02


def find_sheet(book: Workbook, stated: Stated, diagnostics: Diagnostics) -> str:
    """By default the first that is not much smaller than the rest, as a cover or notes are."""
    names, choice = book.sheet_names, stated.options.sheet
    if choice is not None:
        if found := positions_of(choice, names):
            return names[found[0]]
        if choice in map(str, range(1, len(names) + 1)):
            return names[int(choice) - 1]
        if "sheet" not in stated.inherited:
            raise MlrunError(
                f"there is no sheet '{choice}'.{did_you_mean(choice, names)}",
                f"The sheets are: {listed(names)}.",
            )
    sizes = {name: book.size(name) for name in book.visible}
    cells = {name: height * (width - 1) for name, (height, width) in sizes.items() if height}
    if not cells:
        raise MlrunError("there is no data: it is empty.")
    name = next(name for name, count in cells.items() if 5 * count >= max(cells.values()))
    if len(cells) > 1:
        diagnostics.notes.append(
            f"Read the sheet '{name}' (of {listed(cells)}); --sheet names another."
        )
    return name


def typed_decimal_mark(values: list[list[Any]]) -> DecimalMark:
    """That of the numbers which are stored as text. The real ones are then written with it too."""
    for column in zip(*values, strict=True):
        texts = [value.strip() for value in column if isinstance(value, str)]
        # Among labels, 1,2 is no number: it may be two ticked answers.
        if any(needs_decimal_comma(text) for text in texts if "," in text):
            words = sum(map(is_word, texts))
            if words <= _TITLES_AND_TOTALS + _SHARE_OF_SLIPS * len(column):
                return "comma"
    return "point"
