"""From a source to its plan, guess by guess."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from mlrun.data.columns import folded
from mlrun.data.formula_guard import unguarded
from mlrun.data.reading.plan import Column, Dialect, Doubt, Plan, Remarks
from mlrun.data.reading.sniff.columns import with_columns
from mlrun.data.reading.sniff.dialect import (
    find_dialect,
    find_separator,
    quotes_every_label,
    stated_separator,
)
from mlrun.data.reading.sniff.header import Header, find_header
from mlrun.data.reading.sniff.names import names_by_position, names_from_titles
from mlrun.data.reading.sniff.rows import RowJudge
from mlrun.data.reading.sniff.survey import Survey
from mlrun.data.reading.sources.batch import HEAD_ROWS, Batch, Row, Source
from mlrun.data.reading.sources.delimited import Delimited, head_lines, head_rows, lines_from
from mlrun.data.reading.stated import Stated
from mlrun.data.source import Text
from mlrun.data.texts import shown
from mlrun.support.text import counted, listed

_SHARE_FOR_A_REMARK = 0.2


class Sniffed(NamedTuple):
    plan: Plan
    batches: Callable[[], Iterable[Batch]]
    """The source's rows, without those that the plan leaves out."""


def sniff(
    format: str, content: Any, is_streamed: bool, stated: Stated, remarks: Remarks
) -> Sniffed:
    """`content` is a text, a DataFrame, or the path of a workbook or of Parquet."""
    if format == "text":
        return _sniff_text(content, stated, remarks)
    if format == "workbook":
        return _sniff_workbook(content, stated, remarks)
    from mlrun.data.reading.sources.frames import frame_source

    if format == "frame":
        source = frame_source(content)
    else:
        from mlrun.data.reading.sources.parquet import parquet_source

        source = parquet_source(content, is_streamed)
    sniffed = _sniff(Plan(), source, Header(source.titles, [], None, 1), stated, remarks)
    for name in (sniffed.plan.names[at] for at in source.nested):
        fault = f"the column '{name}' holds lists or other nested values."
        remarks.doubts.append(Doubt(fault, "Spread it over plain columns.", column=name))
    return sniffed


def sniff_dialect(text: Text, stated: Stated, remarks: Remarks) -> tuple[Dialect, int]:
    """With the number of the first line that may belong to the table."""
    options, first_line = stated.options, 1 + (stated.options.skip_lines or 0)
    head = head_lines(text, first_line)
    if separator := stated_separator(head[0]) if head else None:
        options, head, first_line = (
            replace(options, separator=options.separator or separator),
            head[1:],
            first_line + 1,
        )
    separator = find_separator(b"".join(head), options, stated.expected_names, remarks)
    return find_dialect(lines_from(text, first_line), separator, options, remarks), first_line


def _sniff_text(text: Text, stated: Stated, remarks: Remarks) -> Sniffed:
    skipped = stated.options.skip_lines
    if skipped and "skip_lines" in stated.inherited:
        stated = _if_skipping_fits(stated, b"".join(head_lines(text, 1 + skipped)).decode())
    dialect, first_line = sniff_dialect(text, stated, remarks)
    header = find_header(head_rows(text, first_line, dialect), stated, remarks)
    header = header._replace(titles=list(map(unguarded, header.titles)))
    is_na_bare = bool(header.rows) and quotes_every_label(
        lines_from(text, header.data_line),
        head_lines(text, header.rows[0].line)[0],
        dialect.separator,
    )
    source = Delimited(text, dialect, header.data_line, len(header.titles))
    sniffed = _sniff(Plan(dialect=dialect), source, header, stated, remarks, is_na_bare)
    return sniffed._replace(plan=replace(sniffed.plan, encoding=text.encoding))


def _sniff_workbook(path: Path, stated: Stated, remarks: Remarks) -> Sniffed:
    from mlrun.data.reading.sniff.sheet import find_sheet, typed_decimal_mark
    from mlrun.data.reading.sources.workbook import Sheet, Workbook, text_rows

    book = Workbook(path)
    sheet = find_sheet(book, stated, remarks)
    values = book.values(sheet)
    decimal = stated.options.decimal or typed_decimal_mark(values)
    rows = text_rows(values, "," if decimal == "comma" else ".")

    def rows_below(line: int | None) -> list[Row]:
        return [row for row in rows if row.line > (line or 0)]

    if stated.options.skip_lines and "skip_lines" in stated.inherited:
        first = rows_below(stated.options.skip_lines)[:1]
        stated = _if_skipping_fits(stated, " ".join(" ".join(row.cells) for row in first))
    header = find_header(rows_below(stated.options.skip_lines)[:HEAD_ROWS], stated, remarks)
    source = Sheet(rows_below(header.data_line - 1), len(header.titles))
    return _sniff(Plan(sheet=sheet, decimal=decimal), source, header, stated, remarks)


