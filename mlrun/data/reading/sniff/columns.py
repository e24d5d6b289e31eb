"""Each column's type and spelling, guessed where nothing states them."""

import re
from dataclasses import replace

from mlrun.data.attribute import Attribute
from mlrun.data.picture_columns import name_pictures
from mlrun.data.pictures import is_picture_name
from mlrun.data.reading.plan import Column, Diagnostics, Plan, Use
from mlrun.data.reading.sniff.date_spelling import with_century
from mlrun.data.reading.sniff.sentinels import with_sentinels
from mlrun.data.reading.sniff.spellings import Spellings
from mlrun.data.reading.sniff.types import holds_dates, type_of, with_label_marks
from mlrun.data.reading.sources.batch import Batch, RawColumn, TypedColumn, as_cells, map_columns
from mlrun.data.reading.sources.cells import Cells
from mlrun.data.reading.stated import Stated
from mlrun.data.reading.values.missing import known_cells, marks_of

_PATHS_TRIED = 100


def with_columns(
    plan: Plan, batch: Batch, stated: Stated, is_na_bare: bool, diagnostics: Diagnostics
) -> Plan:
    """For training data, which is one batch."""
    raws = [batch.columns[at] for at in plan.positions]
    uses = stated.uses([Attribute(name) for name in plan.names])

    def typed(at: int) -> tuple[Column, Diagnostics]:
        column, raw, own = plan.columns[at], raws[at], Diagnostics()
        column = _with_type(column, raw, uses.get(at), plan, stated, own)
        has_marks = plan.missing or column.kept or column.missing
        if isinstance(raw, Cells) and column.type == "date":
            column = with_century(column, raw, batch.lines, own)
        elif isinstance(raw, Cells) and column.type == "nominal" and not has_marks:
            column = with_label_marks(column, raw, is_na_bare, own)
        return column, own

    columns = []
    for column, own in map_columns(typed, range(len(raws)), len(batch.lines)):
        columns.append(column)
        diagnostics.add(own)
    plan = replace(plan, columns=tuple(columns))
    plan = Spellings(plan, [batch]).added_to(plan, stated, diagnostics)
    marked = (with_sentinels(*each, plan) for each in zip(plan.columns, raws, strict=True))
    return replace(plan, columns=tuple(marked))


def _with_type(
    column: Column,
    raw: RawColumn,
    use: Use | None,
    plan: Plan,
    stated: Stated,
    diagnostics: Diagnostics,
) -> Column:
    if column.type is None and use == "names":
        return replace(column, type="string")
    if column.type is None and use in ("keys", "groups"):
        return replace(column, type="nominal", as_written=use == "keys")
    if column.type is None:
        marks, pattern = marks_of(column, plan), column.date_pattern
        if pattern and holds_dates(known_cells(as_cells(raw), marks), pattern):
            return replace(column, type="date")
        if isinstance(raw, TypedColumn):
            return replace(column, type=raw.attribute.type)
        if use is None and _holds_pictures(raw, marks, stated):
            note = "Read as pictures: COLUMNS; --id or --ignore leaves them out."
            diagnostics.note_column(note, column.name)
            return replace(column, type="picture")
        column = replace(column, type=type_of(column, raw, plan, diagnostics), date_pattern=None)
    if use == "classes" and column.type == "numeric" and isinstance(raw, Cells):
        # Labels keep their text, so that 2.1 and 2.10 differ.
        texts = known_cells(raw, marks_of(column, plan)).distinct[1].texts()
        if not all(re.fullmatch(r"[-+]?\d+(?:[.,]0*)?", text) for text in texts):
            return replace(column, type="nominal")
    return column


def _holds_pictures(cells: Cells, marks: frozenset[str], stated: Stated) -> bool:
    if not is_picture_name(next((each for each in cells.shapes if each and each not in marks), "")):
        return False
    return name_pictures(known_cells(cells, marks).texts(slice(_PATHS_TRIED)), stated.folder)
