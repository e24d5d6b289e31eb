"""Delimited text as rows of cells."""

import csv
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from mlrun.data.table import spread
from mlrun.data.tabular.cells import is_word
from mlrun.data.tabular.dialect import Dialect
from mlrun.data.tabular.row import Row, quantity_columns
from mlrun.support.errors import MlrunError

_ROWS_TO_COMPARE = 200


def split_rows(text: str, dialect: Dialect, first_line: int, origin: str) -> list[Row]:
    text = dialect.tidied(text)
    reader = dialect.reader(text)
    rows, read = [], 0
    spans: dict[int, list[str]] = {}
    lines: list[str] = []
    for cells in reader:
        if reader.line_num > read + 1 or (cells and cells[-1].endswith("\n")):
            lines = lines or text.split("\n")
            spans[first_line + read] = lines[read : reader.line_num]
        rows.append(Row(first_line + read, cells))
        read = reader.line_num
    if spans and not _is_well_quoted(chain.from_iterable(spans.values()), dialect):
        line = next(line for line in spans if not _is_well_quoted(spans[line], dialect))
        raise MlrunError(
            f"a {_kind(dialect)} quote opens a cell on this line "
            "and is not closed at the end of one.",
            "Close it, and write a quote inside a quoted cell twice. "
            "--quote none takes quotes as part of the text.",
            f"{origin}:{line}",
        )
    if spans and not dialect.is_quote_stated:
        _check_spans(spans, [row for row in rows if row.line not in spans], dialect, origin)
    return rows


def ends_inside_quotes(text: str, dialect: Dialect) -> bool:
    """Whether the text, which starts at a row and ends with a line, stops within a cell."""
    last = text.rfind(dialect.quote) if dialect.quote else -1
    if last < 0 or (last > 0 and text[last - 1] not in f"{dialect.separator}{dialect.quote}\n \\"):
        return False
    *_, last_cells = dialect.reader(f"{text}end")
    return last_cells != ["end"]


def _is_well_quoted(lines: Iterable[str], dialect: Dialect) -> bool:
    """A stray quote would swallow the rows after it."""
    try:
        list(dialect.reader("\n".join(lines), strict=True))
    except csv.Error:
        return False
    return True


def _check_spans(
    spans: dict[int, list[str]], plain: list[Row], dialect: Dialect, origin: str
) -> None:
    """Two stray quotes, such as ditto marks, make one cell of the rows between them."""
    widths = Counter(len(row.cells) for row in plain if len(row.cells) > 1)
    if not widths:
        return
    width = max(widths, key=widths.__getitem__)
    sample = spread([row for row in plain if len(row.cells) == width], _ROWS_TO_COMPARE)
    quantities = quantity_columns(sample, width)
    for line, texts in spans.items():
        inside = [Row(line, text.split(dialect.separator)) for text in texts if text.strip()]
        is_even = len(inside) > 1 and all(len(row.cells) == width for row in inside)
        if is_even and _are_like(inside, sample, quantities, dialect.quote):
            raise MlrunError(
                f"a {_kind(dialect)} quote on this line and one on line {line + len(texts) - 1} "
                f"make one cell of {len(inside)} lines that look like rows of the table.",
                "If they are ditto marks, write the values out. --quote none takes quotes as part "
                f"of the text, and --quote {_kind(dialect)} reads the lines as one cell.",
                f"{origin}:{line}",
            )


def _are_like(lines: list[Row], rows: list[Row], quantities: list[int], quote: str) -> bool:
    """The lines of an address may have as many commas as a row, but not the same kinds of cell."""
    if any(is_word(line.cell(at).strip(quote)) for line in lines for at in quantities):
        return False

    def fits(at: int) -> bool:
        texts = {line.cell(at) for line in lines}
        return "" not in texts and (at in quantities or texts <= {row.cell(at) for row in rows})

    are_alone = quote in lines[0].filled and quote in lines[-1].filled
    return are_alone or any(map(fits, range(len(lines[0].cells))))


def _kind(dialect: Dialect) -> str:
    return "double" if dialect.quote == '"' else "single"
