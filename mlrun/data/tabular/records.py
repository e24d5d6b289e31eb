"""Delimited text as rows of cells, and the separator between them."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from mlrun.data.source import LONGEST_LINE
from mlrun.data.tabular.layout import Row
from mlrun.support.errors import MlrunError

SEPARATOR_NAMES = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma", " ": "space"}
"""In order of preference, since commas and spaces also stand inside cells."""

_SAMPLED_ROWS = 200
_ONE_COLUMN_WITH_DECIMAL_COMMAS = r"[^\W\d][^,;\t\n]*+\n(?=[^,]*+,)(?:-?\d++(?:,\d++)?\n)++\n*"
_AGREEMENT = {" ": 0.9}
_LEAST_AGREEMENT = 0.4


def given_separator(word: str) -> str:
    by_name = {name: character for character, name in SEPARATOR_NAMES.items()} | {r"\t": "\t"}
    separator = by_name.get(word.lower(), word)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise MlrunError(f"--separator takes one ASCII character, tab or space, not '{word}'.")
    return separator


def guessed_separator(head: str) -> str:
    """The one that cuts the most rows into equally many cells."""
    if re.fullmatch(_ONE_COLUMN_WITH_DECIMAL_COMMAS, head):
        return ";"
    agreements: dict[str, int] = {}
    for separator in SEPARATOR_NAMES:
        if separator == " " and agreements:
            break
        if separator not in head:
            continue
        rows = islice(filter(None, _reader(tidied(head, separator), separator)), _SAMPLED_ROWS)
        widths = [len(cells) for cells in rows if not cells[0].startswith("#") or cells[1:]]
        most = max(Counter(width for width in widths if width > 1).values(), default=0)
        if most and most >= _AGREEMENT.get(separator, _LEAST_AGREEMENT) * (len(widths) - 1):
            # Commas in a title must not outvote the semicolons of the table.
            agreements[separator] = most + (separator != "," and _heads_table(widths, most))
    return max(agreements, key=agreements.__getitem__, default=",")


def tidied(text: str, separator: str) -> str:
    """Where spaces separate, any run of spaces and tabs does, except at the ends of a line."""
    if separator != " ":
        return text
    return re.sub(r"(?m)^ ++|(?<! ) ++$", "", text.replace("\t", " "))


def split_rows(text: str, separator: str, first_line: int, origin: str) -> list[Row]:
    reader = _reader(text, separator)
    rows, read = [], 0
    lines: list[str] = []
    for cells in reader:
        if reader.line_num > read + 1 or (cells and cells[-1].endswith("\n")):
            lines = lines or text.split("\n")
            _check_quotes(lines[read : reader.line_num], separator, f"{origin}:{first_line + read}")
        rows.append(Row(first_line + read, cells))
        read = reader.line_num
    return rows


def ends_inside_quotes(text: str, separator: str) -> bool:
    """Whether the text, which starts at a row and ends with a line, stops within a cell."""
    last = text.rfind('"')
    if last < 0 or (last > 0 and text[last - 1] not in f'{separator}\n" '):
        return False
    *_, last_cells = _reader(f"{text}end", separator)
    return last_cells != ["end"]


def _heads_table(widths: list[int], count: int) -> bool:
    """Whether rows of one width follow each other from the first row that is cut at all."""
    start = next(at for at, width in enumerate(widths) if width > 1)
    return widths[start] > 2 and len(set(widths[start : start + count])) == 1


def _reader(text: str, separator: str, strict: bool = False) -> "csv.Reader":  # type: ignore[name-defined]
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE, min(len(text), 2**31 - 1)))
    stream = io.StringIO(text, newline="\n")
    return csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)


def _check_quotes(lines: list[str], separator: str, where: str) -> None:
    """A stray quote would swallow the rows after it."""
    try:
        list(_reader("\n".join(lines), separator, strict=True))
    except csv.Error:
        raise MlrunError(
            "a double quote opens a cell on this line and is not closed at the end of one.",
            'Close it. A quote inside a quoted cell is written twice: "5"" nail".',
            where,
        ) from None
