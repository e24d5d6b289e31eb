"""Reading a sheet of an Excel or OpenDocument workbook."""

from collections.abc import Sequence
from math import isnan
from pathlib import Path
from typing import Any

from mlrun.data.attribute import Attribute
from mlrun.data.columns import positions_of
from mlrun.data.dataset import Dataset
from mlrun.data.read_options import ReadOptions
from mlrun.data.tabular.body import Body
from mlrun.data.tabular.column_types import ColumnTypes
from mlrun.data.tabular.grid import Grid
from mlrun.data.tabular.layout import find_layout
from mlrun.data.tabular.numbers import number_readings
from mlrun.data.tabular.row import Row
from mlrun.data.tabular.spelling import cell_text
from mlrun.data.tabular.workbook_size import check_workbook_size
from mlrun.support.errors import MlrunError, did_you_mean, located
from mlrun.support.extras import require_extra
from mlrun.support.memory import require_memory
from mlrun.support.text import listed

_BYTES_FOR_A_CELL = 150


def read_excel(
    path: Path, options: ReadOptions, like: Sequence[Attribute] | None = None
) -> Dataset:
    origin = str(path)
    with located(origin):
        page, notes = _page(path, options.sheet)
        mark = _decimal_mark(page, options)
        rows = [
            Row(line, [_text(value, mark) for value in values])
            for line, values in enumerate(page, start=1)
            if line > (options.skip_lines or 0) and values.count("") < len(values)
        ]
        layout = find_layout(rows, options, like)
        body = Body(layout, origin, options.skip_footer, like)
        grid = Grid(layout.names, f"{origin}:")
        body.add_data(rows, grid, is_last=True)
        notes += layout.notes + body.take_notes()
        types = ColumnTypes(layout.names, options, like, usual_decimal=mark)
        return types.dataset(grid, path.stem, origin, notes, body.warnings)


def _decimal_mark(page: list[list[Any]], options: ReadOptions) -> str:
    """The mark of the numbers that are stored as text, with which the real ones are spelt too."""
    if options.decimal is not None:
        return "," if options.decimal == "comma" else "."
    texts = {value for values in page for value in values if isinstance(value, str)}
    readings = (number_readings(text.strip()) for text in texts if "," in text)
    return "," if any(isnan(point) and not isnan(comma) for point, comma in readings) else "."


def _text(value: object, decimal: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return cell_text(value).replace(".", decimal) if isinstance(value, float) else cell_text(value)


def _page(path: Path, sheet: str | None) -> tuple[list[list[Any]], list[str]]:
    """The cells of the sheet, from its first row on, and a note if there were others."""
    require_extra("tables", "python_calamine", "reading a workbook")
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    check_workbook_size(path)
    try:
        with path.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
        if sheet is not None:
            names = [_sheet_name(book.sheet_names, sheet)]
        else:
            sheets = book.sheets_metadata
            names = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        has_merges = path.suffix.lower() != ".ods"
        pages = {name: book.get_sheet_by_name(name, load_merged_cells=has_merges) for name in names}
        pages = {name: page for name, page in pages.items() if page.height}
        if not pages:
            raise MlrunError("there is no data: it is empty.")
        name = _first_table(pages)
        cells = _cells(pages[name], has_merges)
    except (CalamineError, OSError) as error:
        raise MlrunError(
            f"this cannot be read as a workbook: {str(error).rstrip('.')}.",
            "Save it again as .xlsx without a password, or as CSV.",
        ) from None
    note = f"Read the sheet '{name}' (of {listed(pages)}); --sheet names another."
    return cells, [note] * (len(pages) > 1)


def _cells(page: Any, has_merges: bool) -> list[list[Any]]:
    """A cell that is merged down a column holds its value in each of those rows."""
    height, width = (last + 1 for last in page.end)
    require_memory(_BYTES_FOR_A_CELL * height * width, f"a sheet of {height:,} by {width:,} cells")
    cells = page.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in (page.merged_cell_ranges or ()) if has_merges else ():
        if left == right < width:
            for values in cells[top + 1 : bottom + 1]:
                values[left] = cells[top][left]
    return cells


def _first_table(pages: dict[str, Any]) -> str:
    """A cover or a sheet of notes often comes before the data."""
    sizes = {name: page.height * (page.width - 1) for name, page in pages.items()}
    return next(name for name, size in sizes.items() if 5 * size >= max(sizes.values()))


def _sheet_name(names: list[str], choice: str) -> str:
    if found := positions_of(choice, names):
        return names[found[0]]
    if choice in map(str, range(1, len(names) + 1)):
        return names[int(choice) - 1]
    raise MlrunError(
        f"there is no sheet '{choice}'.{did_you_mean(choice, names)}",
        f"The sheets are: {listed(names)}.",
    )
