"""Options: dataclass fields that carry their help and bounds, and so can check a user's value."""

import math
import operator
from collections.abc import Mapping
from dataclasses import MISSING, field, fields
from functools import cache
from types import NoneType, UnionType
from typing import Any, ForwardRef, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from mlrun.support.errors import MlrunError, did_you_mean

REQUIRED: Any = MISSING

_BOUNDS = {
    "at_least": operator.ge,
    "above": operator.gt,
    "at_most": operator.le,
    "below": operator.lt,
}
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_KIND_NAMES = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}
_LARGEST_WHOLE = 2**31 - 1


def option(default: Any, help: str, **bounds: float) -> Any:
    """Declare an option. The bounds are `at_least`, `above`, `at_most` and `below`."""
    metadata = {"help": help, "bounds": bounds}
    if isinstance(default, Mapping):
        return field(default_factory=lambda: default, hash=False, metadata=metadata)
    return field(default=default, metadata=metadata)


class Option(NamedTuple):
    """One declared option. Its kind is a scalar type, a `Literal`, a component or `Mapping`, a
    `tuple[kind, ...]`, or a union of scalars, literals and None."""

    field: str
    kind: Any
    default: Any
    help: str
    bounds: Mapping[str, float]

    @property
    def name(self) -> str:
        return self.field.rstrip("_").replace("_", "-")

    @property
    def flag(self) -> str:
        return f"-{self.name}" if len(self.name) == 1 else f"--{self.name}"

    @property
    def is_switch(self) -> bool:
        return bool in _alternatives(self.kind)

    @property
    def is_list(self) -> bool:
        return get_origin(_alternatives(self.kind)[0]) is tuple

    @property
    def is_mapping(self) -> bool:
        return get_origin(_alternatives(self.kind)[0]) is Mapping

    @property
    def holds(self) -> bool:
        """Whether its value has options of its own."""
        return self.is_mapping or any(
            hasattr(k, "registry") for k in (self.kind, *get_args(self.kind))
        )

    @property
    def allowed(self) -> str:
        """What the option takes, in words."""
        bounds = " and ".join(f"{k.replace('_', ' ')} {v:,}" for k, v in self.bounds.items())
        kinds = [kind for kind in _alternatives(self.kind) if kind is not NoneType]
        return " or ".join(_described(kind, bounds) for kind in kinds)

    def checked(self, value: Any) -> Any:
        """The value in its declared type. Text is converted, as it comes from a command line."""
        if isinstance(value, str) and self.field.endswith("percent"):
            value = value.removesuffix("%")
        return self._converted(value, self.kind)

    def _converted(self, value: Any, declared: Any) -> Any:
        kinds = _alternatives(declared)
        if NoneType in kinds and (
            value is None or (kinds[0] is not str and _word(value) == "none")
        ):
            return None
        for kind in kinds:
            if get_origin(kind) is tuple:
                item_kind = get_args(kind)[0]
                return tuple(self._converted(item, item_kind) for item in _items(value, item_kind))
            if hasattr(kind, "registry"):
                return kind.registry.build(value)
            converted = _plain(value, kind)
            if converted is not None and (kind not in (int, float) or self._in_bounds(converted)):
                return converted
        choices = [c for kind in kinds if get_origin(kind) is Literal for c in get_args(kind)]
        shown = "nothing" if value is None else repr(value)[:80]
        suggestion = did_you_mean(value, choices) if choices else ""
        is_several = isinstance(value, list) or str(value).count(",") > 1
        advice = "To try several values, list them under 'tune:' in a spec." * is_several
        raise MlrunError(f"'{self.name}' takes {self.allowed}, not {shown}.{suggestion}", advice)

    def _in_bounds(self, number: float) -> bool:
        return all(_BOUNDS[name](number, bound) for name, bound in self.bounds.items())


def options_of(declared: type) -> dict[str, Option]:
    """A dataclass's options, by the name that users write."""
    return _options_of(declared)


@cache
def _options_of(declared: type) -> dict[str, Option]:
    kinds = {each.name: each.type for each in fields(declared)}
    if any(map(_is_quoted, kinds.values())):
        kinds = get_type_hints(declared)  # which is slow
    options = [
        Option(
            each.name,
            kinds[each.name],
            each.default if each.default_factory is MISSING else each.default_factory(),
            **each.metadata,
        )
        for each in fields(declared)
    ]
    return {option.name: option for option in options}


def _is_quoted(kind: Any) -> bool:
    parts = () if get_origin(kind) is Literal else get_args(kind)
    return isinstance(kind, str | ForwardRef) or any(map(_is_quoted, parts))


def option_name(key: object) -> str:
    """`Train_Percent` is `train-percent`."""
    return str(key).strip().lower().rstrip("_").replace("_", "-")


def _alternatives(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)


def _word(value: Any) -> str | None:
    return option_name(value) if isinstance(value, str) else None


def _items(value: Any, item_kind: Any) -> list[Any]:
    value = value.tolist() if hasattr(value, "tolist") else value  # an array, or pandas' columns
    if isinstance(value, list | tuple | range):
        return list(value)
    if isinstance(value, str) and value.lstrip().startswith("["):
        return _from_yaml(value)
    if isinstance(value, str) and not hasattr(item_kind, "registry"):
        return [item.strip() for item in value.split(",")]
    return [] if value is None else [value]


def _plain(value: Any, kind: Any) -> Any:
    """The value as a scalar, choice or mapping, or None if it is not one."""
    if get_origin(kind) is Literal:
        return next((choice for choice in get_args(kind) if choice == _word(value)), None)
    if get_origin(kind) is Mapping:
        value = _from_yaml(value) if isinstance(value, str) else value
        return value if isinstance(value, Mapping) else None
    if kind is bool:
        return value if isinstance(value, bool) else _TRUTHS.get(_word(value) or "")
    if kind is str:
        return str(value) if isinstance(value, str | int | float) else None
    if kind in (int, float) and not isinstance(value, bool):
        return _number(value, kind)
    return None


def _number(value: Any, kind: type) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    if kind is int:
        return int(number) if number.is_integer() and abs(number) <= _LARGEST_WHOLE else None
    return number if math.isfinite(number) else None


def _from_yaml(text: str) -> Any:
    from mlrun.spec.yaml_text import parse_yaml

    return parse_yaml(text)


def _described(kind: Any, bounds: str) -> str:
    if get_origin(kind) is Literal:
        return " or ".join(get_args(kind))
    if get_origin(kind) is tuple:
        return f"a list, each item {_described(get_args(kind)[0], bounds)}"
    if get_origin(kind) is Mapping:
        return "a mapping"
    if hasattr(kind, "registry"):
        return f"a {kind.registry.kind}"
    if kind in _KIND_NAMES:
        return _KIND_NAMES[kind] + (f" ({bounds})" if bounds and kind in (int, float) else "")
    return " or ".join(_described(each, bounds) for each in _alternatives(kind))
