"""A column of texts, packed as bytes so that a long one needs no Python string for each cell."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from mlrun.data.columns import plain_spelling
from mlrun.data.reading.sources.cells_kernel import number_shapes, number_texts
from mlrun.support.errors import MlrunError

MOST_BYTES = 2**31 - 1
_MOST_SHAPES = 10_000
_ROOM_FOR_A_SHAPE = 65
_SHAPELESS = "..." * 30
"""Stands for the cells that are too long, or too varied, to be numbers or dates."""


class Distinct(NamedTuple):
    """The different texts of a column, in order of first appearance."""

    codes: np.ndarray
    cells: "Cells"
    counts: np.ndarray


class Shapes(NamedTuple):
    """The cells of one shape, such as $1,111.11, differ only in their digits. So a rule on how
    numbers or dates are written looks at a few shapes, and thereby at every row."""

    codes: np.ndarray
    texts: tuple[str, ...]
    counts: list[int]
    significands: np.ndarray
    """Each cell's first 18 significant digits, as a whole number."""
    is_complete: bool
    """If not, the last text stands for the cells that have no shape."""


class Cells:
    def __init__(
        self,
        data: Any,
        starts: np.ndarray,
        ends: np.ndarray,
        categories: tuple[str, ...] | None = None,
    ) -> None:
        """`data` is UTF-8. `categories` are the labels that the source declares, in their order."""
        self.data, self.starts, self.ends = memoryview(data).cast("B"), starts, ends
        self.categories = categories
        self.cache: dict[object, Any] = {}
        self.room: np.ndarray | None = None
        """Zeros that the shapes' significands may take, once."""

    @staticmethod
    def of(texts: Sequence[str]) -> "Cells":
        joined = "".join(texts)
        sized = texts if joined.isascii() else [text.encode(errors="replace") for text in texts]
        data = joined.encode(errors="replace")
        _check_size(len(data))
        offsets = np.zeros(len(texts) + 1, np.int32)
        np.cumsum(np.fromiter(map(len, sized), np.int32, len(texts)), out=offsets[1:])
        return Cells.packed(data, offsets)

    @staticmethod
    def packed(data: Any, offsets: np.ndarray) -> "Cells":
        return Cells(data, offsets[:-1], offsets[1:])

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, rows: np.ndarray) -> "Cells":
        return Cells(self.data, self.starts[rows], self.ends[rows], self.categories)

    @property
    def may_be_blank(self) -> np.ndarray:
        """Which cells are empty, or start with a space or a byte that is not ASCII."""
        firsts = np.frombuffer(self.data or b" ", np.int8).take(self.starts, mode="clip")
        return (firsts <= 32) | (self.starts == self.ends)

    def raw_texts(self, rows: Any = slice(None)) -> list[str]:
        spans = zip(self.starts[rows].tolist(), self.ends[rows].tolist(), strict=True)
        data = self.data
        return [str(data[start:end], "utf-8") for start, end in spans]

    def texts(self, rows: Any = slice(None)) -> list[str]:
        """Without spaces round them, or other differences that cannot be seen."""
        return list(map(plain_spelling, self.raw_texts(rows)))

    # Python 3.11's cached_property would let only one column be worked on at a time.
    @property
    def distinct(self) -> Distinct:
        return self.cache.get(Distinct) or self.cache.setdefault(Distinct, self._distinct())

    @property
    def shapes(self) -> Shapes:
        return self.cache.get(Shapes) or self.cache.setdefault(Shapes, self._shapes())

    def _views(self, *arrays: np.ndarray) -> list[memoryview]:
        """A kernel's arguments. Uncompiled, it would overflow with numpy's numbers."""
        return [self.data, *(array.data for array in (self.starts, self.ends, *arrays))]

    def _distinct(self) -> Distinct:
        size = len(self)
        codes, firsts, counts = (np.zeros(size, np.int32) for _ in range(3))
        tables = np.empty(size, np.int64), np.zeros(2 << size.bit_length(), np.int32)
        count = number_texts(*self._views(codes, firsts, counts, *tables))
        return Distinct(codes, self.take(firsts[:count]), counts[:count].copy())

    def _shapes(self) -> Shapes:
        size, most = len(self), min(len(self), _MOST_SHAPES)
        codes, significands = (
            np.empty(size, np.int16),
            np.zeros(size, np.int64) if self.room is None else self.room.view(np.int64),
        )
        self.room = None
        room, counts = (
            np.empty(_ROOM_FOR_A_SHAPE * (most + 1), np.uint8),
            np.zeros(most + 1, np.int32),
        )
        tables = np.empty(most, np.int64), np.zeros(4 << most.bit_length(), np.int16)
        used = number_shapes(*self._views(codes, room, counts, *tables, significands))
        texts = str(room[:used].data, "utf-8", "surrogateescape").split("\udcff")[:-1]
        sizes = counts[: len(texts)].tolist()
        if shapeless := int(counts[most]):
            np.minimum(codes, len(texts), out=codes)
            texts, sizes = [*texts, _SHAPELESS], [*sizes, shapeless]
        return Shapes(codes, tuple(texts), sizes, significands, not shapeless)

    def rows_where(self, holds: Callable[[str], object]) -> np.ndarray:
        """The rows whose text meets a condition, which must not depend on its digits."""
        if self.shapes.is_complete:
            texts = map(plain_spelling, self.shapes.texts)
            return self.rows_of([at for at, text in enumerate(texts) if holds(text)])
        codes, distinct, _ = self.distinct
        return np.flatnonzero(np.fromiter(map(bool, map(holds, distinct.texts())), bool)[codes])

    def rows_of(self, shapes: Collection[int]) -> np.ndarray:
        """The rows whose cells have one of these shapes."""
        if not shapes:
            return np.empty(0, np.intp)
        is_wanted = np.zeros(len(self.shapes.texts), bool)
        is_wanted[list(shapes)] = True
        return np.flatnonzero(is_wanted.take(self.shapes.codes))

    def by_shape(self) -> Iterator[tuple[str, np.ndarray]]:
        """Each shape, with its rows."""
        order = np.argsort(self.shapes.codes, kind="stable")
        parts = np.split(order, np.cumsum(self.shapes.counts)[:-1])
        return zip(self.shapes.texts, parts, strict=False)

    def digits(self, rows: np.ndarray, shape: str, span: tuple[int, int]) -> np.ndarray:
        """For rows of one shape, the whole numbers that stand in this span of it."""
        first, starts = len(shape[: span[0]].encode()), self.starts[rows].astype(np.intp)
        data, numbers = np.frombuffer(self.data, np.uint8), np.zeros(len(rows), np.int32)
        for at in range(first, first + span[1] - span[0]):
            numbers *= 10
            numbers += data[at:].take(starts) & 15
        return numbers


