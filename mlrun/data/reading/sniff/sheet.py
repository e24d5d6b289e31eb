"""Which sheet of a workbook holds the table."""

from typing import Any

from mlrun.data.columns import positions_of
from mlrun.data.reading.plan import DecimalMark, Remarks
from mlrun.data.reading.sources.workbook import Workbook
from mlrun.data.reading.stated import Stated
from mlrun.data.reading.values.numbers import parse_number
from mlrun.support.errors import MlrunError, did_you_mean
from mlrun.support.text import listed


def find_sheet(book: Workbook, stated: Stated, remarks: Remarks) -> str:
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
        remarks.notes.append(
            f"Read the sheet '{name}' (of {listed(cells)}); --sheet names another."
        )
    return name


def typed_decimal_mark(values: list[list[Any]]) -> DecimalMark:
    """That of the numbers which are stored as text. The real ones are then written with it too."""
    texts = {value for row in values for value in row if isinstance(value, str) and "," in value}
    numbers = filter(None, map(parse_number, texts))
    return (
        "comma" if any(each.point is None and each.is_unit_usual for each in numbers) else "point"
    )
