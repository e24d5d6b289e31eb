"""From a source to its plan, guess by guess."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from mlrun.data.columns import folded
from mlrun.data.formula_guard import unguarded
from mlrun.data.reading.plan import Diagnostics, Doubt, Plan
from mlrun.data.reading.sniff.columns import with_columns
from mlrun.data.reading.sniff.dialect import quotes_every_label, sniff_dialect
from mlrun.data.reading.sniff.header import Header, find_header
from mlrun.data.reading.sniff.names import column_names, unused_columns
from mlrun.data.reading.sniff.rows import RowJudge
from mlrun.data.reading.sniff.spellings import Spellings
from mlrun.data.reading.sniff.stated_columns import with_stated_columns
from mlrun.data.reading.sniff.survey import Survey
from mlrun.data.reading.sources.batch import Batch, batch_of, piece_of
from mlrun.data.reading.sources.cells import Cells
from mlrun.data.reading.sources.delimited import HEAD_ROWS, delimited_batches, head_lines, head_rows
from mlrun.data.reading.sources.stored_text import NESTED
from mlrun.data.reading.stated import Stated
from mlrun.data.source import Text

Batches = Callable[[], Iterable[Batch]]
"""Gives at least one, each time that it is called."""


def sniff(
    format: str, content: Any, is_streamed: bool, stated: Stated, diagnostics: Diagnostics
) -> tuple[Plan, Batches]:
    """The plan and the rows that it keeps. `content` is a text, a DataFrame, or the path of a
    workbook or of Parquet."""
    if format == "text":
        return _sniff_text(content, stated, diagnostics)
    if format == "workbook":
        return _sniff_workbook(content, stated, diagnostics)
    from mlrun.data.reading.sources.frames import frame_batches

    if format == "frame":
        batches = _cached_if_single(lambda: frame_batches([content]))
    else:
        from mlrun.data.reading.sources.parquet import parquet_frames

        batches = _cached_if_single(lambda: frame_batches(parquet_frames(content, is_streamed)))
    first = next(iter(batches()))
    plan, batches = _sniff(Plan(), batches, Header(first.titles), stated, diagnostics)
    for name, raw in zip(plan.names, first.columns, strict=True):
        if isinstance(raw, Cells) and raw.shapes == [NESTED]:
            fault = f"the column '{name}' holds lists or other nested values."
            diagnostics.doubts.append(Doubt(fault, "Spread it over plain columns.", column=name))
    return plan, batches


def _sniff_text(text: Text, stated: Stated, diagnostics: Diagnostics) -> tuple[Plan, Batches]:
    stated = _if_skipping_fits(stated, lambda line: b"".join(head_lines(text, line)).decode())
    dialect, first_line = sniff_dialect(text, stated, diagnostics)
    header = find_header(head_rows(text, first_line, dialect), stated, diagnostics)
    header = header._replace(titles=list(map(unguarded, header.titles)))
    is_na_bare = bool(header.rows) and quotes_every_label(text, header.rows[0].line, dialect)
    width = len(header.titles)
    batches = _cached_if_single(partial(delimited_batches, text, dialect, header.data_line, width))
    plan, batches = _sniff(Plan(dialect=dialect), batches, header, stated, diagnostics, is_na_bare)
    if text.encoding == "cp1252" and not stated.options.encoding:
        diagnostics.notes.append("The text is read as Windows-1252; --encoding says otherwise.")
    return replace(plan, encoding=text.encoding), batches


def _sniff_workbook(path: Path, stated: Stated, diagnostics: Diagnostics) -> tuple[Plan, Batches]:
    from mlrun.data.reading.sniff.sheet import find_sheet, typed_decimal_mark
    from mlrun.data.reading.sources.workbook import Workbook, text_rows

    book = Workbook(path)
    values = book.values(sheet := find_sheet(book, stated, diagnostics))
    decimal = stated.options.decimal or typed_decimal_mark(values)
    rows = text_rows(values, "," if decimal == "comma" else ".")
    stated = _if_skipping_fits(
        stated, lambda line: next((" ".join(row.cells) for row in rows if row.line >= line), "")
    )
    rows = [row for row in rows if row.line > (stated.options.skip_lines or 0)]
    header = find_header(rows[:HEAD_ROWS], stated, diagnostics)
    width, first = len(header.titles), header.data_line
    batch = batch_of([piece_of((row for row in rows if row.line >= first), width)], width)
    return _sniff(Plan(sheet=sheet, decimal=decimal), lambda: [batch], header, stated, diagnostics)


def _if_skipping_fits(stated: Stated, text_from: Callable[[int], str]) -> Stated:
    """The training file's --skip-lines holds only if it leads to the names of the columns here."""
    options, names = stated.options, stated.expected_names
    if options.skip_lines and "skip_lines" in stated.inherited and options.header is not False:
        first = folded(text_from(options.skip_lines + 1).strip().partition("\n")[0])
        if 2 * sum(folded(name) in first for name in names) <= len(names):
            return replace(stated, options=replace(options, skip_lines=None))
    return stated


def _sniff(
    plan: Plan,
    source: Batches,
    header: Header,
    stated: Stated,
    diagnostics: Diagnostics,
    is_na_bare: bool = False,
) -> tuple[Plan, Batches]:
    whole = source() if isinstance(source(), list) else ()
    surveyed_spellings = Spellings(plan)
    if not whole:
        # A stream's spellings are gathered during the survey, which saves reading it again.
        # They are valid only if no row or column is then left out.
        names = column_names(header, (), stated, Diagnostics())
        surveyed_spellings = Spellings(with_stated_columns(plan, names, stated, Diagnostics()))
    survey = Survey(map(surveyed_spellings.add, source()), header, stated)
    unused = unused_columns(survey, diagnostics)
    names = column_names(header, unused, stated, diagnostics)
    left_out = RowJudge(survey, names, stated, diagnostics).judge() if survey.row_count else {}
    lines = [*left_out, *(line for doubt in diagnostics.doubts for line in doubt.rows)]
    plan = replace(
        with_stated_columns(plan, names, stated, diagnostics),
        skip_lines=header.first_line and header.first_line - 1,
        header_rows=header.first_line and len(header.rows),
        skip_footer=stated.options.skip_footer,
        leave_out=dict(sorted(left_out.items())),
    )
    whole = [batch.without(lines) for batch in whole]

    def kept() -> Iterable[Batch]:
        return whole or (batch.without(lines) for batch in source())

    if stated.trained is None:
        return with_columns(plan, next(iter(whole)), stated, is_na_bare, diagnostics), kept
    spellings = Spellings(plan, kept()) if whole or lines or unused else surveyed_spellings
    return spellings.added_to(plan, stated, diagnostics), kept


def _cached_if_single(read: Callable[[], Iterator[Batch]]) -> Batches:
    """A source that is streamed in several batches is read anew for each pass."""
    first = list(islice(read(), 2))
    return read if first[1:] else lambda: first
