"""How the numbers and dates of all columns are written."""

from collections.abc import Iterable
from dataclasses import replace

from mlrun.data.reading.plan import Diagnostics, Plan
from mlrun.data.reading.sniff.date_spelling import DateEvidence, with_date_spelling
from mlrun.data.reading.sniff.evidence import shared_way
from mlrun.data.reading.sniff.number_spelling import (
    NumberEvidence,
    file_decimal,
    with_number_spelling,
)
from mlrun.data.reading.sources.batch import Batch, map_columns
from mlrun.data.reading.stated import Stated
from mlrun.data.reading.values.missing import marks_of

_EVIDENCE = {"numeric": NumberEvidence, "date": DateEvidence}


class Spellings:
    def __init__(self, plan: Plan, batches: Iterable[Batch] = ()) -> None:
        """The plan's columns have their types."""
        self._positions = plan.positions
        self._evidence = {
            at: _EVIDENCE[column.type](column, marks_of(column, plan))
            for at, column in enumerate(plan.columns)
            if column.type in _EVIDENCE
        }
        for batch in batches:
            self.add(batch)

    def add(self, batch: Batch) -> Batch:
        def add_column(at: int) -> None:
            self._evidence[at].add(batch.columns[self._positions[at]], batch.lines)

        map_columns(add_column, self._evidence, len(batch.lines))
        return batch

    def added_to(self, plan: Plan, stated: Stated, diagnostics: Diagnostics) -> Plan:
        columns, evidence = list(plan.columns), self._evidence
        numbers = [each for each in evidence.values() if isinstance(each, NumberEvidence)]
        is_assumed = not (stated.options.decimal or any(each.way for each in numbers))
        plan = replace(plan, decimal=file_decimal(numbers, plan, stated))
        order = shared_way(each for each in evidence.values() if isinstance(each, DateEvidence))
        for at, each in evidence.items():
            if isinstance(each, DateEvidence):
                columns[at] = with_date_spelling(each, order, stated, diagnostics)
            else:
                columns[at] = with_number_spelling(each, plan, is_assumed, stated, diagnostics)
        return replace(plan, columns=tuple(columns))
