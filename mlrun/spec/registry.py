"""Registries: the components of one kind, found by name and imported on first use."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, TypeVar

from mlrun.spec.absent_classes import NAMES_ELSEWHERE, absence
from mlrun.spec.component import (
    Component,
    WekaName,
    configure,
    configure_nested,
    option_at,
    own_or_inner_option,
    settings_of,
    with_options,
    with_weka_name,
)
from mlrun.spec.limits import one_level_deeper
from mlrun.spec.options import option_name
from mlrun.spec.placed import Placed, place_of
from mlrun.spec.presets import Preset
from mlrun.spec.words import settings_from_words, split_words, words_for
from mlrun.support.errors import MlrunError, did_you_mean, located
from mlrun.support.files import find_file, module_location
from mlrun.support.text import listed

Kind = TypeVar("Kind", bound=Component)
Declared = TypeVar("Declared", bound=type[Component])

Spec = str | os.PathLike[str] | Mapping[str, Any] | Component
"""A name, a name with its options in one string, a YAML file, a mapping or a component."""

_SPEC_SUFFIXES = (".yaml", ".yml", ".json")


class Registry(Generic[Kind]):
    """A component named `naive-bayes` lives in a module `naive_bayes.py` somewhere in `package`,
    so adding one takes no list to edit, and using one imports no other."""

    def __init__(
        self, kind: str, package: str, command: str = "", synonyms: Mapping[str, str] | None = None
    ) -> None:
        self.kind = kind
        self.package = package
        self.command = command
        self._synonyms = synonyms or {}
        self._declared: dict[str, type[Any]] = {}

    def register(self, name: str) -> Callable[[Declared], Declared]:
        def add(declared: Declared) -> Declared:
            declared.name, declared.registry = name, self
            self._declared[name] = declared
            return declared

        return add

    def names(self) -> list[str]:
        self._load_plugins()
        return sorted({*self._declared, *filter(self._registers, self._modules)})

    def everything(self) -> list[type[Kind]]:
        return list(map(self.get, self.names()))

    def find(self, name: str) -> type[Kind] | None:
        name = self._own_name(name)
        if name not in self._declared and self._registers(name):
            import_module(self._modules[name])
        return self._declared.get(name)

    def get(self, name: str) -> type[Kind]:
        if declared := self.find(name):
            return declared
        if option_name(name) not in (names := self.names()):
            if error := absence(name):
                raise error
            known = [*(preset.short_name for preset in self.presets), *names]
            suggestion = did_you_mean(name.rpartition(".")[2], known)
            if nearest := NAMES_ELSEWHERE.get(name.lower()) if self.kind == "learner" else None:
                suggestion = f" Did you mean '{nearest}'?"
            everything = f"mlrun {self.command}" if self.command else listed(names, 30)
            advice = f"See them all: {everything}"
            if "," in name:
                suggestion, advice = "", f"Give each {self.kind} a --{self.kind} of its own."
            raise MlrunError(f"there is no {self.kind} '{name}'.{suggestion}", advice)
        return self._declared[option_name(name)]

    @cached_property
    def presets(self) -> tuple[Preset, ...]:
        """Weka's names, from the table in the package's module `weka`."""
        return import_module(self._modules["weka"]).PRESETS if "weka" in self._modules else ()

    def preset(self, name: str) -> Preset | None:
        """Letter case matters only where it tells Weka's `Logistic` from our `logistic`."""
        for preset in self.presets:
            for spelling in preset.spellings:
                if name == spelling or (name.lower() == spelling.lower() and not self._has(name)):
                    return preset
        return None

    def preset_of(self, component: Component) -> Preset | None:
        """The preset of this component that has most of its settings."""
        settings = settings_of(component)
        own = (preset for preset in self.presets if preset.name == component.name)

        def fit(preset: Preset) -> tuple[int, int]:
            equal = sum(settings.get(name) == value for name, value in preset.fixed.items())
            return equal, sum(settings.get(name) is not None for name in preset.fixed)

        return max(own, key=fit, default=None)

    def build(self, spec: Spec, words: Sequence[str] = ()) -> Kind:
        """The component that a spec describes, with command-line `words` overriding it."""
        with one_level_deeper():
            return self._build(spec, words)

    def _build(self, spec: Any, words: Sequence[str]) -> Kind:
        if isinstance(spec, os.PathLike) or (isinstance(spec, str) and _is_spec_file(spec)):
            from mlrun.spec.yaml_text import read_yaml

            path = find_file(spec, "configs")
            with located(str(path)):
                built = self.build(read_yaml(path))
            built = self.overridden(built, words)
            object.__setattr__(built, "spec_file", path.name)
            return built
        if isinstance(spec, str) and spec.lstrip().startswith("{"):
            from mlrun.spec.yaml_text import parse_yaml

            built = self._build(parse_yaml(spec), ())
        elif isinstance(spec, str) and spec.strip():
            name, *own_words = split_words(spec) or [spec]
            # Outside the string, -k is ours: Weka's takes no value, so the two cannot be confused.
            words = ["--k" if word == "-k" else word for word in words]
            return self.from_words(name, [*own_words, *words])
        elif isinstance(spec, Mapping):
            built = self.from_mapping(Placed(spec))
        elif isinstance(spec, Component) and spec.registry is self:
            built = spec  # type: ignore[assignment]
        else:
            raise self._not_a_spec()
        return self.overridden(built, words)

    def overridden(self, component: Kind, words: Sequence[str]) -> Kind:
        return with_options(component, settings_from_words(words, partial(option_at, component)))

    def from_words(self, name: str, words: Sequence[str]) -> Kind:
        if preset := self.preset(name):
            settings, words = preset.translate(words)
            built = configure(self.get(preset.name), settings)
            named = with_weka_name(built, WekaName(preset.short_name, preset.caveat))
            return self.overridden(named, words)
        declared = self.get(name)
        return configure_nested(
            declared, settings_from_words(words, partial(own_or_inner_option, declared))
        )

    def as_words(self, component: Kind) -> str:
        return words_for(component, self.presets)

    def from_mapping(self, settings: Placed) -> Kind:
        key = next((key for key in settings if option_name(key) == self.kind), None)
        if key is None:
            raise self._not_a_spec()
        head = settings.pop(key)
        with located(place_of(settings, key)):
            if isinstance(head, str) and not self.preset(head) and (declared := self.find(head)):
                return configure_nested(declared, settings)
            return with_options(self.build(head), settings)

    def _not_a_spec(self) -> MlrunError:
        return MlrunError(
            f"this does not name a {self.kind}.",
            f"Give a name, or a mapping such as '{self.kind}: NAME' followed by its options.",
        )

    def _own_name(self, name: str) -> str:
        return self._synonyms.get(option_name(name), option_name(name))

    def _has(self, name: str) -> bool:
        name = self._own_name(name)
        return name in self._declared or self._registers(name)

    def _registers(self, name: str) -> bool:
        """Whether the module of this name declares a component. It is read and not imported,
        because a list of names should load no learner's library."""
        if name not in self._modules:
            return False
        return b".register(" in Path(f"{module_location(self._modules[name])}.py").read_bytes()

    @cached_property
    def _modules(self) -> dict[str, str]:
        top = module_location(self.package)
        modules = {}
        for folder, inner, files in os.walk(top):
            inner[:] = (name for name in inner if name != "__pycache__")
            package = self.package + folder.removeprefix(top).replace(os.sep, ".")
            for stem in (file.removesuffix(".py") for file in files if file.endswith(".py")):
                if not stem.endswith(("_kernel", "__")):
                    modules[option_name(stem)] = f"{package}.{stem}"
        return modules

    def _load_plugins(self) -> None:
        from importlib.metadata import entry_points

        for plugin in entry_points(group=self.package):
            try:
                plugin.load()
            except Exception as error:
                raise MlrunError(
                    f"the plug-in '{plugin.name}' ({plugin.value}) failed to load: {error}",
                    "Mend or uninstall the package that provides it.",
                ) from error


def _is_spec_file(spec: str) -> bool:
    """Whether the whole text is a path, rather than a name followed by options."""
    is_path = spec.lower().endswith(_SPEC_SUFFIXES) or spec.startswith("/dev/")
    return is_path and " -" not in spec.replace(" - ", "")
