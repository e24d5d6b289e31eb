"""What every kind of curve gives."""

from typing import Any, NamedTuple

import numpy as np


class Curve(NamedTuple):
    points: dict[str, np.ndarray]
    """Columns of one length; the first is what varies."""
    figures: dict[str, Any]
    """What sums the curve up, such as its area."""
    learner: str = ""
    label: str | None = None
    """The class that is taken against all others, where there is one."""
