"""One command line of Weka's, sorted into its class, its general flags and the class's own."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from mlrun.data.read_options import ReadOptions
from mlrun.spec.component import configure
from mlrun.spec.options import Option, options_of
from mlrun.spec.presets import Preset
from mlrun.spec.words import settings_from_words
from mlrun.support.errors import MlrunError
from mlrun.support.record import Record
from mlrun.support.text import listed

_OPTION = r"--[a-z][a-z-]+"
_OURS = {option.flag: option for option in options_of(ReadOptions).values()}
_OURS |= {f"--no-{option.name}": option for option in _OURS.values() if option.is_switch}


class Remark(NamedTuple):
    """A line for standard error."""

    kind: str
    text: str


Output = Iterable[str | Remark]
"""What a command prints, piece by piece as it becomes known."""


class Invocation(Record):
    preset: Preset
    general: Mapping[str, str]
    """The general flags that were given, with their values."""
    own: tuple[str, ...]
    """The words that belong to the class."""
    reading: ReadOptions

    @classmethod
    def of(cls, preset: Preset, words: Sequence[str]) -> "Invocation":
        general: dict[str, str] = {}
        own, reading, remaining = [], [], list(words)
        while remaining and remaining[0] != "--":
            word = remaining.pop(0)
            if (flag := preset.flag(word)) is not None:
                own += [word] if isinstance(flag, Mapping) else [word, _value(word, remaining)]
            elif word in general:
                raise MlrunError(f"the flag {word} is given twice.")
            elif word in preset.general_flags:
                general[word] = preset.general_flags[word].value and _value(word, remaining)
            elif word in _OURS:
                reading += [word] if _OURS[word].is_switch else [word, _value(word, remaining)]
            elif word:  # a script's unset variable, in quotes, is an empty word
                own.append(word)
        settings = settings_from_words(reading, lambda name: _OURS[f"--{name}"])
        options = configure(ReadOptions, {"header": True} | settings)
        return cls(preset, general, (*own, *remaining), options)

    def __contains__(self, flag: str) -> bool:
        return flag in self.general

    def get(self, flag: str) -> str | None:
        return self.general.get(flag)

    def required(self, flag: str) -> str:
        if flag not in self:
            raise MlrunError(
                f"{self.preset.short_name} needs {flag}, {self._meaning(flag)}.",
                f"For its flags: mlrun {self.preset.weka_class} -h",
            )
        return self.general[flag]

    def number(self, flag: str, default: int, **bounds: float) -> Any:
        return checked(flag, self.general.get(flag, default), int, **bounds)

    def refuse_together(self, flag: str, *others: str) -> None:
        for other in others:
            if flag in self and other in self:
                raise MlrunError(
                    f"{flag} ({self._meaning(flag)}) and {other} ({self._meaning(other)}) "
                    "do not go together.",
                    "Leave one out.",
                )

    def refuse(self, *flags: str) -> None:
        for flag in filter(self.__contains__, flags):
            raise MlrunError(
                f"the flag {flag} ({self._meaning(flag)}) is not supported.",
                f"The nearest is {self.preset.general_flags[flag].ours}.",
            )

    def in_wekas_terms(self, advice: str) -> str:
        """Advice that was written for mlrun's own commands."""
        flags = {each.ours: flag for flag, each in reversed([*self.preset.general_flags.items()])}
        advice = re.sub(_OPTION, lambda found: flags.get(found[0], found[0]), advice)
        foreign = [name for name in dict.fromkeys(re.findall(_OPTION, advice)) if name not in _OURS]
        if foreign and "mlrun " not in advice:
            advice += f"\n  Only mlrun's own commands take {listed(foreign)}."
        return advice

    def _meaning(self, flag: str) -> str:
        return self.preset.general_flags[flag].meaning


def checked(flag: str, value: object, kind: type, **bounds: float) -> Any:
    return Option(flag, kind, None, "", bounds).checked(value)


def _value(flag: str, remaining: list[str]) -> str:
    if not remaining:
        raise MlrunError(f"the flag {flag} needs a value.")
    return remaining.pop(0)