class GrowingCells:
    """A long column while its parts arrive. A part's cells lie end to end."""

    def __init__(self) -> None:
        self._data, self._offsets = np.empty(0, np.uint8), np.zeros(1, np.int32)
        self._size = self._count = 0

    def add(self, part: Cells, expected_parts: float) -> None:
        size, count = self._size + len(part.data), self._count + len(part)
        _check_size(size)
        self._data = _with_room(self._data, self._size, size, len(part.data) * expected_parts)
        self._offsets = _with_room(
            self._offsets, self._count + 1, count + 1, len(part) * expected_parts
        )
        self._data[self._size : size] = part.data
        np.add(part.ends, self._size, out=self._offsets[self._count + 1 : count + 1])
        self._size, self._count = size, count

    def finished(self, room: np.ndarray) -> Cells:
        cells = Cells.packed(self._data[: self._size], self._offsets[: self._count + 1])
        cells.room = room
        return cells


def _with_room(array: np.ndarray, used: int, needed: int, expected: float) -> np.ndarray:
    if needed <= len(array):
        return array
    grown = np.empty(min(int(max(1.1 * expected, 2 * len(array), needed)), MOST_BYTES), array.dtype)
    grown[:used] = array[:used]
    return grown


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise MlrunError(
            "the texts of one column come to more than the limit of 2 GB.",
            "Leave out that column, or use fewer rows.",
        )
