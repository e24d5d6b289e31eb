"""Reading text that has one basket on each line."""

import re
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from mlrun.data.columns import plain_spelling
from mlrun.data.dataset import Dataset
from mlrun.data.load import Opened
from mlrun.data.read_options import given_separator
from mlrun.data.reading.plan import Diagnostics, Plan
from mlrun.data.reading.sniff.dialect import find_dialect, stated_separator
from mlrun.data.reading.sources.delimited import head_lines, head_rows, lines_from, numbered_pieces
from mlrun.data.reading.sources.records import split_rows
from mlrun.data.reading.stated import Stated
from mlrun.data.reading.values.missing import MISSING_AMONG_LABELS
from mlrun.data.source import Text
from mlrun.data.texts import Numbering
from mlrun.mining.associations.baskets import Baskets
from mlrun.mining.associations.line_layout import (
    are_baskets,
    are_item_numbers,
    first_cell_role,
    is_header,
    item_separator,
)
from mlrun.mining.associations.margins import footnotes, title_length
from mlrun.mining.associations.table_items import holds_lists
from mlrun.support.errors import MlrunError
from mlrun.support.text import listed


class _LinePlan(NamedTuple):
    plan: Plan
    first_item: int
    """Its position on a line, which may start with the basket's name."""
    is_each_line_quoted: bool


def read_if_baskets(
    source: Opened, stated: Stated, id: str | None, is_certain: bool
) -> tuple[Dataset, Baskets] | None:
    """None if the text is a table. `id` is 'first' or 'none' where the user says whether each
    line begins with the basket's name."""
    diagnostics = Diagnostics()
    if (planned := _sniff(source.content, stated, id, is_certain, diagnostics)) is None:
        return None
    baskets = _apply(planned, source.content, diagnostics)
    notes = (*source.notes, *diagnostics.notes)
    return replace(
        baskets.as_dataset(source.name), origin=source.origin, notes=notes, plan=planned.plan
    ), baskets


def _sniff(
    text: Text, stated: Stated, id: str | None, is_certain: bool, diagnostics: Diagnostics
) -> _LinePlan | None:
    options, notes = stated.options, diagnostics.notes
    skipped = options.skip_lines or sum(map(bool, map(stated_separator, head_lines(text, 1)[:1])))
    head = [line.decode()[:-1] for line in head_lines(text, skipped + 1)]
    # A title's comma must not be taken for what separates the items.
    middle = "\n".join(head[len(head) // 4 : len(head) - len(head) // 4])
    is_quoted = all(re.fullmatch(r'"[^"]*"|[^",;|]*', line) for line in head) and holds_lists(head)
    separator = item_separator(middle.replace('"', "") if is_quoted else middle)
    separator = given_separator(options.separator) if options.separator else separator
    if options.skip_lines is None:
        skipped += title_length(head, separator, bool(options.header), notes)
    quoting = replace(options, quote="none") if is_quoted else options
    dialect = find_dialect(lambda: lines_from(text, skipped + 1), separator, quoting, diagnostics)
    footer = footnotes(text, skipped + 1, separator, options.skip_footer, notes)
    plan = Plan(dialect=dialect, skip_lines=skipped, missing=options.missing, leave_out=footer)
    marks, rows = _marks(plan), head_rows(text, skipped + 1, dialect)
    rows = [row for row in rows if row.filled and row.line not in plan.leave_out]
    cells = ((cell.strip().strip('"' * is_quoted) for cell in row.cells) for row in rows)
    sample = [["" if cell in marks else cell for cell in own] for own in cells]
    is_certain = is_certain or is_quoted or (separator == " " and are_item_numbers(sample))
    if not is_certain and not are_baskets(sample):
        return None
    if not sample:
        raise MlrunError("there is no data: it is empty.")
    notes.insert(0, f"Each line is a basket, with {separator!r} between its items.")
    header_rows = options.stated_header_rows
    if header_rows is None:
        header_rows = int(options.header or is_header(sample))
    if header_rows:
        notes.append(f"Skipped the header, {listed(filter(None, sample[0]), 3)}; see --no-header.")
    if id is None and (role := first_cell_role(sample, bool(header_rows))):
        notes.append(f"A line's first cell is taken as its {role}; --id none makes it an item.")
        id = "first"
    if id not in (None, "none", "first", "1"):
        raise MlrunError(f"--id takes first or none where each line is a basket, not '{id}'.")
    return _LinePlan(replace(plan, header_rows=header_rows), int(id in ("first", "1")), is_quoted)


def _apply(planned: _LinePlan, text: Text, diagnostics: Diagnostics) -> Baskets:
    """A piece at a time, since a cell takes far more memory as text."""
    plan, numbering, members, sizes = planned.plan, Numbering(), [], list[int]()
    assert plan.dialect and plan.skip_lines is not None and plan.header_rows is not None
    for piece, line in numbered_pieces(text, plan.skip_lines + 1, plan.dialect):
        rows = split_rows(piece, plan.dialect, line, text.origin)
        kept = (row for row in rows if row.filled and row.line not in plan.leave_out)
        lines = [row.cells[planned.first_item :] for row in kept]
        members.append(numbering.codes(chain.from_iterable(lines)).astype(np.int32))
        sizes += map(len, lines)
    quotes, marks = '" ' * planned.is_each_line_quoted, _marks(plan)
    names = [plain_spelling(name).strip(quotes) for name in numbering.texts]
    items = np.concatenate(members)
    owners = np.repeat(np.arange(len(sizes)), sizes) - plan.header_rows
    is_item = np.array([name not in marks for name in names], bool)[items] & (owners >= 0)
    if missing := sorted(marks.intersection(names) - {""}):
        diagnostics.notes.append(f"Read {listed(missing)} as no item; --missing names the marks.")
    weights = np.ones(max(len(sizes) - plan.header_rows, 0))
    return Baskets.of_names(names, owners[is_item], items[is_item], weights)


def _marks(plan: Plan) -> set[str]:
    return {"", *(plan.missing or MISSING_AMONG_LABELS)}
