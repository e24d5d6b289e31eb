"""Components: frozen dataclasses of options, built from a user's settings and written back."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from mlrun.spec.options import REQUIRED, Option, option_name, options_of
from mlrun.spec.placed import Placed, place_of
from mlrun.support.errors import MlrunError, did_you_mean, located
from mlrun.support.text import listed

Declared = TypeVar("Declared")

HELD = "base"
"""The option in which a wrapper holds the component that it wraps."""

OPEN = "parameters"
"""A mapping option that takes every setting which its component does not declare."""


class UnknownOptionError(MlrunError):
    key = ""


class WekaName(NamedTuple):
    name: str
    caveat: str
    """Empty where the component gives Weka's digits."""


class Component:
    """A learner, filter or scheme: only settings, so that folds and threads can share it."""

    registry: ClassVar[Any]
    name: ClassVar[str]
    libraries: ClassVar[tuple[str, ...]] = ()
    """The distributions, besides numpy and scipy, whose versions can change its results."""
    weka_name: ClassVar[WekaName | None] = None
    """Set on an instance that was asked for by a name of Weka's."""
    spec_file: ClassVar[str] = ""
    """Set on an instance that was built from a file."""

    @property
    def typed_name(self) -> str:
        return self.weka_name.name if self.weka_name else self.name

    @property
    def caveat(self) -> str:
        """How its results can differ from those of the class of Weka's that was asked for."""
        return self.weka_name.caveat if self.weka_name else ""

    def spec(self) -> dict[str, Any]:
        """Every setting as plain data, from which the registry builds an equal component."""
        return {self.registry.kind: self.name, **settings_of(self)}

    def holding(self, held: "Component", path: str, value: Any) -> Self:
        """This wrapper around `held`, which is its base with one option changed."""
        return replace(self, **{HELD: held})  # type: ignore[type-var]

    def __str__(self) -> str:
        """The name and the settings that are not defaults, as typed on a command line."""
        return self.registry.as_words(self)


def settings_of(declared: Any) -> dict[str, Any]:
    options = options_of(type(declared))
    return {name: plain(getattr(declared, option.field)) for name, option in options.items()}


def plain(value: Any) -> Any:
    if isinstance(value, Component):
        return value.spec()
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):  # numpy's numbers and arrays
        return value.tolist()
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def configure(declared: type[Declared], settings: Mapping[str, Any]) -> Declared:
    """An instance of any dataclass of options, with the user's settings checked."""
    values = {}
    for key, value in settings.items():
        with located(place_of(settings, key)):
            option = find_option(declared, key)
            values[option.field] = option.checked(value)
    for option in options_of(declared).values():
        if option.default is REQUIRED and option.field not in values:
            raise MlrunError(
                f"{_title(declared)} needs the option '{option.name}'.",
                f"{option.help} It takes {option.allowed}.",
            )
    return declared(**values)


def configure_nested(declared: type[Declared], settings: Mapping[str, Any]) -> Declared:
    """`configure`, where a key may also be a path to an option of a component inside."""
    inner = Placed(settings)
    return with_options(configure(declared, split_off(inner, options_of(declared))), inner)


def split_off(settings: Placed, names: Container[str]) -> Placed:
    """Remove the settings of these options, however they are spelt, and return them."""
    taken = Placed({key: settings.pop(key) for key in [*settings] if option_name(key) in names})
    taken.places = {key: place_of(settings, key) for key in taken}
    return taken


def own_or_inner_option(declared: type, key: str) -> Option:
    """What an inner component takes is not known until the outer one is built."""
    options = options_of(declared).values()
    if option_name(key) not in options_of(declared) and any(each.holds for each in options):
        return Option(key, bool | str, None, "", {})
    return find_option(declared, key)


def find_option(declared: type, key: object) -> Option:
    options = options_of(declared)
    if option_name(key) in options:
        return options[option_name(key)]
    registry = getattr(declared, "registry", None)
    if registry and registry.command:
        advice = f"See them all: mlrun {registry.command} {_title(declared)}"
    else:
        advice = f"Its options: {listed(options, 30) or 'none'}."
    suggestion = did_you_mean(key, options)
    if option_name(key) in ("target", "label"):
        advice = "The column to predict is --class, or class_ in Python."
    if option_name(key) == "require":
        advice += "\n  In Python, test the figures in report.figures()."
    error = UnknownOptionError(f"{_title(declared)} has no option '{key}'.{suggestion}", advice)
    error.key = str(key)
    raise error


