"""The signs of how a column's numbers or dates are written.

They are gathered from every row before anything is decided, so it does not matter where in the
file they stand."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from mlrun.data.reading.plan import Column, Doubt
from mlrun.data.reading.sources.batch import RawColumn, TypedColumn
from mlrun.data.reading.sources.cells import Cells
from mlrun.data.reading.values.missing import known_counts, rows_marked
from mlrun.data.texts import shown


class Evidence:
    ways: tuple[str, str]
    """The signs of cells that can be read in only one of two ways, such as `point` and `comma`."""

    def __init__(self, column: Column, marks: frozenset[str]) -> None:
        self.column, self._marks = column, marks
        self.signs: dict[Any, int] = defaultdict(int)
        """How many cells show each."""
        self._examples: dict[Any, tuple[Cells, np.ndarray, int]] = {}

    def signs_of_shape(self, shape: str) -> Iterable[Any]:
        raise NotImplementedError

    def signs_of_cells(self, cells: Cells) -> dict[str, np.ndarray]:
        raise NotImplementedError

    def add(self, raw: RawColumn, lines: np.ndarray) -> None:
        if isinstance(raw, TypedColumn):
            self.signs[raw.unit] = len(lines)
            return
        counts = known_counts(raw, self._marks)
        for shape, count, first in zip(raw.shapes, counts, raw.firsts, strict=True):
            for sign in self.signs_of_shape(shape) if count else ():
                self.signs[sign] += count
                if sign not in self._examples:
                    self._examples[sign] = raw, lines, first
        for sign, shows in self.signs_of_cells(raw).items():
            shows[rows_marked(raw, self._marks)[0]] = False
            if shows.any():
                self.signs[sign] += int(np.count_nonzero(shows))
                self._examples.setdefault(sign, (raw, lines, int(shows.argmax())))

    @property
    def way(self) -> Any:
        """The one that the most cells show, if any does."""
        likelier = max(self.ways, key=self.signs.__getitem__)
        return likelier if self.signs[likelier] else None

    def doubt(self, sign: str, fault: str, advice: str) -> Doubt:
        cells, lines, row = self._examples[sign]
        message = f"{shown(cells.texts([row])[0])} in the column '{self.column.name}' {fault}."
        return Doubt(message, advice, int(lines[row]), self.column.name)

    def ambiguity(self, sign: str, ways: str, option: str) -> Doubt:
        fault = f"could be written {ways}, and nothing else in the file tells which"
        options = " or ".join(f"{option} {way}" for way in self.ways)
        return self.doubt(sign, fault, f"Say which with {options}.")


def shared_way(evidence: Iterable[Evidence]) -> Any:
    """That of all the columns which show one, if they agree."""
    shown = {each.way for each in evidence} - {None}
    return shown.pop() if len(shown) == 1 else None
