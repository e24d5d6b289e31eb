"""One pass over the rows below the header, for those that may not be data."""

import re
from collections.abc import Iterable

import numpy as np

from mlrun.data.columns import plain_spelling
from mlrun.data.reading.sniff.header import Header
from mlrun.data.reading.sniff.sample import Sample, judged_columns
from mlrun.data.reading.sniff.totals import RunningSums
from mlrun.data.reading.sources.batch import Batch, RawColumn, Row
from mlrun.data.reading.sources.cells import Cells
from mlrun.data.reading.stated import Stated
from mlrun.data.reading.values.missing import GAPS, rows_marked
from mlrun.data.reading.values.numbers import is_number, needs_decimal_comma
from mlrun.data.table import spread

_TAIL_ROWS = 17
_SAMPLED_ROWS = 100
_JUDGED_COLUMNS = 30
_SUMMED_COLUMNS = 12
_LABEL_COLUMNS = 4
TOTAL = (
    r"(?:grand |sub[- ]?)?total[se]?|sum|summe|gesamt(?:summe|ergebnis)?|insgesamt"
    r"|totaal|合計|итого"
)
_NAME = re.compile(rf"(?i)(?:.* )?(?:{TOTAL}|ergebnis)\b.*|all|overall")
"""Broad, since the name alone never leaves a row out."""
_LONGEST_NAME = 100


class Survey:
    """Rows are known by their lines. In a very wide table, they hold only some of the columns."""

    def __init__(self, batches: Iterable[Batch], header: Header, stated: Stated) -> None:
        self.header, self.row_count = header, 0
        self.rows: dict[int, Row] = {}
        """The `sample`, the `tail`, the `named` ones, and those that the pinned plan leaves out."""
        self.tail: list[Row] = []
        self.ragged: dict[int, Row] = {}
        self.blank: list[int] = []
        self.repeated_headers: list[int] = []
        self.named: dict[int, str] = {}
        """By line, the text that looks like a total's label."""
        self.unlabelled: dict[int, list[int]] = {}
        """For each of the first columns of labels, the rows that have none there."""
        self.filled = {at: 0 for at, title in enumerate(header.titles) if not title}
        """How many cells are filled in each column that has no title."""
        self._judged = judged_columns(len(header.titles), _JUDGED_COLUMNS)
        self._pinned = list(stated.pinned.leave_out)
        self._tail_length = _TAIL_ROWS + (stated.options.skip_footer or 0)
        for batch in batches:
            self.blank += batch.blank
            if len(batch.lines):
                if not self.row_count:
                    self._choose_columns(batch)
                self._add(batch)

    def _choose_columns(self, batch: Batch) -> None:
        rows = self._keep(batch, np.arange(len(batch.lines[:_SAMPLED_ROWS])))
        used = [at for at in range(len(self._judged)) if any(row.cell(at) for row in rows)]
        self.sample = Sample.of(rows[:-1] or rows, used).of_rows(rows)
        glance = self.sample.of_rows(spread(rows, 10))
        # A column's first number, or the first decimal comma, may stand below the sample.
        numeric = [
            position
            for at, position in enumerate(self._judged)
            if (at in glance.quantities or GAPS.issuperset(glance.column(at)))
            and _has_numbers(batch.columns[position])
        ]
        summed = spread(numeric[::-1], _SUMMED_COLUMNS)
        texts = (raw for at in numeric if isinstance(raw := batch.columns[at], Cells))
        has_comma = any(needs_decimal_comma(shape) for raw in texts for shape in raw.shapes)
        self.sums = RunningSums(summed, "comma" if has_comma else "point")
        labels = {*glance.labels[:_LABEL_COLUMNS], *glance.labels[-1:]}
        self.unlabelled = {self._judged[at]: [] for at in labels if summed}
        self._naming = [self._judged[at] for at in sorted({*labels, *used[:2]})]

    def _add(self, batch: Batch) -> None:
        count = len(batch.lines)
        self.row_count += count
        self.ragged |= batch.ragged
        tail = np.arange(max(count - self._tail_length, 0), count)
        self.tail = [*self.tail, *self._keep(batch, tail)][-self._tail_length :]
        self._keep(batch, pinned := np.flatnonzero(np.isin(batch.lines, self._pinned)))
        texts = {at: raw for at, raw in enumerate(batch.columns) if isinstance(raw, Cells)}
        for at in self.filled:
            self.filled[at] += len(texts[at].rows_where(bool)) if at in texts else count
        suspects = [np.zeros(1, np.intp), tail, pinned]
        for at in filter(texts.__contains__, self._naming):
            suspects.append(rows := texts[at].rows_where(_may_name_a_total))
            self.named |= zip(batch.lines[rows].tolist(), texts[at].texts(rows), strict=True)
            self._keep(batch, rows)
            if at in self.unlabelled:
                suspects.append(rows := rows_marked(texts[at], GAPS)[0])
                self.unlabelled[at] += batch.lines[rows].tolist()
        headers = [at for row in self.header.rows for at in self._copies(row, texts)]
        self.repeated_headers += batch.lines[headers].tolist()
        self.sums.add(batch, np.concatenate(suspects), headers)

    def _keep(self, batch: Batch, positions: np.ndarray) -> list[Row]:
        columns = (batch.columns[at].texts(positions) for at in self._judged if len(positions))
        rows = list(map(Row, batch.lines[positions].tolist(), zip(*columns, strict=True)))
        self.rows |= {row.line: row for row in rows}
        return rows

    def _copies(self, header: Row, columns: dict[int, Cells]) -> list[int]:
        """Joined exports repeat their header."""
        titles = {at: plain_spelling(header.cell(at)) for at in self._judged if header.cell(at)}
        if len(titles) < min(len(header.cells), 2):
            return []
        rows = rows_marked(columns[min(titles)], frozenset([titles[min(titles)]]))[0]
        for at, title in titles.items():
            rows = rows[np.array(columns[at].texts(rows), object) == title] if len(rows) else rows
        return rows.tolist()


def _has_numbers(column: RawColumn) -> bool:
    if isinstance(column, Cells):
        return any(map(is_number, column.shapes))
    return column.attribute.type == "numeric"


def _may_name_a_total(text: str) -> object:
    return len(text) < _LONGEST_NAME and _NAME.fullmatch(text)
