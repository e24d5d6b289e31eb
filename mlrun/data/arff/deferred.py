"""The cells that the kernel leaves: texts, dates, rare spellings and mistakes."""

from collections.abc import Callable

import numpy as np

from mlrun.data.arff import spans_kernel
from mlrun.data.arff.header import Header
from mlrun.data.arff.lines import Run, unescaped
from mlrun.data.arff.values import cell_reader, row_weight
from mlrun.data.texts import LooseNumbering
from mlrun.support.errors import MlrunError


class DeferredCells:
    def __init__(self, header: Header, texts: dict[int, LooseNumbering], origin: str) -> None:
        self._header = header
        self._texts = texts
        self._origin = origin
        self._weight_column = len(header.attributes)
        self._readers: dict[int, Callable[[str], float]] = {self._weight_column: row_weight}

    def fill(self, run: Run, deferred: np.ndarray, values: np.ndarray, weights: np.ndarray) -> None:
        """Work out the cells that the rows of `deferred` name, or raise the first mistake."""
        by_column = deferred.take(np.argsort(deferred[:, 1], kind="stable"), axis=0)
        mistakes: dict[int, MlrunError] = {}
        for group in np.split(by_column, np.flatnonzero(np.diff(by_column[:, 1])) + 1):
            column = int(group[0, 1])
            filled = weights if column == self._weight_column else values
            if column in self._texts:
                filled[group[:, 0]] = self._texts[column].codes(_words(run, group))
                continue
            if column != self._weight_column and self._header.attributes[column].type == "date":
                group = self._fill_padded_dates(run, group, values)
            words = _words(run, group)
            cells = dict.fromkeys(words, 0.0)
            read = self._reader(column)
            try:
                for word in cells:
                    cells[word] = read(word)
            except MlrunError as error:
                mistakes[int(group[words.index(word), 2])] = error
            filled[group[:, 0]] = [cells[word] for word in words]
        if mistakes:
            start = min(mistakes)
            mistakes[start].where = f"{self._origin}:{run.line_at(start)}"
            raise mistakes[start]

    def _reader(self, column: int) -> Callable[[str], float]:
        if column not in self._readers:
            attribute = self._header.attributes[column]
            self._readers[column] = cell_reader(attribute, self._header.lines[attribute.name])
        return self._readers[column]

    def _fill_padded_dates(self, run: Run, group: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Gives the rows of `group` that are still to be read."""
        from mlrun.data.arff.dates import DatePattern

        places, columns, starts, ends = group.T
        pattern = DatePattern(self._header.attributes[columns[0]].date_format)
        text = np.frombuffer(run.text, np.uint8)
        starts = starts + _is_quote(text[starts])
        values[places] = moments = pattern.parse_padded(run.text, starts, ends)
        return group[np.isnan(moments)]


def _is_quote(marks: np.ndarray) -> np.ndarray:
    return (marks == ord("'")) | (marks == ord('"'))


def _words(run: Run, group: np.ndarray) -> list[str]:
    text = np.frombuffer(run.text, np.uint8)
    is_quoted = _is_quote(text[group[:, 2]])
    words = spans_kernel.words(run.text, group[:, 2] + is_quoted, group[:, 3].copy())
    if b"\\" in run.text:
        for at in np.flatnonzero(is_quoted).tolist():
            words[at] = unescaped(words[at])
    return words
