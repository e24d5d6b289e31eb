"""The flags of Weka's classifiers that are more than another name for an option.

A function of a flag's text gives the settings that it stands for, or None if it is not supported.
A function of all the settings finishes them, where flags depend on one another.
"""

import re
import shlex
from typing import Any

from mlrun.spec.presets import Flag, Settings
from mlrun.support.errors import MlrunError


def neighbour_search(text: str) -> Settings | None:
    """Reads the search that the Explorer copies, of which only the distance changes results."""
    plain = text.replace("\\", "").replace('"', "").replace(" -R first-last", "")
    found = re.fullmatch(r"\S*LinearNNSearch(?: -A \S*?(Euclidean|Manhattan)Distance)?", plain)
    return found and {"distance": (found[1] or "euclidean").lower()}


def kernel(text: str) -> Settings | None:
    name, *words = text.split() or [""]
    flags = dict(zip(words[::2], words[1::2], strict=False))
    flags.pop("-C", None)  # the size of a cache
    if name.endswith("PolyKernel") and set(flags) <= {"-E"} and len(words) % 2 == 0:
        degree = flags.get("-E", "1")
        polynomial = {"kernel": "polynomial", "degree": degree, "gamma": 1, "constant": 0}
        return {"kernel": "linear"} if degree in ("1", "1.0") else polynomial
    if name.endswith("RBFKernel") and set(flags) <= {"-G"} and len(words) % 2 == 0:
        return {"kernel": "rbf", "gamma": flags.get("-G", 0.01)}
    return None


def regression_solver(text: str) -> Settings | None:
    """Of the solver's flags, only the width of the tube belongs to the problem."""
    found = re.fullmatch(r"\S*RegSMO(?:Improved)?(?: -[TPW] \S+| -V| -L (\S+))*", text.strip())
    return found and ({"epsilon": found[1]} if found[1] else {})


def one_distribution(settings: dict[str, Any]) -> Settings:
    if not settings.pop("discretise", False):
        return settings
    if "distribution" in settings:
        raise MlrunError("NaiveBayes's flags -K and -D exclude each other.", "Give one of them.")
    return settings | {"distribution": "intervals"}


def network_settings(text: str) -> Settings | None:
    """What follows BayesNet's `--` in the Explorer's copy of its defaults."""
    found = re.fullmatch(
        r"(-P 1(?: -S BAYES)?)? ?(?:-E \S*SimpleEstimator(?: -- )?)?(?:-A (\S+))?", text
    )
    return found and {"pseudo-count": found[2] or 0.5} | ({"searches": False} if found[1] else {})


def without_a_search(settings: dict[str, Any]) -> Settings:
    if settings.pop("searches", False):
        raise MlrunError(
            "BayesNet's search K2 is supported only with -- -P 1.",
            "For links between attributes, use the learner bayes-net.",
        )
    return settings


def hidden_layers(text: str) -> Settings:
    return {"hidden": {"a": None, "0": ()}.get(text, text)}


def cost_file(path: str) -> Settings:
    from mlrun.validation.weka_costs import cost_file_text

    return {"matrix": cost_file_text(path)}


def selecting(settings: dict[str, Any]) -> Settings:
    """The evaluator and the search make one filter."""
    words = ["-E", settings.pop("evaluator"), "-S", settings.pop("search")]
    return settings | {"filters": shlex.join(["AttributeSelection", *words])}


def unless(option: str, none: str) -> Flag:
    """A flag of which one value stands for no value."""
    return lambda text: {option: None if text == none else text}
