"""The options that override a reader's guesses. Every command that reads a table takes them."""

from typing import Literal

from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.record import Record

SEPARATOR_NAMES = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma", " ": "space"}
"""In order of preference, since commas and spaces also stand inside cells."""


class ReadOptions(Record):
    """An option that is not given is left to the reader."""

    separator: str | None = option(None, "What separates cells: a character, tab or space.")
    quote: Literal["double", "single", "none"] | None = option(None, "What quotes a cell.")
    decimal: Literal["point", "comma"] | None = option(None, "The decimal mark in numbers.")
    header: bool | None = option(None, "Whether the table's first row names the columns.")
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
    date_columns: tuple[str, ...] = option((), "Columns to read as dates.")
    date_format: str | None = option(
        None, "How dates are written: day-first, month-first or a pattern such as dd/MM/yyyy."
    )
    sheet: str | None = option(None, "The sheet of a workbook: a name or a number from 1.")


def given_separator(word: str) -> str:
    by_name = {name: character for character, name in SEPARATOR_NAMES.items()} | {r"\t": "\t"}
    separator = by_name.get(word.lower(), word)
    if len(separator) != 1 or not separator.isascii() or separator in "\"'\\\r\n":
        raise MlrunError(f"--separator takes one ASCII character, tab or space, not '{word}'.")
    return separator
