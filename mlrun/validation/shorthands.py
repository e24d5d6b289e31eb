"""The settings that any learner takes, each short for a learner that holds it."""

from dataclasses import dataclass
from typing import Literal

from mlrun.spec.options import option


@dataclass(frozen=True, kw_only=True)
class Shorthands:
    """Innermost first."""

    class_transform: Literal["none", "log", "sqrt"] = option(
        "none", "Fit a skewed quantity on this scale. Predictions are in the original units."
    )
    calibrate: bool = option(False, "Correct the probabilities by out-of-fold predictions.")
    interval: float | Literal["none"] = option(
        "none",
        "Give each row an interval, or a set of labels, that holds the truth with this "
        "probability, such as 0.9.",
        above=0,
        below=1,
    )


WRAPPERS = {
    "class-transform": ("transformed", "function"),
    "calibrate": ("calibrated", None),
    "interval": ("conformal", "level"),
}
"""For each shorthand its learner, and the option of that learner which takes the value."""
