"""Weka's names and flags, translated into a component of ours and its options."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from mlrun.spec.component import HELD
from mlrun.spec.general_flags import GENERAL_FLAGS, GeneralFlag
from mlrun.support.errors import MlrunError

Settings = Mapping[str, Any]


class Each(NamedTuple):
    """A flag that may be repeated. Its values are the items of a list option."""

    option: str


Flag = str | Each | Settings | Callable[[str], Settings | None]
"""The option that takes the flag's value; or the settings of a flag without a value; or a function
from the value to settings, which gives None for a value that is not supported."""


def any_value(_: str) -> Settings:
    """A flag whose value cannot change the results."""
    return {}


class OneOf:
    """A flag of which only some values are supported. `1` and `1.0` are the same value."""

    def __init__(self, choices: Mapping[str, Settings]) -> None:
        self.choices = choices

    def __call__(self, text: str) -> Settings | None:
        value = _value_of(text)
        return next((v for key, v in self.choices.items() if _value_of(key) == value), None)


def one_of(choices: Mapping[str, Settings]) -> OneOf:
    return OneOf(choices)


_OF_EVERY_CLASS: Mapping[str, Flag] = {
    "-batch-size": any_value,
    "-num-slots": any_value,
    "-num-decimal-places": one_of({"2": {}}),
    "-do-not-check-capabilities": {},
    "-output-debug-info": {},
}


class Preset(NamedTuple):
    weka_class: str
    name: str
    fixed: Settings
    flags: Mapping[str, Flag]
    differs: str = ""
    """What differs from Weka, if only the method is the same and not every digit."""
    finish: Callable[[dict[str, Any]], Settings] = dict
    """Makes the final settings, where flags depend on one another."""

    @property
    def short_name(self) -> str:
        return self.weka_class.rpartition(".")[2]

    @property
    def spellings(self) -> tuple[str, ...]:
        """`J48`, `trees.J48` as the Experimenter prints it, the full name, and any other ending,
        with or without a dot before it."""
        parts = self.weka_class.split(".")
        endings = [".".join(parts[start:]) for start in range(len(parts))]
        return (*endings, *(f".{ending}" for ending in endings))

    @property
    def package(self) -> str:
        return self.weka_class.split(".")[1]

    @property
    def general_flags(self) -> Mapping[str, GeneralFlag]:
        """The flags that Weka's command takes beside the class's own."""
        return GENERAL_FLAGS[self.package]

    @property
    def caveat(self) -> str:
        said = f"{self.short_name} is the same method as Weka's, but not equal digit for digit."
        return self.differs and f"{said} What differs: {self.differs}."

    def flag(self, word: str) -> Flag | None:
        return self.flags.get(word, _OF_EVERY_CLASS.get(word))

    def translate(self, words: Sequence[str]) -> tuple[Settings, list[str]]:
        """The settings that Weka's flags give, and the other words, which are our own options."""
        given: dict[str, Any] = {}
        ours, seen, remaining = [], set(), list(words)
        while remaining:
            word = remaining.pop(0)
            flag = self.flag(word)
            if word == "--":
                given |= self._after_dashes(remaining, given.get(HELD, self.fixed.get(HELD)))
                break
            if flag is None:
                self._check_is_ours(word)
                ours.append(word)
            elif word in seen and not isinstance(flag, Each):
                raise MlrunError(f"{self.short_name}'s flag {word} is given twice.")
            elif isinstance(flag, Mapping):
                given |= flag
            elif not remaining:
                raise MlrunError(f"{self.short_name}'s flag {word} needs a value.")
            elif isinstance(flag, Each):
                given[flag.option] = (*given.get(flag.option, ()), remaining.pop(0))
            else:
                given |= self._valued(word, flag, remaining.pop(0))
            seen.add(word)
        return self.finish({**self.fixed, **given}), ours

    def _after_dashes(self, words: Sequence[str], held: str | None) -> Settings:
        """Everything after `--` belongs to the learner that `-W` names."""
        if not words:
            return {}
        if held:
            return {HELD: f"{held} {shlex.join(words)}"}
        return self._valued("--", self.flags.get("--", one_of({})), shlex.join(words))

    def _valued(self, word: str, flag: Any, value: str) -> Settings:
        settings = {flag: value} if isinstance(flag, str) else flag(value)
        if settings is None:
            raise MlrunError(
                f"{self.short_name}'s flag {word} {shlex.quote(value)} is not supported.",
                f"Leave it out, or use the options of '{self.name}'.",
            )
        return settings

    def _check_is_ours(self, word: str) -> None:
        """Our options are `--name`, or one lower-case letter that means nothing to Weka."""
        name = word.partition("=")[0].rstrip("0123456789.")
        if general := self.general_flags.get(name):
            advice = f"In mlrun that is {general.ours}." if general.ours else ""
            if name.upper() in self.flags:
                advice += f" {self.short_name}'s own flag is {name.upper()}, a capital."
            raise MlrunError(
                f"{self.short_name}'s flag {name} is not supported in a spec: "
                f"to Weka it means {general.meaning}.",
                advice.strip(),
            )
        if name[:1] == "-" and name[1:2].isalpha() and (len(name) > 2 or name[1].isupper()):
            raise self.refusal(word)

    def refusal(self, word: str) -> MlrunError:
        supported = " ".join(self.flags) or "none"
        return MlrunError(
            f"{self.short_name}'s flag {word} is not supported.",
            f"Supported flags: {supported}; the options of '{self.name}' work too.",
        )


def _value_of(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text
