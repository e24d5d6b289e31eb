"""The command line that repeats a call of the Python API."""

import json
import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mlrun.spec.component import Component, plain
from mlrun.spec.options import option_name
from mlrun.spec.words import as_word

IN_MEMORY = "IN-MEMORY"
"""Stands for data or a model that no file holds."""

_SINGULAR = {"filters": "filter", "learners": "learner", "metrics": "metric", "models": "model"}
_SPECS = ("filter", "learner", "model", "data")
"""The repeatable options whose values are not split at commas."""


def repeating_command(name: str, arguments: Sequence[Any], settings: Mapping[str, Any]) -> str:
    """Quoted for a POSIX shell. Settings that are None were not given."""
    texts = map(_text, arguments)
    words = [shlex.quote(f"./{text}" if text[1:] and text[0] == "-" else text) for text in texts]
    for key, value in settings.items():
        words += _option_words(_SINGULAR.get(option_name(key), option_name(key)), value)
    return " ".join(["mlrun", name, *words])


def _option_words(name: str, value: Any) -> Iterator[str]:
    if name == "show-model":
        yield from () if value else ["--hide-model"]
    elif isinstance(value, bool):
        yield f"--{name}" if value else f"--no-{name}"
    elif value is not None:
        many = isinstance(value, list | tuple)
        texts = list(map(_text, value if many else [value]))
        if many and name not in _SPECS and any("," in text or "[" in text for text in texts):
            texts = [_text(texts)]
        for text in texts:
            yield f"--{name} {as_word(text)}"


def _text(value: Any) -> str:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping | list):
        return json.dumps(plain(value), ensure_ascii=False, default=_text)
    return str(value) if isinstance(value, str | int | float | Component) else IN_MEMORY
