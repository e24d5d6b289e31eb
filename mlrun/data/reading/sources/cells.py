"""A column of texts, each held as its shape and its digits: -$0.50 as -$0.11 and 50.

A column of numbers or dates has only a few shapes. So a rule on how they are written looks at
those, and thereby at every row, and no cell needs a Python string."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from mlrun.data.columns import plain_spelling
from mlrun.data.reading.sources.cells_kernel import fill_in_digits, number_cells, split_cells
from mlrun.data.texts import Numbering
from mlrun.support.errors import MlrunError

Span = tuple[int, int]
LONGEST_EXACT = 15
"""A float holds every whole number of this many digits."""
_MOST_BYTES = 2**31 - 1
_RECENT_CELLS = 32_749


class Split(NamedTuple):
    """Cells of any columns. The shapes have no spaces round them, and may repeat."""

    codes: np.ndarray
    digits: np.ndarray
    shapes: Sequence[str]


def split_bytes(data: Any, offsets: np.ndarray) -> Split:
    """`data` is UTF-8 without a NUL."""
    size = len(offsets) - 1
    codes, digits = np.empty(size, np.int32), np.empty(size, np.int64)
    shapes = np.empty(len(data) + size, np.uint8)
    tables = np.empty((size, 2), np.int64), np.zeros((_RECENT_CELLS, 2), np.uint64), _slots(size)
    used = split_cells(*_views(data, offsets, codes, digits, shapes, *tables))
    text = str(shapes[:used].data, "utf-8")
    tidied = str.strip if text.isascii() else plain_spelling
    return Split(codes, digits, list(map(tidied, text.split("\0")[:-1])))


def split_texts(texts: Sequence[str]) -> Split:
    joined = "".join(texts)
    if "\0" in joined:
        return split_texts([text.replace("\0", "") for text in texts])
    if len(data := joined.encode(errors="replace")) > _MOST_BYTES:
        raise MlrunError(
            "the texts come to more than the limit of 2 GB.", "Use fewer rows or columns."
        )
    sized = texts if joined.isascii() else (text.encode(errors="replace") for text in texts)
    return split_bytes(data, np.cumsum([0, *map(len, sized)], dtype=np.int32))


class Cells:
    def __init__(self, split: Split, categories: tuple[str, ...] | None = None) -> None:
        """The shapes must all differ. `categories` are the labels that the source declares."""
        codes, firsts, counts = _numbered(split.codes, split.digits[:0], len(split.shapes))
        self.codes, self.digits = codes.astype(np.min_scalar_type(len(firsts))), split.digits
        self.shapes = [split.shapes[code] for code in split.codes[firsts].tolist()]
        self.firsts, self.counts = firsts.tolist(), counts.tolist()
        """Each shape's first row, and its number of rows."""
        self.categories = categories
        self.cache: dict[object, Any] = {}

    @staticmethod
    def of(texts: Sequence[str], categories: tuple[str, ...] | None = None) -> "Cells":
        codes, digits, shapes = split_texts(texts)
        numbering = Numbering()
        codes = numbering.codes(shapes).astype(np.int32)[codes]
        return Cells(Split(codes, digits, numbering.texts), categories)

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, rows: np.ndarray) -> "Cells":
        return Cells(Split(self.codes[rows], self.digits[rows], self.shapes), self.categories)

    def texts(self, rows: Any = slice(None)) -> list[str]:
        shapes = map(self.shapes.__getitem__, self.codes[rows].tolist())
        text = bytearray("\0".join([*shapes, ""]), "utf-8")
        fill_in_digits(*_views(text, np.ascontiguousarray(self.digits[rows])))
        return text.decode().split("\0")[:-1]

    @property
    def distinct(self) -> tuple[np.ndarray, "Cells", np.ndarray]:
        """Each cell's code, the different cells in order of first appearance, and their counts."""
        # Python 3.11's cached_property would let only one column be worked on at a time.
        if "distinct" not in self.cache:
            has_digits = any("1" in shape for shape in self.shapes)
            codes, firsts, counts = (
                _numbered(self.codes, self.digits, len(self))
                if has_digits
                else (self.codes, np.array(self.firsts, int), np.array(self.counts))
            )
            self.cache["distinct"] = codes, self.take(firsts), counts
        return self.cache["distinct"]

    @property
    def distinct_count(self) -> int:
        return len(self.distinct[1])

    def per_row(self, values: Sequence[Any]) -> Any:
        """From a value for each shape. One that all share is left for numpy to broadcast."""
        return values[0] if len(set(values)) == 1 else np.array(values).take(self.codes)

    def rows_where(self, holds: Callable[[str], object]) -> np.ndarray:
        """The rows whose shape meets a condition."""
        is_met = np.fromiter(map(bool, map(holds, self.shapes)), bool)
        return np.flatnonzero(is_met.take(self.codes) if is_met.any() else ())

    def numbers_at(self, spans: Sequence[Span | None]) -> Any:
        """Each cell's whole number in the span of its shape; 0 where that has none."""
        if not any(spans):
            return 0
        examples = self.digits[self.firsts].tolist()
        parts = zip(*map(_place_of_number, self.shapes, spans, examples), strict=True)
        divisor, modulus, factor, rest = map(self.per_row, parts)
        numbers = self.digits // divisor
        return (numbers - numbers // modulus * modulus).astype(np.int32) * factor + rest


def _place_of_number(shape: str, span: Span | None, digits: int) -> tuple[int, int, int, int]:
    """The number in the span is `digits // divisor % modulus * factor + rest`, for any cell of this
    shape. The last two are for digits past the 18th, which stand in the shape as they are."""
    start, end = span or (0, 0)
    last = len(shape) - len(shape.split("1", len(str(digits)) if digits else 0)[-1])
    middle = min(max(start, last), end)
    divisor, modulus = 10 ** shape.count("1", end, last), 10 ** (middle - start)
    return divisor, modulus, 10 ** (end - middle), int(shape[middle:end] or 0)


def _numbered(shapes: np.ndarray, digits: np.ndarray, most: int) -> tuple[np.ndarray, ...]:
    most = min(most, len(shapes))
    codes = np.empty(len(shapes), np.int32)
    firsts, counts = np.empty(most, np.int32), np.zeros(most, np.int32)
    arrays = shapes.astype(np.int32, copy=False), digits, codes, firsts, counts, _slots(most)
    count = number_cells(*_views(*arrays))
    return codes, firsts[:count], counts[:count]


def _slots(most: int) -> np.ndarray:
    return np.zeros(1 << (4 * most // 3).bit_length(), np.int32)


def _views(*arrays: Any) -> list[memoryview]:
    """A kernel's arguments. Uncompiled, it would overflow with numpy's numbers."""
    return [memoryview(each) for each in arrays]
