"""Delimited text as rows of cells."""

import csv

from mlrun.data.tabular.dialect import Dialect
from mlrun.data.tabular.layout import Row
from mlrun.support.errors import MlrunError


def split_rows(text: str, dialect: Dialect, first_line: int, origin: str) -> list[Row]:
    text = dialect.tidied(text)
    reader = dialect.reader(text)
    rows, read = [], 0
    lines: list[str] = []
    for cells in reader:
        if reader.line_num > read + 1 or (cells and cells[-1].endswith("\n")):
            lines = lines or text.split("\n")
            _check_quotes(lines[read : reader.line_num], dialect, f"{origin}:{first_line + read}")
        rows.append(Row(first_line + read, cells))
        read = reader.line_num
    return rows


def ends_inside_quotes(text: str, dialect: Dialect) -> bool:
    """Whether the text, which starts at a row and ends with a line, stops within a cell."""
    last = text.rfind(dialect.quote) if dialect.quote else -1
    if last < 0 or (last > 0 and text[last - 1] not in f"{dialect.separator}{dialect.quote}\n \\"):
        return False
    *_, last_cells = dialect.reader(f"{text}end")
    return last_cells != ["end"]


def _check_quotes(lines: list[str], dialect: Dialect, where: str) -> None:
    """A stray quote would swallow the rows after it."""
    try:
        list(dialect.reader("\n".join(lines), strict=True))
    except csv.Error:
        kind = "double" if dialect.quote == '"' else "single"
        raise MlrunError(
            f"a {kind} quote opens a cell on this line and is not closed at the end of one.",
            "Close it, and write a quote inside a quoted cell twice. "
            "--quote none takes quotes as part of the text.",
            where,
        ) from None
