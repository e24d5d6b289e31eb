"""The signs, other than its sums, that a row is not data."""

import re
from collections.abc import Collection

from mlrun.data.reading.sniff.sample import is_quantity, is_word, number_in_cell, outline
from mlrun.data.reading.sniff.survey import TOTAL, Survey
from mlrun.data.reading.sources.batch import Row
from mlrun.data.reading.stated import Stated
from mlrun.data.reading.values.missing import GAPS

_MEAN = r"average|avg|mean|median|count|n|mittelwert|durchschnitt|moyenne|promedio|gemiddelde"
_SPREAD = (
    r"min(?:imum)?|max(?:imum)?|s\.?[de]\.?m?|std|st(?:d|andard)?\.? ?(?:dev|err|abw)\w*\.?"
    r"|var(?:iance)?|range|mode|highest|lowest|q[13]|iqr|cv|rsd|\d\d? ?%"
)
_NAME = r"(?i)[%±]? ?(?:{}|.* (?:sub)?total{})(?: ?%| ?\(.*\))?:?"
_COMMENT_SIGN = r"[#*(©`]|\+?--|//"
_REMARK_COLUMNS = 2
"""A remark starts at the left, or after a margin."""


def is_total(name: str) -> bool:
    return re.fullmatch(_NAME.format(TOTAL, ""), name) is not None


def is_total_or_mean(name: str) -> bool:
    """The other statistics, such as SD and Max, could as well be states or people."""
    return re.fullmatch(_NAME.format(TOTAL, f"|{_MEAN}"), name) is not None


class RowSigns:
    """Holds a row against the first rows of data."""

    def __init__(self, survey: Survey, ragged: Collection[int], stated: Stated) -> None:
        self._survey, self._ragged, self._stated = survey, ragged, stated
        first, *rest = survey.sample.rows
        suspects = {*survey.named, *ragged, *survey.repeated_headers}
        suspects |= {row.line for row in survey.tail[1:][-3:]}
        self._data = survey.sample.of_rows(
            [row for row in rest if row.line not in suspects] or [first]
        )
        self._full = [at for at in self._data.labels if GAPS.isdisjoint(self._data.column(at))]

    def statistic(self, row: Row) -> str:
        """The row's name, if that is a statistic's and no label of the data."""
        pattern = _NAME.format(TOTAL, f"|{_MEAN}|{_SPREAD}")
        words = list(filter(is_word, row.filled))[:1] or row.filled[:1]
        names = (word for word in words if len(word) < 64 and re.fullmatch(pattern, word))
        return next((name for name in names if not self.is_label(name)), "")

    def is_label(self, text: str) -> bool:
        """Whether several ordinary rows have it, or the training data."""
        seen = {row.line: row for row in (*self._survey.sample.rows, *self._survey.tail)}
        uses = sum(text in row.cells and not self.is_misfit(row) for row in seen.values())
        return uses > 1 or self._stated.is_trained_label(text)

    def has_new_word(self, row: Row) -> bool:
        words = (at for at, text in enumerate(row.cells) if is_word(text))
        return not all(self._data.recurs(row, at) for at in words)

    def is_misfit(self, row: Row) -> bool:
        """Whether it lacks a label that the other rows have, or has a word among numbers."""
        lacks_label = any(row.cell(at) in GAPS for at in self._full)
        return lacks_label or bool(self._data.words_among_numbers(row))

    def is_large(self, row: Row) -> bool:
        """Whether most of its numbers exceed all in their columns."""

        def exceeds(at: int) -> bool:
            size = abs(number_in_cell(row.cell(at)))
            return not any(abs(number_in_cell(text)) >= size for text in self._data.column(at))

        return 2 * sum(map(exceeds, self._data.quantities)) > len(self._data.quantities)

    def is_sparse(self, row: Row) -> bool:
        """Whether it has the wrong number of cells, or fills too few of them to be data."""
        filled, width = row.filled, len(self._data.labels) + len(self._data.quantities)
        if row.line in self._ragged or not filled:
            return bool(filled)
        is_alone = len(filled) == 1 and (width > 2 or _first_place(row) in self._data.quantities)
        has_figure = any(is_quantity(row.cell(at)) for at in self._data.quantities)
        is_caption = len(filled) < width and (
            filled[0].endswith(":") or (": " in filled[0] and not has_figure)
        )
        return width > 1 and (is_alone or is_caption)

    def is_remark(self, row: Row, is_apart: bool) -> bool:
        """Two of these signs: it is sparse, it is set apart, it is worded unlike its column."""
        if not row.filled or not is_word(text := row.filled[0]):
            return False
        place, mark = _first_place(row), f"{_COMMENT_SIGN}|.*:"
        column = self._data.column(place)
        is_marked = bool(re.match(mark, text)) and not any(re.match(mark, each) for each in column)
        is_worded = (
            is_marked
            or (place < _REMARK_COLUMNS and _is_sentence_beside(text, column))
            or (place in self._data.quantities and not re.search(r"\d[^\W\d]|[^\W\d]\d", text))
            or text.upper() in ("END", "EOF")
        )
        return (is_apart or is_worded) if self.is_sparse(row) else (is_apart and is_marked)

    def is_comment(self, row: Row) -> bool:
        """Whether it starts with a comment sign, in a way that no row of data does."""
        is_marked = re.match(_COMMENT_SIGN, row.cell(0)) is not None
        return is_marked and outline(row.cell(0)) not in set(map(outline, self._data.column(0)))


def _is_sentence_beside(text: str, column: list[str]) -> bool:
    """Much longer than the column's texts, and not capitalised as a long name is."""
    words = text.split()
    is_name = all(word.istitle() for word in words if len(word) > 3)
    return not is_name and len(words) > 2 * max(1, *(len(each.split()) for each in column))


def _first_place(row: Row) -> int:
    return next(at for at in range(len(row.cells)) if row.cell(at))
