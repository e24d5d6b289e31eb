"""Choosing between two ways to read the same text: 1,234 and 01/02/2024."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.tabular.text_column import TextColumn
from mlrun.data.texts import shown


@dataclass
class Convention:
    """What is known of how one file writes its numbers, or its dates. A way is 0 or 1."""

    ways: tuple[str, str]
    advice: str
    given: int | None = None
    """The way that an option names."""
    assumed: int | None = None
    """The way to take while the file shows none."""
    shown_by_file: frozenset[int] = frozenset()

    def observe(self, readings: np.ndarray) -> None:
        self.shown_by_file |= {way for way in (0, 1) if _only(readings, way).any()}

    @property
    def known(self) -> int | None:
        if self.given is None and len(self.shown_by_file) < 2:
            return min(self.shown_by_file, default=self.assumed)
        return self.given

    def way_of(self, column: TextColumn, readings: np.ndarray, usual: int | None) -> int | None:
        """By the option, else the column's own texts, else the other columns', else the `usual`
        way. None if it makes no difference."""
        only = [_only(readings, way) for way in (0, 1)]
        way = self.given
        if way is None and (only[0].any() or only[1].any()):
            way = int(column.counts[only[1]].sum() > column.counts[only[0]].sum())
        if way is not None and only[1 - way].any():
            example = column.texts[only[way].argmax()]
            reason = "as the option says" if self.given is not None else f"like {shown(example)}"
            raise column.fault(
                only[1 - way],
                f"is not written with {self.ways[way]}, {reason}",
                "Write the whole column in one way.",
            )
        in_doubt = ~np.isnan(readings).any(axis=1) & (readings[:, 0] != readings[:, 1])
        if not (in_doubt.any() or only[0].any() or only[1].any()):
            return None
        way = next((each for each in (way, self.known, usual) if each is not None), None)
        if way is None:
            raise column.fault(
                in_doubt,
                f"could be written with {self.ways[0]} or with {self.ways[1]}, "
                "and nothing else in the file tells which",
                self.advice,
            )
        return way


def _only(readings: np.ndarray, way: int) -> np.ndarray:
    return ~np.isnan(readings[:, way]) & np.isnan(readings[:, 1 - way])
