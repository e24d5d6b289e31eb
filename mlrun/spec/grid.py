"""Every combination of some options' values, for tuning and for sweeps."""

import itertools
import math
from collections.abc import Mapping
from typing import Any

from mlrun.spec.placed import Placed, place_of
from mlrun.support.errors import MlrunError

MOST_COMBINATIONS = 10_000

_RANGE_KEYS = {"from", "to", "step", "steps", "log"}
_RANGE_FORM = "Write {from: 1, to: 25}, with 'step: 2', or with 'steps: 5' and perhaps 'log: true'."


def combinations(options: Mapping[str, Any]) -> list[Placed]:
    """The settings of each point of the grid; the last option changes fastest."""
    values = grid_values(options)
    where = place_of(options, min(options, default=""))
    check_grid_size(math.prod(map(len, values.values())), where)
    return [point(options, chosen) for chosen in itertools.product(*values.values())]


def check_grid_size(size: int, where: str = "") -> None:
    if size > MOST_COMBINATIONS:
        raise MlrunError(
            f"this grid has {size:,} combinations, and the limit is {MOST_COMBINATIONS:,}.",
            "Try fewer values, or tune with 'search: random'.",
            where,
        )


def point(options: Mapping[str, Any], chosen: tuple[Any, ...]) -> Placed:
    """One value for each option, remembering where the option was written."""
    settings = Placed(options)
    settings.update(zip(options, chosen, strict=True))
    return settings


def grid_values(options: Mapping[str, Any]) -> dict[str, list[Any]]:
    """Each option's values, given as a list, a range or a single value."""
    return {key: _values(key, given, place_of(options, key)) for key, given in options.items()}


def _values(key: str, given: Any, where: str) -> list[Any]:
    given = given.tolist() if hasattr(given, "tolist") else given
    if isinstance(given, Mapping) and "from" in given:
        return _range(given, where)
    values = list(given) if isinstance(given, list | tuple | range) else [given]
    if not values:
        raise MlrunError(f"'{key}' has no values to try.", "List at least one.", where)
    return values


def _range(given: Mapping[str, Any], where: str) -> list[Any]:
    first, last = given["from"], given.get("to")
    step, steps = given.get("step", 1), given.get("steps")
    numbers: tuple[Any, ...] = (first, last, step, 2 if steps is None else steps)
    if (
        set(given) - _RANGE_KEYS
        or not all(type(number) in (int, float) and math.isfinite(number) for number in numbers)
        or not (first < last and step > 0 and numbers[-1] >= 2)
        or not isinstance(given.get("log", False), bool)
        or (given.get("log") and (steps is None or first <= 0))
    ):
        raise MlrunError("this is not a range of values.", _RANGE_FORM, where)
    count = (last - first) / step + 1 + 1e-9 if steps is None else steps
    if count >= MOST_COMBINATIONS + 1:
        raise MlrunError(f"a range has at most {MOST_COMBINATIONS:,} values.", _RANGE_FORM, where)
    positions = range(int(count))
    if given.get("log"):
        values = [first * (last / first) ** (at / positions[-1]) for at in positions]
    else:
        step = step if steps is None else (last - first) / positions[-1]
        values = [first + at * step for at in positions]
    whole_ends = type(first) is int and type(last) is int
    if whole_ends and (given.get("log") or all(value == round(value) for value in values)):
        return list(dict.fromkeys(map(round, values)))
    return [float(f"{value:.12g}") for value in values]
