"""Keys that a report writes only on the first row of each group."""

import numpy as np

from mlrun.data.retyping import distinct

_LEAST_SHARE_OF_GAPS = 0.1


def filled_down(keys: np.ndarray) -> np.ndarray | None:
    """The keys with each gap taken from the row above, or None if the gaps are missing values.

    Where every row has its key, some recur; where only a group's first row has it, none does."""
    is_known = ~np.isnan(keys)
    known = keys[is_known]
    if len(known) < 2 or not is_known[0] or len(known) > (1 - _LEAST_SHARE_OF_GAPS) * len(keys):
        return None
    return known[is_known.cumsum() - 1] if len(distinct(known)) == len(known) else None


def fill_note(name: str) -> str:
    return f"A row with no '{name}' belongs to the one above it, since no '{name}' is given twice."
