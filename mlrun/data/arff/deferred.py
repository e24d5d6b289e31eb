"""The cells that the scan leaves: texts, dates, rare spellings and mistakes."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from mlrun.data.arff.header import Header
from mlrun.data.arff.lines import Run
from mlrun.data.arff.values import cell_reader, row_weight
from mlrun.data.arff.words import Words, numbered_words
from mlrun.support.errors import MlrunError

if TYPE_CHECKING:
    from mlrun.data.arff.dates import DatePattern

Texts = dict[int, tuple[np.ndarray, np.ndarray, Words]]
"""For string columns: their cells' places, each cell's position among the texts, and those."""


class DeferredCells:
    def __init__(self, header: Header, origin: str) -> None:
        self._header = header
        self._origin = origin
        self._types = [*(each.type for each in header.attributes), "weight"]
        self._readers: dict[int, Callable[[str], float]] = {len(header.attributes): row_weight}
        self._patterns: dict[int, DatePattern] = {}

    def fill(
        self, run: Run, deferred: np.ndarray, values: np.ndarray, weights: np.ndarray
    ) -> Texts:
        """Work out the cells that the rows of `deferred` name, or raise the first mistake."""
        # numpy sorts narrow integers in one pass.
        columns = deferred[:, 1].astype(np.min_scalar_type(len(self._types)))
        by_column = deferred.take(np.argsort(columns, kind="stable"), axis=0)
        texts: Texts = {}
        mistakes: dict[int, MlrunError] = {}
        for group in np.split(by_column, np.flatnonzero(np.diff(by_column[:, 1])) + 1):
            column = int(group[0, 1])
            kind = self._types[column]
            if kind == "date" and not len(group := self._fill_dates(run, group, values)):
                continue
            codes, words = numbered_words(run.text, group[:, 2:])
            if kind == "string":
                texts[column] = group[:, 0], codes, words
                continue
            cells: list[float] = []
            try:
                cells.extend(map(self._reader(column), words))
            except MlrunError as error:
                mistakes[int(group[(codes == len(cells)).argmax(), 2])] = error
            else:
                (weights if kind == "weight" else values)[group[:, 0]] = np.take(cells, codes)
        if mistakes:
            start = min(mistakes)
            mistakes[start].where = f"{self._origin}:{run.line_at(start)}"
            raise mistakes[start]
        return texts

    def _reader(self, column: int) -> Callable[[str], float]:
        if column not in self._readers:
            attribute = self._header.attributes[column]
            self._readers[column] = cell_reader(attribute, self._header.lines[attribute.name])
        return self._readers[column]

    def _fill_dates(self, run: Run, group: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Gives the rows of `group` that are left: dates with escapes, and mistakes."""
        from mlrun.data.arff.dates import DatePattern

        places, columns, starts, ends = group.T
        if (column := int(columns[0])) not in self._patterns:
            self._patterns[column] = DatePattern(self._header.attributes[column].date_format)
        marks = np.frombuffer(run.text, np.uint8).take(starts)
        starts = starts + ((marks == ord("'")) | (marks == ord('"')))
        values[places] = timestamps = self._patterns[column].parse_spans(run.text, starts, ends)
        return group[np.isnan(timestamps)]
