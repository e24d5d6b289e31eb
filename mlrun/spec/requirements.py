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
_NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_FORM = r"([A-Za-z][\w.-]*)(\[.*\])? *(>=|<=|==|!=|>|<|=) *([^<>=]+)"
_PLAIN_BOUND = rf"(?P<number>[-+]?{_NUMBER})(?P<percent>%?)"
_RELATIVE_BOUND = (
    rf"(?:(?P<before>{_NUMBER})\*)?(?P<reference>previous|baseline)(?:\*(?P<after>{_NUMBER}))?"
    rf"(?:(?P<number>[-+]{_NUMBER})(?P<percent>%?))?"
)
_SYNONYMS = {
    "auc": "roc_area",
    "f1": "f_measure",
    "error": "error_rate",
    "cost": "average_cost",
    "sensitivity": "recall",
}
_FRACTIONS = r".*(accuracy|_rate|precision|recall|specificity|f_measure|_area|kappa|mcc|coverage)"
_RATIOS = {"rae": "ZeroR's error", "rrse": "ZeroR's error", "mape": "the actual value"}
_MOST_CHARACTERS = 1000


class Requirement(NamedTuple):
    text: str
    name: str
    comparison: str
    bound: float
    reference: str = ""
    """`previous` or `baseline`, whose figure times `factor` is added to the bound."""
    factor: float = 1

    def against(self, reference_figure: float) -> "Requirement":
        return self._replace(bound=self.bound + self.factor * reference_figure, reference="")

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
        if math.isnan(figure) or math.isnan(self.bound):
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
    typed = re.sub(r" *([-+*%]) *", r"\1", parts[4].lower()) if parts else ""
    right = re.fullmatch(_PLAIN_BOUND, typed) or re.fullmatch(_RELATIVE_BOUND, typed)
    if not parts or not right:
        raise MlrunError(
            "this is not a condition.",
            "Write it like 'accuracy>=0.9', 'recall[yes]>80%' or 'rmse<=previous+5%', in quotes "
            "for the shell.",
            where,
        )
    figure = figure_name(parts[1])
    name, is_fraction = figure + (parts[2] or ""), re.fullmatch(_FRACTIONS, figure)
    bound = float(right["number"] or 0) / (100 if right["percent"] else 1)
    if reference := right.groupdict().get("reference"):
        factor = float(right["before"] or 1) * float(right["after"] or 1)
        if right["percent"] and not is_fraction and figure not in _RATIOS:
            return Requirement(text, name, parts[3], 0, reference, factor * (1 + bound))
        if is_fraction and abs(bound) >= 1:
            raise MlrunError(f"{name} is a fraction.", f"Write {abs(bound):g}%.", where)
        return Requirement(text, name, parts[3], bound, reference, factor)
    if bound > 1 and is_fraction:
        raise MlrunError(
            f"{name} is a fraction, and never above 1.",
            f"Write {bound / 100:g} or {bound:g}%." if bound <= 100 else "",
            where,
        )
    if bound > 2 and name in _RATIOS and not right["percent"]:
        raise MlrunError(f"{name} is a fraction of {_RATIOS[name]}.", f"Write {bound:g}%.", where)
    return Requirement(text, name, parts[3], bound)
