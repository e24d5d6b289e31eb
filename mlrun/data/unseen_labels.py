"""Labels that training lacked: missing to every learner, but still there for a filter to read.

As in R's tagged missing values, such a cell is a NaN whose spare bits hold a number: its place,
from 1, in the attribute's `unseen_labels`. Copying a cell keeps those bits.
"""

import numpy as np

from mlrun.data.attribute import Attribute

_PLAIN_NAN = np.array(np.nan).view(np.int64)
_TAG_BITS = 2**28 - 1


def with_unseen_hidden(codes: np.ndarray, known_count: int) -> np.ndarray:
    """The codes from `known_count` on become missing."""
    hidden, is_unseen = codes.copy(), codes >= known_count
    hidden.view(np.int64)[is_unseen] = _PLAIN_NAN + 1 + (codes[is_unseen] - known_count).astype(int)
    return hidden


def with_unseen_restored(
    attribute: Attribute, codes: np.ndarray
) -> tuple[tuple[str, ...], np.ndarray]:
    """The known and the unseen labels, and each cell's position among them."""
    if not attribute.unseen_labels:
        return attribute.labels, codes
    tags = np.where(np.isnan(codes), codes.view(np.int64) & _TAG_BITS, 0)
    restored = np.where(tags > 0, len(attribute.labels) + tags - 1, codes)
    return attribute.labels + attribute.unseen_labels, restored
