"""The options that override a reader's guesses. Every command that reads a table takes them."""

from typing import Literal

from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.record import Record

SEPARATOR_NAMES = {
    "\t": "tab",
    ";": "semicolon",
    "|": "pipe",
    "::": "double-colon",
    ",": "comma",
    " ": "space",
}
"""In order of preference, since commas and spaces also stand inside cells."""
QUOTES = {"double": '"', "single": "'", "none": ""}


class ReadOptions(Record):
    """An option that is not given is left to the reader."""

    reading: str | None = option(
        None, "A plan that says how to read the table, as describe --format yaml prints it."
    )
    encoding: str | None = option(None, "The encoding of a text file, such as utf-8 or cp1251.")
    separator: str | None = option(None, "What separates cells: a character, tab or space.")
    quote: Literal["double", "single", "none"] | None = option(None, "What quotes a cell.")
    escape: Literal["doubling", "backslash"] | None = option(
        None, "How a quote is written inside a quoted cell."
    )
    decimal: Literal["point", "comma"] | None = option(None, "The decimal mark in numbers.")
    header: bool | None = option(None, "Whether the table's first row names the columns.")
    header_rows: int | None = option(
        None, "How many rows the header has, with any rows of units.", at_least=0, at_most=100
    )
    skip_lines: int | None = option(None, "How many lines stand above the table.", at_least=0)
    skip_footer: int | None = option(
        None, "How many rows at the end are not data; 0 keeps every total row.", at_least=0
    )
    missing: tuple[str, ...] = option(
        (), "What marks a missing value besides an empty cell, in place of ?, NA and the like."
    )
    numeric_columns: tuple[str, ...] = option((), "Columns to read as numbers.")
    nominal_columns: tuple[str, ...] = option((), "Columns to read as labels.")
    string_columns: tuple[str, ...] = option((), "Columns to read as free text.")
    picture_columns: tuple[str, ...] = option((), "Columns to read as the paths of pictures.")
    date_columns: tuple[str, ...] = option((), "Columns to read as dates.")
    date_format: str | None = option(
        None, "How dates are written: day-first, month-first or a pattern such as dd/MM/yyyy."
    )
    sheet: str | None = option(None, "The sheet of a workbook: a name or a number from 1.")

    def __post_init__(self) -> None:
        if self.separator is not None:
            given_separator(self.separator)
        if self.encoding is not None:
            try:
                b"".decode(self.encoding), "x".encode(self.encoding)
            except (LookupError, ValueError):
                raise MlrunError(
                    f"there is no encoding '{self.encoding}'.",
                    "Use a name such as utf-8, utf-16, cp1252, cp1251 or shift_jis.",
                ) from None
        if (pattern := self.date_pattern) and ("%" in pattern or not set(pattern) & set("yH")):
            raise MlrunError(
                f"--date-format takes day-first, month-first or a pattern, not '{pattern}'.",
                'A pattern is written as in ARFF: "dd/MM/yyyy HH:mm:ss".',
            )

    @property
    def stated_header_rows(self) -> int | None:
        return 0 if self.header is False else self.header_rows

    @property
    def typed_columns(self) -> tuple[str, ...]:
        return self.numeric_columns + self.nominal_columns + self.string_columns + self.date_columns

    @property
    def date_order(self) -> Literal["day-first", "month-first"] | None:
        return next(
            (each for each in ("day-first", "month-first") if each == self.date_format), None
        )

    @property
    def date_pattern(self) -> str | None:
        return None if self.date_order else self.date_format


def given_separator(word: str) -> str:
    by_name = {name: character for character, name in SEPARATOR_NAMES.items()} | {r"\t": "\t"}
    separator = by_name.get(word.lower(), word)
    is_one = len(separator) == 1 and separator.isascii() and separator not in "\"'\\\r\n"
    if not (is_one or separator in SEPARATOR_NAMES):
        raise MlrunError(f"--separator takes one ASCII character, tab or space, not '{word}'.")
    return separator
