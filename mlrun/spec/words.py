"""A spec as words on a command line: `knn -k 3 --no-normalise`."""

import re
import shlex
import sys
from collections.abc import Callable, Sequence
from typing import Any

from mlrun.spec.component import Component, plain
from mlrun.spec.options import Option, options_of
from mlrun.spec.presets import Preset
from mlrun.support.errors import MlrunError

_MOST_QUOTES = 100
_QUOTED_OR_BACKSLASH = r"""('[^']*'|"(?:\\.|[^"\\])*"|\\['"])|\\"""


def split_words(text: str) -> list[str]:
    """As a POSIX shell does, but on Windows a path needs no quotes to keep its backslashes."""
    escaped = text
    if sys.platform == "win32":
        escaped = re.sub(_QUOTED_OR_BACKSLASH, lambda found: found[1] or r"\\", text)
    try:
        return shlex.split(escaped)
    except ValueError as error:
        raise MlrunError(f"cannot read {text!r}: {str(error).lower()}.") from None


def settings_from_words(words: Sequence[str], find: Callable[[str], Option]) -> dict[str, Any]:
    """The settings that the words give. `find` looks an option up by its name."""
    settings: dict[str, Any] = {}
    remaining = list(words)
    while remaining:
        word = remaining.pop(0)
        if not word.startswith("-"):
            advice = "Options begin with - or --. For several data sets there is mlrun compare."
            raise MlrunError(f"'{word}' is not an option.", advice)
        word = re.sub(r"^(-[a-z])(\d)", r"\1=\2", word)
        key, equals, attached = word.lstrip("-").partition("=")
        if key.startswith("no-") and not equals and find(key[3:]).is_switch:
            settings[key[3:]] = False
            continue
        option = find(key)
        if equals:
            value: Any = attached
        elif option.is_switch and (not remaining or remaining[0].startswith("-")):
            value = True
        elif remaining:
            value = remaining.pop(0)
        else:
            raise MlrunError(f"{word} needs a value: {option.allowed}.")
        if option.is_list and (value := option.checked(value)) is not None:
            value = (*(settings.get(key) or ()), *value)
        settings[key] = value
    return settings


def words_for(component: Component, presets: Sequence[Preset]) -> str:
    """The shortest way to type it, which may begin with one of Weka's names."""
    options = options_of(type(component)).values()
    starts = {component.name: {option.name: option.default for option in options}}
    for preset in presets:
        if preset.name == component.name and preset.fixed:
            # Of two classes with one short name, it means the first.
            spelling = preset.weka_class if preset.short_name in starts else preset.short_name
            starts[spelling] = starts[component.name] | dict(preset.fixed)
    values = {option.name: getattr(component, option.field) for option in options}
    # Once for all the ways, since an option may hold a whole learner.
    words = {
        option.name: _words_of(option, values[option.name])
        for option in options
        if any(values[option.name] != defaults[option.name] for defaults in starts.values())
    }
    ways = [
        [name, *(word for key in words if values[key] != defaults[key] for word in words[key])]
        for name, defaults in starts.items()
    ]
    name, *shortest = min(ways, key=len)
    if named := next((preset for preset in presets if name in preset.spellings), None):
        # A letter of ours may be one of Weka's general flags, which a preset refuses.
        wekas = {f"-{own}": flag for flag, own in named.flags.items() if isinstance(own, str)}
        shortest = [wekas.get(w, f"-{w}") if w in named.general_flags else w for w in shortest]
    return " ".join([name, *shortest])


def _words_of(option: Option, value: Any) -> list[str]:
    if isinstance(value, bool):
        return [option.flag if value else f"--no-{option.name}"]
    if value and isinstance(value, tuple) and isinstance(value[0], Component):
        return [word for item in value for word in (option.flag, as_word(item))]
    return [option.flag, as_word(value)]


def as_word(value: Any) -> str:
    if value and isinstance(value, tuple) and all(re.fullmatch(r"[\w.-]+", str(v)) for v in value):
        return ",".join(map(str, value))
    if isinstance(value, tuple | dict):
        value = _as_json(value)
    text = str(value).lower() if value is None or isinstance(value, bool) else str(value)
    # Quotes inside quotes would multiply with each level.
    if isinstance(value, Component) and text.count("'") + text.count("\\") > _MOST_QUOTES:
        text = _as_json(value)
    # Double quotes read better than shlex's way of putting single quotes inside single quotes.
    if "'" in text and not set(text) & set("$`!"):
        return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'
    return shlex.quote(text)


def _as_json(value: Any) -> str:
    import json

    return json.dumps(plain(value), ensure_ascii=False)
