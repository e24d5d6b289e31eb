"""Telling a table's rows of data from its totals, footnotes and repeated headers."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from mlrun.data.attribute import Attribute
from mlrun.data.columns import namesakes
from mlrun.data.tabular.cells import is_quantity, is_total_word, is_word
from mlrun.data.tabular.grid import Grid
from mlrun.data.tabular.layout import Layout
from mlrun.data.tabular.row import Row
from mlrun.data.tabular.statistics import (
    LONGEST_FOOTER,
    is_a_person,
    is_summary_word,
    label_of,
    statistics_length,
)
from mlrun.data.tabular.totals import Totals, without
from mlrun.data.texts import shown
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted, listed

_FOOTNOTE = r"[#*(©`]|.*[: ]|(?i:end$|eof$)"


class Body:
    """Picks the data out of runs of rows, and remembers what it left out."""

    def __init__(
        self,
        layout: Layout,
        origin: str,
        skip_footer: int | None,
        like: Sequence[Attribute] | None,
        counts_rows: bool = False,
    ) -> None:
        """`counts_rows` if the rows get answers, which an empty one among them would shift."""
        self._counts_rows = counts_rows
        self._empty: list[int] = []
        self.layout = layout
        self.totals = Totals()
        self._origin = origin
        self._skip_footer = skip_footer
        self._left_out: list[Row] = []
        self._repeated_headers: list[int] = []
        self._labels: set[str] = set()
        self._trained = _labels_like_summaries(layout, like or ())
        self.warnings: list[str] = []

    def add_data(self, rows: list[Row], grid: Grid, is_last: bool) -> None:
        """Add the rows that are data to the grid, which has those before them."""
        empty = [row.line for row in rows if self._counts_rows and row.is_blank and row.cells[1:]]
        rows = [row for row in rows if row.line >= self.layout.first_line and not row.is_blank]
        self._empty += [at for at in empty if rows and self.layout.first_line <= at < rows[-1].line]
        footer = min(self._footer_length(rows), len(rows)) if is_last else 0
        self._left_out += rows[len(rows) - footer :]
        rows = rows[: len(rows) - footer]
        self._find_labels(rows)
        rows = list(self._checked(rows))
        if is_last and self._skip_footer is None:
            totals = [
                row for row in self.totals.among(rows, grid) if not self._has_trained_label(row)
            ]
            self._left_out += totals
            rows = without(rows, totals)
            if not totals and self.totals.may_end(rows, grid):
                self.warnings.append(
                    f"Line {rows[-1].line} ({shown(rows[-1].filled[-1])}) holds the sum of the "
                    "rows above it. That may be chance, so it is read as data. If it is a total, "
                    f"--skip-footer {footer + 1} leaves it out; --skip-footer {footer} keeps it."
                )
        grid.add_rows(rows)

    def take_notes(self) -> list[str]:
        notes = []
        if self._left_out:
            lines = (f"line {row.line} ({shown(row.filled[0])})" for row in sorted(self._left_out))
            notes.append(
                f"Left out as totals or remarks: {listed(lines, 5)}; --skip-footer says how many."
            )
        if self._repeated_headers:
            notes.append(f"Left out the repeated header on line {listed(self._repeated_headers)}.")
        if self._empty:
            notes.append(f"Left out the row without any value on line {listed(self._empty)}.")
        self._left_out, self._repeated_headers, self._empty = [], [], []
        return notes

    def _has_trained_label(self, row: Row) -> bool:
        return any(row.cell(position) == label for position, label in self._trained)

    def _find_labels(self, rows: list[Row]) -> None:
        """Total is a label, like Male and Female, if it stands in rows like any other."""
        positions = self.layout.positions
        for row in rows:
            if is_total_word(first := row.cell(positions[0])) and all(map(row.cell, positions)):
                self._labels.add(first)
        indented = [row.filled[0] for row in rows if not row.cell(positions[0])]
        words = list(filter(is_total_word, indented))
        if 2 * len(words) <= len(indented):  # the first cell is often empty in data too
            self._labels.update(words)
        else:
            named = (row.filled[1:] for row in rows if row.cell(positions[0]))
            self._labels |= set(words).intersection(chain.from_iterable(named))

    def _checked(self, rows: list[Row]) -> Iterator[Row]:
        positions, width, header = self.layout.positions, self.layout.width, self.layout.header
        title = header.cell(positions[0]) if header else None
        for above, row in pairwise([Row(0, []), *rows]):
            first = row.cell(positions[0])
            if header and first.lstrip("\ufeff") == title and row.filled[1:] == header.filled[1:]:
                self._repeated_headers.append(row.line)
            elif self._is_interjection(row, first, above):
                self._left_out.append(row)
            elif len(row.cells) == len(positions) == width:
                yield row
            elif len(row.cells) <= positions[-1] or any(map(str.strip, row.cells[width:])):
                raise self._ragged(row)
            else:
                yield Row(row.line, [row.cells[at] for at in positions])

    def _is_interjection(self, row: Row, first: str, above: Row) -> bool:
        """Whether this is a comment, a rule or a subtotal, which may stand anywhere."""
        columns = len(self.layout.positions)
        if len(row.cells) < columns and (first.startswith("#") or row.cell(0).startswith("+--")):
            return True
        first = first or row.filled[0]
        if self._skip_footer is not None or not is_total_word(first):
            return False
        if self._has_trained_label(row):
            return False
        filled = row.filled
        if len(filled) < 2 or not all(map(is_quantity, filled[1:])):
            return False
        # North Total follows the rows of North, but Cholesterol Total is a row of its own.
        part = re.fullmatch(r"(?i)(?!grand |sub )(.+?),? total", first)
        if part and above.cells and part[1] not in above.filled:
            return False
        if len(filled) < columns:
            return first not in self._labels or _names_a_part(first)
        return _names_a_part(first) and all(map(_names_a_part, self._labels))

    def _ragged(self, row: Row) -> MlrunError:
        names, width = self.layout.names, self.layout.positions[-1] + 1
        if len(row.cells) < width:
            lacking = zip(names, self.layout.positions, strict=True)
            name = next(name for name, at in lacking if at >= len(row.cells))
            fault = f"it ends at {shown(row.filled[-1])}, before the column '{name}'"
            advice = "Leave a missing value's cell empty. --skip-footer leaves out rows at the end."
        else:
            fault = f"{shown(row.filled[-1])} stands after the last column, '{names[-1]}'"
            advice = "A cell that holds the separator needs double quotes round it."
        return MlrunError(
            f"this row has {counted(len(row.cells), 'cell')}, not {width}: {fault}.",
            advice,
            f"{self._origin}:{row.line}",
        )

    def _footer_length(self, rows: list[Row]) -> int:
        if self._skip_footer is not None:
            return self._skip_footer
        data_end = len(rows) - statistics_length(rows)
        for at in range(data_end - 1, max(0, len(rows) - LONGEST_FOOTER), -1):
            row, above = rows[at], rows[:at]
            if self._is_footnote(row, above) or self._is_summary(row, above):
                data_end = at
            else:
                break
        kept = (at + 1 for at in range(data_end, len(rows)) if self._has_trained_label(rows[at]))
        return len(rows) - max(kept, default=data_end)

    def _is_footnote(self, row: Row, above: list[Row]) -> bool:
        filled, positions = row.filled, self.layout.positions
        if not is_word(filled[0]) or len(positions) == 1:
            return False
        is_short = len(row.cells) <= positions[-1]
        is_alone = len(filled) == 1 and (len(row.cells) == 1 or row.cell(positions[0]) != "")
        if row.is_apart_from(above[-1]) and (is_alone or is_short):
            return True
        if not re.match(_FOOTNOTE, filled[0]):
            return False
        if is_alone:
            return is_short or len(positions) > 2 or is_quantity(above[0].cell(positions[0]))
        return len(filled) < len(positions) and (filled[0].endswith(":") or ": " in filled[0])

    def _is_summary(self, row: Row, above: list[Row]) -> bool:
        filled, word = row.filled, label_of(row)
        if not is_summary_word(word):
            return False
        position = next(at for at in range(len(row.cells)) if row.cell(at) == word)
        column = [each.cell(position) for each in above]
        has_gaps = len(filled) < len(self.layout.positions)
        if len(filled) == 1:
            return has_gaps and is_quantity(column[0])
        if not has_gaps and (word in column or is_a_person(row, above)):
            return False
        # "average" can be a label, but not in a column of numbers or of names.
        is_odd = is_quantity(column[0]) or len(set(column)) == len(column) > 2
        return bool(
            is_total_word(word) or is_odd or (has_gaps and word == filled[0] and word not in column)
        )


def _labels_like_summaries(layout: Layout, like: Sequence[Attribute]) -> list[tuple[int, str]]:
    """Words such as Average that the training data has as labels, each with its position."""
    nominal = [attribute for attribute in like if attribute.is_nominal]
    columns = namesakes([attribute.name for attribute in nominal], layout.names)
    return [
        (layout.positions[column], label)
        for attribute, column in zip(nominal, columns, strict=True)
        for label in attribute.labels
        if column is not None and is_summary_word(label)
    ]


def _names_a_part(word: str) -> bool:
    return re.match("(?i)sub|grand", word) is not None
