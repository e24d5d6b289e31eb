"""Conditions on figures, such as `accuracy>=0.9`, that gate a script."""

import math
import operator
import re
from collections.abc import Mapping
from typing import NamedTuple

from mlrun.support.errors import MlrunError, did_you_mean
from mlrun.support.text import listed

_COMPARISONS = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "==": operator.eq,
    "=": operator.eq,
    "!=": operator.ne,
}
_FORM = r"([A-Za-z][\w.-]*)(\[.*\])? *(>=|<=|==|!=|>|<|=) *([-+]?[\d.,]+(?:[eE][-+]?\d+)?) *(%?)"
_SYNONYMS = {"auc": "roc_area", "f1": "f_measure", "error": "error_rate", "cost": "average_cost"}
_FRACTIONS = r".*(accuracy|_rate|precision|recall|f_measure|_area|kappa|mcc)(\[.*\])?"
_MOST_CHARACTERS = 1000


class Requirement(NamedTuple):
    text: str
    name: str
    comparison: str
    bound: float

    def figure_in(self, figures: Mapping[str, float]) -> float:
        return figures[self.name_in(figures)]

    def name_in(self, figures: Mapping[str, float]) -> str:
        # A label may be typed in another letter case, where only one fits.
        alike = [name for name in figures if name.casefold() == self.name.casefold()]
        if self.name not in figures and len(alike) == 1:
            return alike[0]
        if self.name not in figures:
            raise MlrunError(
                f"there is no figure '{self.name}' here.{did_you_mean(self.name, figures)}",
                f"Choose from: {listed(figures, 40)}.",
                f"--require '{self.text}'",
            )
        return self.name

    def is_met_by(self, figure: float) -> bool:
        """An undefined figure meets nothing. Rounding noise does not decide a bound's fate."""
        if math.isnan(figure):
            return False
        at_bound = math.isclose(figure, self.bound, rel_tol=1e-12)
        return _COMPARISONS[self.comparison](self.bound if at_bound else figure, self.bound)


def figure_name(text: str) -> str:
    """A figure's name as reports have it, whatever the letter case or the usual synonym."""
    name = re.sub(r"[-. ]", "_", text.strip().lower())
    name = name.removeprefix("summary_").removeprefix("weighted_")
    macro = "macro_" if name.startswith("macro_") else ""
    return macro + _SYNONYMS.get(name.removeprefix(macro), name.removeprefix(macro))


def parse_requirement(text: str) -> Requirement:
    where = f"--require '{text[:80]}'"
    parts = re.fullmatch(_FORM, text.strip()) if len(text) <= _MOST_CHARACTERS else None
    if not parts or not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE].*)?", parts[4]):
        raise MlrunError(
            "this is not a condition.",
            "Write it like 'accuracy>=0.9' or 'recall[yes]>80%', in quotes for the shell.",
            where,
        )
    name = figure_name(parts[1]) + (parts[2] or "")
    bound = float(parts[4]) / (100 if parts[5] else 1)
    if bound > 1 and re.fullmatch(_FRACTIONS, name):
        raise MlrunError(
            f"{name} is a fraction, and never above 1.",
            f"Write {bound / 100:g} or {bound:g}%." if bound <= 100 else "",
            where,
        )
    if bound > 2 and name in ("rae", "rrse") and not parts[5]:
        raise MlrunError(f"{name} is a fraction of ZeroR's error.", f"Write {bound:g}%.", where)
    return Requirement(text, name, parts[3], bound)
