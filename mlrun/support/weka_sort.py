"""The order that Weka gives to tied values, which shows in its equations and rankings."""

from collections.abc import Sequence

import numpy as np

from mlrun.support.weka_sort_kernel import quicksort


def weka_order(keys: Sequence[float]) -> list[int]:
    """Positions by rising key."""
    items = np.sort(keys).searchsorted(keys) << 32 | np.arange(len(keys))
    quicksort(items.data, np.zeros(2 * len(keys), np.int32).data, 0, len(keys) - 1)
    return (items & 0x7FFFFFFF).tolist()
