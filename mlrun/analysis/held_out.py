"""What analyses of held-out rows share: the schemes that suit them, their metric, their samples."""

import numpy as np

from mlrun.analysis.options import PLAIN_SCHEMES
from mlrun.support.errors import MlrunError
from mlrun.validation.metrics import NEITHER, Metric, find_metric, main_metric
from mlrun.validation.schemes import Scheme


def require_plain_scheme(scheme: Scheme, purpose: str) -> None:
    if scheme.name not in PLAIN_SCHEMES:
        raise MlrunError(
            f"{purpose} cannot use {scheme.name} validation.",
            "Use --validation cv, holdout or loo, or --test FILE.",
        )


def judging_metric(name: str | None, task_kind: str) -> Metric:
    metric = main_metric(task_kind) if name is None else find_metric(name, task_kind)
    if metric.better == NEITHER:
        raise MlrunError(f"'{name}' does not say which model is better.", "Choose another metric.")
    return metric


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
