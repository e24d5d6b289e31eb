"""Rows brought together by a code: the baskets of an item, the ratings of a user."""

import numpy as np


def grouped(codes: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """`order` and `starts`: code c is in the rows `order[starts[c]:starts[c + 1]]`, rising."""
    # numpy sorts 16-bit numbers by radix, so this is linear.
    order = np.argsort(codes.astype(np.uint16), kind="stable")
    if count > 2**16:
        order = order[np.argsort((codes[order] >> 16).astype(np.uint16), kind="stable")]
    return order, starts_of(codes, count)


def starts_of(codes: np.ndarray, count: int) -> np.ndarray:
    """Where each code would start if the codes were sorted, and lastly their number."""
    return np.append(0, np.bincount(codes, minlength=count).cumsum()).astype(np.int64)


def run_starts(ordered: np.ndarray) -> np.ndarray:
    """Whether each value differs from the one before it."""
    return np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)]
