"""Drawing a random sample of the training rows."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.task import Task
from mlrun.filters.class_sizes import BYTES_FOR_A_ROW, ONLY_FOR_CLASSES
from mlrun.filters.filter import Filter, Unchanged, filters, kept_rows, require_class
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.java_random import JavaRandom
from mlrun.support.memory import require_memory
from mlrun.validation.own_seed import own_seed_option, seed_of


@filters.register("resample")
@dataclass(frozen=True, kw_only=True)
class Resample(Filter):
    """Draw a random sample of the training rows, from all of them or class by class."""

    percent: float = option(100.0, "Its size, against that of the rows.", at_least=0, at_most=10**6)
    replacement: bool = option(True, "Whether a row can be drawn again.")
    bias: float | None = option(
        None, "Draw class by class: 0 keeps their shares, 1 makes them even.", at_least=0, at_most=1
    )
    invert: bool = option(False, "Keep the rows that were not drawn; needs --no-replacement.")
    own_seed: int | None = own_seed_option()

    def __post_init__(self) -> None:
        if self.invert and self.replacement:
            raise MlrunError("only a sample without replacement can be inverted.")

    def fit(self, train: Task, seed: int) -> tuple[Unchanged, Task]:
        total, random = len(train), JavaRandom(seed_of(self, seed))
        size = int(total * self.percent / 100)
        require_memory(BYTES_FOR_A_ROW * size, f"a sample of {size:,} rows")
        if self.bias is None:
            return kept_rows(train, self._drawn(np.arange(total), size, random))
        require_class(train, "resample by class", ONLY_FOR_CLASSES)
        classes = [np.flatnonzero(train.classes == code) for code in range(train.class_count)]
        classes = [rows for rows in classes if len(rows)]
        samples = []
        for rows in classes:
            share = (1 - self.bias) * len(rows) + self.bias * total / len(classes)
            samples.append(self._drawn(rows, int(self.percent / 100 * share), random))
        return kept_rows(train, np.concatenate(samples))

    def _drawn(self, rows: np.ndarray, size: int, random: JavaRandom) -> np.ndarray:
        if self.replacement:
            return rows[[random.below(len(rows)) for _ in range(size)]]
        order, undrawn = rows.tolist(), max(len(rows) - size, 0)
        for last in reversed(range(undrawn, len(rows))):
            drawn = random.below(last + 1)
            order[drawn], order[last] = order[last], order[drawn]
        return np.array(order[:undrawn] if self.invert else order[undrawn:], np.int64)
