"""The options of `curve`, `explain` and `predict`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.validation.scheme import Scheme

CURVE_KINDS = {
    "roc": ("positive",),
    "pr": ("positive",),
    "threshold": ("positive",),
    "calibration": ("positive", "bins"),
    "learning": ("metric", "sizes"),
    "validation": ("metric", "vary"),
    "bias-variance": ("vary", "truth"),
}
"""Each kind of curve, and the options that apply to it."""

PLAIN_SCHEMES = ("cv", "forward", "holdout", "loo", "test")
"""The schemes whose figure is simply that of the held-out rows."""

REPEAT_ADVICE = "Use --validation bootstrap, or cv or holdout with --repeats 20."
_METRIC_HELP = "What to judge by; by default accuracy, or rmse."


@dataclass(frozen=True, kw_only=True)
class CurveOptions:
    positive: str | None = option(
        None, "The one class to show. By default all, and for threshold the rarest."
    )
    bins: int = option(10, "How many bins calibration has.", at_least=1, at_most=1000)
    metric: str | None = option(None, _METRIC_HELP)
    sizes: tuple[float, ...] = option(
        (5, 10, 20, 35, 50, 75, 100),
        "The percentages of the training rows that learning tries.",
        above=0,
        at_most=100,
    )
    vary: str | Mapping[str, Any] | None = option(
        None, "An option of the learner and its values, as in k=1,3,5 or 'k={from: 1, to: 25}'."
    )
    truth: str | None = option(
        None, "In synthetic data, the column with the class free of noise; it is no predictor."
    )

    def __post_init__(self) -> None:
        if max(self.sizes, default=0) <= 1:
            raise MlrunError(
                "--sizes takes percentages, and none is above 1.",
                "Write it like --sizes 10,50,100.",
            )


@dataclass(frozen=True, kw_only=True)
class ExplainOptions:
    only: Literal["importance", "mistakes"] | None = option(None, "Give one part, not both.")
    row: int | None = option(None, "Explain this row instead, counted from 1.", at_least=1)
    row_id: str | None = option(None, "Explain the row with this identifier instead.")
    top: int = option(15, "How many attributes, mistakes or reasons to list.", at_least=1)
    metric: str | None = option(None, _METRIC_HELP)
    shuffles: int = option(5, "How often each attribute is shuffled.", at_least=1, at_most=1000)
    sample: int | None = option(
        None, "How many held-out rows importance uses; by default 200 to 5,000.", at_least=2
    )

    @property
    def of_one_row(self) -> bool:
        return self.row is not None or self.row_id is not None


@dataclass(frozen=True, kw_only=True)
class PredictOptions:
    id: str | None = option(None, "The column that names the rows; by default as in training.")
    reasons: int | None = option(
        None, "Add so many of each row's largest contributions.", at_least=1, at_most=1000
    )


def require_plain(scheme: Scheme, purpose: str) -> None:
    if scheme.name not in PLAIN_SCHEMES:
        raise MlrunError(
            f"{purpose} cannot use {scheme.name} validation.",
            "Use --validation cv, forward, holdout or loo, or --test FILE.",
        )
