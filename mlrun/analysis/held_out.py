"""What analyses of held-out rows share: their samples and their summaries."""

import numpy as np


def sampled(count: int, most: int, seed: int) -> np.ndarray:
    """Rising positions below `count`: all of them, or a random choice of `most`."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(seed).choice(count, most, replace=False))


def mean_and_spread(figures: np.ndarray) -> tuple[float, float]:
    """The mean and the standard deviation of those that are defined."""
    known = figures[~np.isnan(figures)]
    with np.errstate(all="ignore"):
        return (
            known.mean() if len(known) else np.nan,
            known.std(ddof=1) if len(known) > 1 else np.nan,
        )
