"""Where a shorthand's wrapper goes among those that a learner already has.

From the outside in: `conformal`, a decision rule, `calibrated`, `tuned`, `transformed`, `filtered`.
So intervals are those of the final answers, a rule acts on true probabilities, calibration sees
rows that no filter has resampled, and tuning judges in the class's own units. A tuner that holds
a rule stays outside it. Layers go by name here, since the learners are declared further up.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

Wrap = Callable[[Any], Any]

_RULES = ("threshold", "cost-sensitive")
_FROM_HELD_OUT_ROWS = ("conformal", "calibrated")
_AROUND_FILTERS = (*_FROM_HELD_OUT_ROWS, "transformed")
_WRAPPERS = (*_AROUND_FILTERS, *_RULES, "filtered", "tuned")


def nested(learner: Any, wrapper: str, wrap: Wrap) -> Any:
    """The learner with `wrap`, which makes the named wrapper, applied at the right depth."""
    names = [layer.name for layer in wrappers_of(learner)]
    if wrapper == "calibrated" and set(names) & set(_RULES) and learner.name == "filtered":
        return nested(learner.base, wrapper, lambda inner: wrap(replace(learner, base=inner)))
    outer = {
        "conformal": (),
        "calibrated": ("conformal", *_RULES),
        "transformed": ("conformal", "tuned"),
        "filtered": _AROUND_FILTERS,
    }[wrapper]
    if set(names) & set(outer):
        return replace(learner, base=nested(learner.base, wrapper, wrap))
    return wrap(learner)


def without(learner: Any, wrapper: str) -> Any:
    if wrapper not in [layer.name for layer in wrappers_of(learner)]:
        return learner
    if learner.name == wrapper:
        return learner.base
    return replace(learner, base=without(learner.base, wrapper))


def wrappers_of(learner: Any) -> list[Any]:
    """The outer layers, as far as each holds one learner that it fits as it is. A tuner that
    tries whole learners would drop whatever is put inside it."""
    is_open = learner.name in _WRAPPERS and not {"learner", "base"} & set(
        getattr(learner, "tune", ())
    )
    return [learner, *wrappers_of(learner.base)] if is_open else []


def behind_shorthands(learner: Any) -> Any:
    """The learner as the user named it, without what `--filter` and the like put around it."""
    is_shorthand = learner.name in (*_AROUND_FILTERS, "filtered")
    return behind_shorthands(learner.base) if is_shorthand else learner
