"""One pass over the rows below the header, for those that may not be data."""

import re
from collections.abc import Iterable

import numpy as np

from mlrun.data.columns import plain_spelling
from mlrun.data.reading.sniff.header import Header
from mlrun.data.reading.sniff.looks import judged_columns, quantity_columns
from mlrun.data.reading.sniff.totals import RunningSums
from mlrun.data.reading.sources.batch import Batch, Row, Source
from mlrun.data.reading.sources.cells import Cells
from mlrun.data.reading.values.missing import GAPS, rows_marked
from mlrun.data.reading.values.numbers import is_number, parse_number
from mlrun.data.table import spread
from mlrun.support.threads import thread_map

LONGEST_FOOTER = 15
_SAMPLED_ROWS = 100
_JUDGED_COLUMNS = 30
_SUMMED_COLUMNS = 12
_LABEL_COLUMNS = 4
TOTAL = (
    r"(?:grand |sub[- ]?)?total[se]?|sum|summe|gesamt(?:summe|ergebnis)?|insgesamt"
    r"|totaal|合計|итого"
)
_is_total_name = re.compile(rf"(?i)(?:.* )?(?:{TOTAL}|ergebnis)\b.*|all|overall").fullmatch
"""Broad, since the name alone never leaves a row out."""


class Survey:
    """Its rows hold only the `judged` columns, which in all but wide tables are all."""

    def __init__(
        self, source: Source, header: Header, wanted: Iterable[int], tail_length: int
    ) -> None:
        """The rows on the `wanted` lines are kept as well."""
        self.judged = judged_columns(len(header.titles), _JUDGED_COLUMNS)
        self.width, self.first_title = len(header.titles), next(filter(None, header.titles), "")
        self.rows: dict[int, Row] = {}
        self.row_count = 0
        self.sample: list[Row] = []
        self.tail: list[Row] = []
        self.ragged: dict[int, Row] = {}
        self.blank: list[int] = []
        self.repeated_headers: list[int] = []
        self.named: dict[int, str] = {}
        """By line, the names for a total that rows have."""
        self.unlabelled: dict[int, list[int]] = {}
        """For each of the first columns of labels, the lines that have none there."""
        self.filled = {at: 0 for at, title in enumerate(header.titles) if not title}
        """How many cells are filled in each column that has no title."""
        self._header, self._wanted = header, np.fromiter(wanted, np.int64)
        self._tail_length = LONGEST_FOOTER + 2 + tail_length
        for batch in source.batches():
            if len(batch.lines):
                self._add(batch)
        if self.row_count:
            self.sums.finish()

    def _add(self, batch: Batch) -> None:
        count = len(batch.lines)
        judged = [batch.columns[at] for at in self.judged]
        # The shapes are needed again and again, so they are found for all columns at once.
        texts = (column for column in judged if isinstance(column, Cells))
        list(thread_map(lambda column: column.shapes, texts, may_be_quick=True))
        if not self.row_count:
            self._start(batch)
        self.row_count += count
        self.ragged |= batch.ragged
        self.blank += batch.blank
        tail = np.arange(max(count - self._tail_length, 0), count)
        self.tail = [*self.tail, *self._rows(batch, tail)][-self._tail_length :]
        for at in self.filled:
            column = batch.columns[at]
            self.filled[at] += len(column.rows_where(bool)) if isinstance(column, Cells) else count
        headers = self._repeated_headers(batch)
        self.repeated_headers += batch.lines[headers].tolist()
        chosen = [np.zeros(1, np.intp), tail, np.flatnonzero(np.isin(batch.lines, self._wanted))]
        self._rows(batch, chosen[-1])
        for at in self._naming:
            if isinstance(column := batch.columns[at], Cells):
                chosen.append(rows := column.rows_where(_is_total_name))
                self.named |= zip(batch.lines[rows].tolist(), column.texts(rows), strict=True)
                self._rows(batch, rows)
                if at in self.unlabelled:
                    chosen.append(rows := rows_marked(column, GAPS)[0])
                    self.unlabelled[at] += batch.lines[rows].tolist()
        is_chosen = np.zeros(count, bool)
        is_chosen[np.concatenate(chosen)] = True
        self.sums.add(batch, np.flatnonzero(is_chosen), headers)

    def _start(self, batch: Batch) -> None:
        self.sample = self._rows(batch, np.arange(min(len(batch.lines), _SAMPLED_ROWS)))
        places = range(len(self.judged))
        self.quantities = quantity_columns(self.sample[:-1] or self.sample, places)
        used = [at for at in places if any(row.cell(at) for row in self.sample)]
        self.labels = [at for at in used if at not in self.quantities]
        glance = spread(self.sample, 10)
        numeric = [at for at in self.quantities if any(is_number(row.cell(at)) for row in glance)]
        numbers = filter(None, (parse_number(row.cell(at)) for row in glance for at in numeric))
        has_comma = any(number.point is None for number in numbers)
        summed = spread(numeric[::-1], _SUMMED_COLUMNS)
        self.sums = RunningSums([self.judged[at] for at in summed], has_comma)
        labels = [self.judged[at] for at in {*self.labels[:_LABEL_COLUMNS], *self.labels[-1:]}]
        self.unlabelled = {at: [] for at in labels} if summed else {}
        self._naming = sorted({*labels, *(self.judged[at] for at in used[:2])})

    def _rows(self, batch: Batch, positions: np.ndarray) -> list[Row]:
        if not len(positions):
            return []
        columns = (batch.columns[at].texts(positions) for at in self.judged)
        rows = list(map(Row, batch.lines[positions].tolist(), zip(*columns, strict=True)))
        self.rows |= {row.line: row for row in rows}
        return rows

    def _repeated_headers(self, batch: Batch) -> np.ndarray:
        """Joined exports repeat their header."""
        found = [np.empty(0, np.intp)]
        for header in (row for row in self._header.rows if len(row.filled) > (len(row.cells) > 1)):
            places = [at for at in self.judged if header.cell(at)]
            titles = [plain_spelling(header.cell(at)) for at in places]
            if places and isinstance(first := batch.columns[places[0]], Cells):
                rows, met = rows_marked(first, frozenset(titles[:1]))
                texts = (
                    zip(*(batch.columns[at].texts(rows) for at in places), strict=True)
                    if met
                    else ()
                )
                found.append(rows[[at for at, own in enumerate(texts) if list(own) == titles]])
        return np.concatenate(found)