def option_at(component: Any, path: str) -> Option:
    """The option that a path names; see `with_options`."""
    return next(step for step in reversed(_steps(component, path)) if isinstance(step, Option))


def with_options(component: Declared, settings: Mapping[str, Any]) -> Declared:
    """A copy with some options changed. A key may be a path, `base.k` or `members.0.k`, and a
    name that a wrapper lacks is looked for in the component that it wraps."""
    pending = list(settings)
    while pending:
        # An option may make sense only once another is set, whichever was written first.
        errors = {}
        for path in pending:
            try:
                with located(place_of(settings, path)):
                    component = _replaced(component, _steps(component, path), settings[path])
            except MlrunError as error:
                errors[path] = error
        if len(errors) == len(pending):
            raise errors[pending[0]]
        pending = list(errors)
    return component


def with_weka_name(component: Declared, name: WekaName | None) -> Declared:
    if name:
        object.__setattr__(component, "weka_name", name)
    return component


def components_in(value: object) -> Iterator[Component]:
    """A component or several, each followed by all that it holds."""
    if isinstance(value, Component):
        yield value
        yield from components_in(tuple(vars(value).values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from components_in(item)


def caveats(value: object) -> list[str]:
    return list(dict.fromkeys(each.caveat for each in components_in(value) if each.caveat))


def _steps(holder: Any, path: str) -> list[Any]:
    """The options, list positions and mapping keys that lead to a path's value."""
    steps: list[Any] = []
    for part in str(path).split("."):
        if isinstance(holder, tuple):
            steps.append(_position(holder, part, path))
            holder = holder[steps[-1]]
        elif isinstance(holder, Mapping):
            steps.append(part)
            holder = holder.get(part)
        elif isinstance(holder, Component):
            while option_name(part) not in options_of(type(holder)) and _wraps(holder):
                steps.append(options_of(type(holder))[HELD])
                holder = getattr(holder, HELD)
            options = options_of(type(holder))
            if OPEN in options and option_name(part) not in options:
                steps += [options[OPEN], part.replace("-", "_")]
                holder = None
            else:
                steps.append(find_option(type(holder), part))
                holder = getattr(holder, steps[-1].field)
        else:
            raise MlrunError(
                f"'{path}' leads past an option that holds no others.",
                "If that is a learner left at its default, name it.",
            )
    return steps


def layers(component: Declared) -> list[Declared]:
    """The component, the one that it wraps, and so on inwards."""
    return [component, *(layers(getattr(component, HELD)) if _wraps(component) else [])]


def _wraps(component: object) -> bool:
    return isinstance(getattr(component, HELD, None), Component)


def _position(items: tuple[Any, ...], part: str, path: str) -> int:
    names = [item.name if isinstance(item, Component) else str(item) for item in items]
    positions = [str(position) for position in range(len(items))]
    if part in positions:
        return int(part)
    if names.count(part) == 1:
        return names.index(part)
    raise MlrunError(
        f"'{part}' in '{path}' does not pick one of: {listed(names)}.",
        "Give its name, or its position counted from 0.",
    )


def _replaced(holder: Any, steps: list[Any], value: Any) -> Any:
    if not steps:
        return value
    step, *rest = steps
    if isinstance(step, int):
        return (*holder[:step], _replaced(holder[step], rest, value), *holder[step + 1 :])
    if isinstance(step, str):
        return {**holder, step: _replaced(holder.get(step), rest, value)}
    changed = step.checked(_replaced(getattr(holder, step.field), rest, value))
    if rest and step.name == HELD:
        return with_weka_name(holder.holding(changed, _path(rest), value), holder.weka_name)
    return with_weka_name(replace(holder, **{step.field: changed}), holder.weka_name)


def full_path(component: Any, path: str) -> str:
    """One spelling for all the paths that lead to an option."""
    return _path(_steps(component, path))


def _path(steps: list[Any]) -> str:
    return ".".join(str(getattr(step, "name", step)) for step in steps)


def _title(declared: type) -> str:
    return getattr(declared, "name", declared.__name__.lower())
