"""The sheets of an Excel or OpenDocument workbook as rows of text."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

from mlrun.data.reading.sources.batch import Row
from mlrun.data.reading.sources.stored_text import stored_text
from mlrun.data.reading.sources.workbook_size import check_workbook_size
from mlrun.support.errors import MlrunError
from mlrun.support.extras import require_extra
from mlrun.support.memory import require_memory

_BYTES_FOR_A_CELL = 150
_DAY_ZERO = datetime(1899, 12, 31)


class Workbook:
    def __init__(self, path: Path) -> None:
        require_extra("tables", "python_calamine", "reading a workbook")
        from python_calamine import CalamineWorkbook, SheetVisibleEnum

        check_workbook_size(path)
        with _faults_reported(), path.open("rb") as stream:
            self._book = CalamineWorkbook.from_filelike(stream)
        self._has_merges = path.suffix.lower() != ".ods"
        self._sheets: dict[str, Any] = {}
        self.sheet_names: list[str] = self._book.sheet_names
        sheets = self._book.sheets_metadata
        self.visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]

    def size(self, name: str) -> tuple[int, int]:
        if name not in self._sheets:
            with _faults_reported():
                sheet = self._book.get_sheet_by_name(name, load_merged_cells=self._has_merges)
            self._sheets[name] = sheet
        return self._sheets[name].height, self._sheets[name].width

    def values(self, name: str) -> list[list[Any]]:
        """From the sheet's first row on. A cell that is merged down a column fills its rows."""
        if not self.size(name)[0]:
            return []
        sheet = self._sheets[name]
        height, width = (last + 1 for last in sheet.end)
        require_memory(
            _BYTES_FOR_A_CELL * height * width, f"a sheet of {height:,} by {width:,} cells"
        )
        with _faults_reported():
            values = sheet.to_python(skip_empty_area=False)
        merges = sheet.merged_cell_ranges if self._has_merges else None
        for (top, left), (bottom, right) in merges or ():
            if left == right < width:
                for row in values[top + 1 : bottom + 1]:
                    row[left] = values[top][left]
        _restore_long_times(values)
        return values


def text_rows(values: list[list[Any]], decimal_mark: str) -> list[Row]:
    """The rows that are not empty, with stored numbers written with this mark."""
    return [
        Row(line, [_text(value, decimal_mark) for value in row])
        for line, row in enumerate(values, start=1)
        if row.count("") < len(row)
    ]


def _text(value: object, decimal_mark: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return stored_text(value).replace(".", decimal_mark)
    return stored_text(value)


def _restore_long_times(values: list[list[Any]]) -> None:
    """A time past 24 hours comes as a date early in 1900, in a column that has no other dates."""
    for position, column in enumerate(zip(*values, strict=True)):
        days = [value for value in column if isinstance(value, date)]
        if days and all((day.year, day.month) in ((1900, 1), (1900, 2)) for day in days):
            for row, value in zip(values, column, strict=True):
                if isinstance(value, date):
                    since = datetime.fromisoformat(value.isoformat()) - _DAY_ZERO
                    row[position] = f"{since // timedelta(hours=1)}:{value:%M:%S}"


@contextmanager
def _faults_reported() -> Iterator[None]:
    from python_calamine import CalamineError

    try:
        yield
    except (CalamineError, OSError) as error:
        raise MlrunError(
            f"this cannot be read as a workbook: {str(error).rstrip('.')}.",
            "Save it again as .xlsx without a password, or as CSV.",
        ) from None