def _if_skipping_fits(stated: Stated, rest: str) -> Stated:
    """The training file's --skip-lines holds only if it leads to the names of the columns here."""
    first, names = folded(rest.strip().partition("\n")[0]), stated.expected_names
    if stated.options.header is False or 2 * sum(folded(name) in first for name in names) > len(
        names
    ):
        return stated
    return replace(stated, options=replace(stated.options, skip_lines=None))


def _sniff(
    plan: Plan,
    source: Source,
    header: Header,
    stated: Stated,
    remarks: Remarks,
    is_na_bare: bool = False,
) -> Sniffed:
    is_page, options = header.first_line is not None, stated.options
    survey = Survey(source, header, stated.pinned.leave_out, options.skip_footer or 0)
    positions = (
        _used_positions(header, survey, remarks) if header.rows else range(len(header.titles))
    )
    if is_page and not header.rows:
        names = names_by_position(len(positions), stated, remarks)
    else:
        names = names_from_titles([header.titles[at] for at in positions], stated, remarks)
    left_out, doubtful = {}, set[int]()
    if survey.row_count:
        judge = RowJudge(survey, stated, positions[-1] + 1, remarks)
        judge.judge()
        remarks.doubts += _ragged_doubts(judge.ragged, names, positions)
        left_out, doubtful = judge.left_out, {line for each in remarks.doubts for line in each.rows}
    plan = replace(
        plan,
        columns=tuple(Column(name=name) for name in names),
        positions=tuple(positions),
        skip_lines=header.first_line - 1 if header.first_line else None,
        header_rows=len(header.rows) if is_page else None,
        skip_footer=options.skip_footer,
        leave_out=dict(sorted(left_out.items())),
        missing=stated.missing,
    )
    batches = _data_batches(source, [*left_out, *doubtful])
    return Sniffed(with_columns(plan, batches, stated, is_na_bare, remarks), batches)


def _data_batches(source: Source, left_out: list[int]) -> Callable[[], Iterable[Batch]]:
    if isinstance(whole := source.batches(), list):
        kept = [batch.without(left_out) for batch in whole]
        return lambda: kept
    return lambda: (batch.without(left_out) for batch in source.batches())


def _used_positions(header: Header, survey: Survey, remarks: Remarks) -> list[int]:
    """A column without a title has to be filled in a fifth of the rows."""
    unused = {
        at for at, count in survey.filled.items() if count <= _SHARE_FOR_A_REMARK * survey.row_count
    }
    remarks.notes += [
        f"Left out column {at + 1}, which has no name and is nearly empty; give it a name "
        "to keep it."
        for at in sorted(unused)
        if survey.filled[at]
    ]
    return [at for at in range(len(header.titles)) if at not in unused]


def _ragged_doubts(rows: list[Row], names: list[str], positions: Sequence[int]) -> list[Doubt]:
    """The values of such a row may have slipped into the wrong columns."""
    if not rows:
        return []
    row, width = rows[0], positions[-1] + 1
    if len(row.cells) < width:
        name = next(name for name, at in zip(names, positions, strict=True) if at >= len(row.cells))
        fault = f"it ends at {shown(row.filled[-1])}, before the column '{name}'"
        advice = "Leave a missing value's cell empty. --skip-footer leaves out rows at the end."
    else:
        fault = f"{shown(row.filled[-1])} stands after the last column, '{names[-1]}'"
        advice = "A cell that holds the separator needs double quotes round it."
    lines = tuple(row.line for row in rows)
    more = f" Other rows that do not fit: line {listed(lines[1:], 5)}." * bool(lines[1:])
    message = f"this row has {counted(len(row.cells), 'cell')}, not {width}: {fault}.{more}"
    return [Doubt(message, advice, row.line, rows=lines)]
