"""Finding the rows that add up other rows, whatever they are called."""

from collections.abc import Iterator
from math import isclose, isnan, prod

import numpy as np

from mlrun.data.dataset import Dataset
from mlrun.data.table import spread
from mlrun.data.tabular.aggregates import (
    chance_of_sums,
    is_aggregate,
    is_surely_total,
    looks_odd,
    may_be_total,
)
from mlrun.data.tabular.cells import GAPS, has_total_stem, is_odd_among, is_word
from mlrun.data.tabular.grid import Grid
from mlrun.data.tabular.numbers import is_number, number_readings
from mlrun.data.tabular.row import Row
from mlrun.data.tabular.summands import GridSummands, Summands

_LAST_ROWS = 5
_CHANCE_FOR_SUBTOTALS = 1e-6
_PROBED_COLUMNS = 5
_LONGEST_FIRST_GROUP = 5000
_ROUGHLY = 0.01


class Totals:
    """Those of one table, which may be read in chunks."""

    def __init__(self) -> None:
        self._earlier: dict[int, tuple[int, float]] = {}

    def remember(self, chunk: Dataset) -> None:
        """A total in a later chunk adds up these rows too."""
        for column, attribute in enumerate(chunk.attributes):
            if attribute.is_numeric:
                values = chunk.table.column(column)
                is_known = ~np.isnan(values)
                count, total = self._earlier.get(column, (0, 0.0))
                with np.errstate(over="ignore", invalid="ignore"):
                    total += float(values.sum(where=is_known))
                self._earlier[column] = count + int(np.count_nonzero(is_known)), total

    def among(self, rows: list[Row], grid: Grid) -> list[Row]:
        """`rows` are the last of the table, and the grid has those before them."""
        is_whole = not len(grid) and not self._earlier
        found = _subtotals(rows) if is_whole else []
        rows = without(rows, found)
        last = self._at_the_end(rows, grid)
        rows = without(rows, last)
        is_headed = is_whole and rows and is_surely_total(rows[0].cells, Summands(rows[1:]))
        return found + last + (rows[:1] if is_headed else [])

    def may_end(self, rows: list[Row], grid: Grid) -> bool:
        """Whether the last of these rows, which are all kept, could be a total after all."""
        above = Summands(rows[:-1], GridSummands(grid, self._earlier))
        return bool(rows) and may_be_total(rows[-1].cells, above)

    def _at_the_end(self, rows: list[Row], grid: Grid) -> list[Row]:
        found: list[Row] = []
        first = max(1, len(rows) - _LAST_ROWS)
        data = Summands(rows[:first], GridSummands(grid, self._earlier))
        for start in range(first, len(rows)):
            above = Summands(without(rows[first:start], found), data)
            # Where every row follows a blank line, that sets none apart.
            is_apart = rows[start].is_apart_from(rows[start - 1]) and not (
                start > 1 and rows[start - 1].is_apart_from(rows[start - 2])
            )
            if all(is_aggregate(row.cells, above, is_apart) for row in reversed(rows[start:])):
                return found + rows[start:]
            if _are_named_apart(rows[start:], above) and is_aggregate(rows[start].cells, above):
                return found + rows[start:]
            if is_surely_total(rows[start].cells, above):
                found.append(rows[start])
        return found


def without(rows: list[Row], unwanted: list[Row]) -> list[Row]:
    lines = {row.line for row in unwanted}
    return [row for row in rows if row.line not in lines] if lines else rows


def _are_named_apart(rows: list[Row], data: Summands) -> bool:
    """Below the means stand deviations and the like, whatever the language."""
    labels = [row.cell(0) for row in rows]
    column = data.sample(0).texts
    is_apart = (is_word(label) and is_odd_among(label, column) for label in labels)
    return len(set(labels)) == len(labels) and all(is_apart)


def _subtotals(rows: list[Row]) -> list[Row]:
    """Rows that each close a group with its sums. A small group's may be chance, but not all."""
    marked = [row for row in rows if _is_marked(row)]
    if len(marked) < 2:
        return []
    lines, cells = {row.line for row in marked}, marked[-1].cells
    columns = [at for at, text in enumerate(cells) if is_number(text.strip())]
    for column in spread(columns[::-1], _PROBED_COLUMNS):
        chain = list(_closing_rows(rows, lines, column))
        if len(chain) > 1 and prod(chance for _, chance in chain) < _CHANCE_FOR_SUBTOTALS:
            return [row for row, _ in chain]
    return []


def _is_marked(row: Row) -> bool:
    return not GAPS.isdisjoint(row.cells) or has_total_stem("".join(row.cells))


def _closing_rows(rows: list[Row], marked: set[int], column: int) -> Iterator[tuple[Row, float]]:
    """Each with the chance that it fits by accident. One column's running sum proposes them."""
    ways = Summands(spread(rows, 100)).numbers(column)
    if not ways:
        return
    way, running = min(ways), 0.0
    data: list[Row] = []
    starts = {0: 0.0}  # where each group starts in the data, and the running sum there

    def chance_for(row: Row, value: float) -> float | None:
        latest = next(reversed(starts))
        # Straight after a subtotal, a row may close several groups at once.
        for start in [latest] if latest < len(data) else reversed(starts):
            if start < len(data) and isclose(value, running - starts[start], rel_tol=_ROUGHLY):
                group = Summands(data[start:])
                if looks_odd(row.cells, group):
                    return chance_of_sums(row.cells, group)
        return None

    for row in rows:
        value = number_readings(row.cell(column))[way]
        if row.line in marked and (chance := chance_for(row, value)) is not None:
            starts[len(data)] = running
            yield row, chance
        elif len(starts) == 1 and len(data) > _LONGEST_FIRST_GROUP:
            return
        else:
            data.append(row)
            running += 0 if isnan(value) else value
