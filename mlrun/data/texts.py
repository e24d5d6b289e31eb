"""The texts of cells: numbering them, ordering them, and quoting one in a message."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np

from mlrun.support.text import one_line

_LONGEST_SHOWN = 60


class Numbering:
    """Gives texts codes from 0, in the order in which it meets them."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._codes: dict[str, int] = defaultdict(count().__next__)
        self.codes(known)

    def __len__(self) -> int:
        return len(self._codes)

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(self._codes)

    def codes(self, texts: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(self._codes.__getitem__, texts), np.float64)


def natural_order(labels: Sequence[str]) -> list[int]:
    """The positions of the labels when sorted as people do: -2, 1.5, 10, then a, B, c2, c10."""

    def key(position: int) -> tuple[object, ...]:
        label = labels[position]
        if re.fullmatch(r"[-+]?\d*+\.?\d*+(?<=\d)", label):
            return 0, float(label), label
        parts: list[object] = re.split(r"(\d+)", label.casefold())
        parts[1::2] = map(float, parts[1::2])  # type: ignore[arg-type]
        return 1, parts, label

    return sorted(range(len(labels)), key=key)


def shown(text: str) -> str:
    """A value as a message quotes it."""
    return f"'{one_line(text[:_LONGEST_SHOWN])}{'...' * (len(text) > _LONGEST_SHOWN)}'"
