"""Sorting a function's keyword settings into the options that they belong to."""

import os
from collections.abc import Mapping
from typing import Any, TypeVar

from mlrun.filters.filter import Filter, filters
from mlrun.spec.component import configure, with_options
from mlrun.spec.options import option_name, options_of
from mlrun.spec.registry import Spec
from mlrun.support.errors import MlrunError
from mlrun.validation.learner import Learner, learners
from mlrun.validation.learner_registry import DEFAULT_LEARNER
from mlrun.validation.scheme import Scheme
from mlrun.validation.schemes import SCHEME_OPTIONS, SCHEMES, schemes

Declared = TypeVar("Declared", bound=Any)

ALREADY_TRAINED = "for a model that is already trained"


class Settings:
    """Each `take` removes its own settings. None counts as not given."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self._left = {key: value for key, value in given.items() if not _is_absent(value)}

    def copy(self) -> "Settings":
        return Settings(self._left)

    def take(self, declared: type[Declared]) -> Declared:
        return configure(declared, self.take_named(*options_of(declared)))

    def take_named(self, *names: str) -> dict[str, Any]:
        keys = [key for key in self._left if option_name(key) in names]
        return {option_name(key): self._left.pop(key) for key in keys}

    def take_value(self, name: str) -> Any:
        return self.take_named(name).get(name)

    def take_list(self, name: str) -> list[Any]:
        """A repeatable setting, which may also be given as one value."""
        given = self.take_named(name).get(name, [])
        return list(given) if isinstance(given, list | tuple) else [given]

    def take_filters(self) -> tuple[Filter, ...]:
        return tuple(map(filters.build, self.take_list("filters")))

    def take_into(self, component: Declared) -> Declared:
        """The component, with those of its options that are given here."""
        return with_options(component, self.take_named(*options_of(type(component))))

    def take_scheme(self, default: Spec = "cv", test: Any = None) -> Scheme:
        """The scheme that `validation` names, or else the one that the given options imply."""
        given = self.take_named(*SCHEME_OPTIONS)
        if test is not None:
            given["test"] = str(test) if isinstance(test, str | os.PathLike) else "data in memory"
        named = self.take_value("validation")
        if named is None:
            having = [scheme.name for scheme in SCHEMES if set(given) <= set(options_of(scheme))]
            usual = schemes.build(default)
            named = usual if usual.name in having or not having else having[0]
        declared = schemes.find(named) if isinstance(named, str) else None
        for name in given:
            _check_applies(name, declared or type(schemes.build(named)))
        return configure(declared, given) if declared else with_options(schemes.build(named), given)

    def take_learner(self, spec: Spec) -> Learner:
        """The learner, with `filters` and `tune` around it and all remaining settings as its own.
        Take everything else first."""
        return learners.build({"learner": spec, **self.take_rest()})

    def take_rest(self) -> dict[str, Any]:
        rest, self._left = self._left, {}
        return rest

    def refuse_rest(self, where: str = "here") -> None:
        for key in self._left:
            raise MlrunError(f"there is no setting '{option_name(key)}' {where}.")


def learner_unless_model(learner: Any, model: object) -> Any:
    """The learner to fit, by default `auto`; None where a trained model is given instead."""
    if model is None:
        return DEFAULT_LEARNER if learner is None else learner
    if learner is not None:
        raise MlrunError("give either a learner or a model.", "A model is already trained.")
    return None


def _is_absent(value: Any) -> bool:
    return value is None or (isinstance(value, tuple | list) and not value)


def _check_applies(name: str, scheme: type[Scheme]) -> None:
    if name not in options_of(scheme):
        owners = " or ".join(each.name for each in SCHEMES if name in options_of(each))
        raise MlrunError(
            f"--{name} does not apply to {scheme.name} validation.",
            f"It belongs to --validation {owners}.",
        )
