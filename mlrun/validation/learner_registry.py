"""The shorthands in a learner's spec, such as `filters`, `tune` or an import path."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from mlrun.spec.component import HELD, configure, find_option, split_off
from mlrun.spec.options import option_name, options_of
from mlrun.spec.placed import Placed, place_of
from mlrun.spec.registry import Registry
from mlrun.spec.words import settings_from_words
from mlrun.support.errors import MlrunError, located
from mlrun.validation.nesting import nested, without
from mlrun.validation.shorthands import WRAPPERS, Shorthands

DEFAULT_LEARNER = "auto"


class LearnerRegistry(Registry[Any]):
    def from_words(self, name: str, words: Sequence[str]) -> Any:
        shorthands, own = _shorthands_in(words)
        return self.with_shorthands(self._named(name, own), shorthands)

    def overridden(self, component: Any, words: Sequence[str]) -> Any:
        shorthands, own = _shorthands_in(words)
        return self.with_shorthands(super().overridden(component, own), shorthands)

    def with_shorthands(self, learner: Any, settings: Mapping[str, Any]) -> Any:
        """Each of `Shorthands` replaces the wrapper that it stands for, or with none removes it."""
        keys = {option_name(key): key for key in settings}
        for name, option in options_of(Shorthands).items():
            if name in keys:
                with located(place_of(settings, keys[name])):
                    given = settings[keys[name]]
                    value = option.default if given is None else option.checked(given)
                wrapper, valued = WRAPPERS[name]
                learner = without(learner, wrapper)
                if value != option.default:
                    own = Placed({valued: value} if valued else {})
                    learner = self._wrapped(learner, wrapper, own)
        return learner

    def _wrapped(self, learner: Any, wrapper: str, own: Placed) -> Any:
        def wrap(base: Any) -> Any:
            return configure(self.get(wrapper), own.overridden({HELD: base}))

        with located(own.first_place):
            return wrap(learner) if wrapper == "tuned" else nested(learner, wrapper, wrap)

    def _named(self, name: str, words: Sequence[str]) -> Any:
        is_ours = name.startswith("weka.") or self.find(name) or self.preset(name)
        if "." in name.strip(".") and not is_ours:
            if Path(name[:200]).is_file():
                raise MlrunError(
                    f"'{name}' is not a spec file, whose name ends in .yaml or .json.",
                    "Give a saved model with --model.",
                )
            return self.overridden(configure(self.get("estimator"), {"path": name}), words)
        return super().from_words(name, words)

    def from_mapping(self, settings: Placed) -> Any:
        named = next((settings[key] for key in settings if option_name(key) == self.kind), None)
        shorthands = split_off(settings, WRAPPERS)
        # To the wrappers themselves, these two are plain options.
        filters = split_off(settings, ["filters"] if named != "filtered" else [])
        tune = split_off(settings, ["tune"] if named != "tuned" else [])
        grid = next((each for each in tune.values() if isinstance(each, dict)), {})
        if tune and named is None:
            settings[self.kind] = _first_candidate(grid)
        tuning = _tuner_options(split_off(settings, ["tuning"]))
        learner = super().from_mapping(settings if tune else settings.overridden(tuning))
        # The filters go inside, so that tuning can reach their options.
        if filters or "filters" in grid:
            learner = self._wrapped(learner, "filtered", filters)
        if tune:
            learner = self._wrapped(learner, "tuned", tune.overridden(tuning))
        return self.with_shorthands(learner, shorthands)


def _shorthands_in(words: Sequence[str]) -> tuple[dict[str, Any], list[str]]:
    """The settings that the words give to `Shorthands`, and the other words."""
    taken: list[str] = []
    others: list[str] = []
    is_taken = False
    for word in words:
        if word.startswith("-"):
            name = option_name(word.removeprefix("--").removeprefix("no-").partition("=")[0])
            is_taken = name in WRAPPERS
        (taken if is_taken else others).append(word)
    return settings_from_words(taken, partial(find_option, Shorthands)), others


def _first_candidate(tune: dict[str, Any]) -> Any:
    """A spec that tunes over learners need not name one beside them."""
    candidates = tune.get("learner")
    return candidates[0] if isinstance(candidates, list) and candidates else candidates


def _tuner_options(tuning: Placed) -> dict[str, Any]:
    options: Any = next(iter(tuning.values()), {})
    if not isinstance(options, dict):
        raise MlrunError(
            "'tuning' takes a mapping of the search's options.",
            "See them all: mlrun learners tuned",
            tuning.first_place,
        )
    return options
