"""Weka's names and flags, translated into a component of ours and its options."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from mlrun.spec.component import HELD
from mlrun.support.errors import MlrunError

Settings = Mapping[str, Any]
Flag = str | Settings | Callable[[str], Settings | None]
"""The option that takes the flag's value; or the settings of a flag without a value; or a function
from the value to settings, which gives None for a value that is not supported."""

_OURS_FOR_EVALUATION = {
    "-t": "the argument DATA",
    "-T": "--test",
    "-x": "--folds",
    "-s": "--seed",
    "-o": "--hide-model",
    "-split-percentage": "--train-percent",
    "-preserve-order": "--order file",
}
_NO_EFFECT_ON_RESULTS = ("-batch-size", "-num-slots")


class Preset(NamedTuple):
    weka_class: str
    name: str
    fixed: Settings
    flags: Mapping[str, Flag]
    exact: bool = True
    """Whether the figures equal Weka's digit for digit, or only the method is the same."""

    @property
    def short_name(self) -> str:
        return self.weka_class.rpartition(".")[2]

    @property
    def spellings(self) -> tuple[str, ...]:
        """`J48`, `trees.J48` as the Experimenter prints it, and the class's full name."""
        return self.short_name, self.weka_class.split(".", 2)[-1], self.weka_class

    def translate(self, words: Sequence[str]) -> tuple[dict[str, Any], list[str]]:
        """The settings that Weka's flags give, and the other words, which are our own options."""
        settings, ours, remaining = dict(self.fixed), [], list(words)
        while remaining:
            word = remaining.pop(0)
            flag = self.flags.get(word)
            if word == "--" and settings.get(HELD):
                settings[HELD] += f" {shlex.join(remaining)}"
                break
            if word == "--" and flag is not None:
                settings |= self._valued(word, flag, shlex.join(remaining))
                break
            if isinstance(flag, Mapping):
                settings |= flag
            elif flag is not None:
                settings |= self._valued(word, flag, remaining.pop(0) if remaining else None)
            elif word in _NO_EFFECT_ON_RESULTS:
                remaining = remaining[1:]
            elif word in _OURS_FOR_EVALUATION or _is_weka_flag(word):
                raise self._refusal(word)
            else:
                ours.append(word)
        return settings, ours

    def _valued(self, word: str, flag: Any, value: str | None) -> Settings:
        if value is None:
            raise MlrunError(f"{self.short_name}'s flag {word} needs a value.")
        settings = {flag: value} if isinstance(flag, str) else flag(value)
        if settings is None:
            raise self._refusal(f"{word} {shlex.quote(value)}")
        return settings

    def _refusal(self, flag: str) -> MlrunError:
        supported = " ".join(self.flags) or "none"
        advice = f"Supported flags: {supported}; the options of '{self.name}' work too."
        if flag in _OURS_FOR_EVALUATION:
            advice = f"In mlrun that is {_OURS_FOR_EVALUATION[flag]}."
        return MlrunError(f"{self.short_name}'s flag {flag} is not supported.", advice)


def one_of(choices: Mapping[str, Settings]) -> Callable[[str], Settings | None]:
    """A flag of which only some values are supported."""
    return choices.get


def _is_weka_flag(word: str) -> bool:
    """Ours are `--name` or one lower-case letter."""
    name = word.partition("=")[0].rstrip("0123456789")
    return name[:1] == "-" and name[1:2].isalpha() and (len(name) > 2 or name[1].isupper())
