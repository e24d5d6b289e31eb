"""How two rows' distance is made of their columns' differences."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.learners.neighbours.ranges import Ranges
from mlrun.support.errors import MlrunError

# A column differs by the share of its range, by the plain amount, or by 0 or 1. The kernels
# know these numbers.
SCALED, UNSCALED, NOMINAL = 0, 1, 2

_LARGEST_EXPONENT = 300


class Metric(NamedTuple):
    """The distance is the `power`-th root of a total: the sum of the differences to that power."""

    kinds: np.ndarray
    power: float = 2.0

    @classmethod
    def of(
        cls, attributes: Sequence[Attribute], power: float = 2.0, numeric: int = SCALED
    ) -> "Metric":
        """`numeric` is the kind that numeric columns have. Coordinates are never scaled."""
        kinds = np.array([numeric if each.is_numeric else NOMINAL for each in attributes], np.uint8)
        if numeric == SCALED:
            kinds[[each.is_coordinate for each in attributes]] = UNSCALED
        return cls(kinds, float(power))

    def root(self, totals: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            return np.sqrt(totals) if self.power == 2 else totals ** (1 / self.power)

    def check(self, attributes: Sequence[Attribute], ranges: Ranges) -> None:
        """Refuse ranges for which every total would overflow, or vanish."""
        with np.errstate(over="ignore"):
            widths = np.where(self.kinds == NOMINAL, 0, ranges.high - ranges.low).clip(min=0)

        def widest() -> str:
            return attributes[int(widths.argmax())].name

        if np.isinf(widths).any():
            raise MlrunError(
                f"the range of '{widest()}' is too wide to measure in.",
                "Rescale that column, or leave it out with --ignore.",
            )
        widths[self.kinds != UNSCALED] = 0
        if widths.any() and abs(np.log10(widths.max())) * self.power > _LARGEST_EXPONENT:
            raise MlrunError(
                f"'{widest()}' spans {widths.max():.3g}, which is beyond "
                f"floating point when raised to the power {self.power:g}.",
                "Leave normalise on, or rescale the data.",
            )
