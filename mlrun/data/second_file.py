"""Reading a test file, which may or may not be laid out as the training file is."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from mlrun.data.read_options import ReadOptions
from mlrun.spec.component import configure
from mlrun.spec.options import Option, option_name, options_of
from mlrun.spec.words import settings_from_words, split_words
from mlrun.support.errors import MlrunError, did_you_mean, located
from mlrun.support.text import counted

Read = TypeVar("Read")


def read_second(
    read: Callable[[ReadOptions], Read],
    size: Callable[[Read], int],
    source: object,
    first: ReadOptions,
    own_words: str | None,
) -> Read:
    """`read` by the `first` file's options and this file's own. Those of the first that say where
    its table stands are used only as far as this file needs them."""
    with located("--test-options"):
        own = settings_from_words(split_words(own_words or ""), _reading_option)
        checked = configure(ReadOptions, own)
    stated = {_reading_option(key).field for key in own}
    options = replace(first, **{field: getattr(checked, field) for field in stated})
    without = partial(_without, stated=stated)
    can_be_read_again = isinstance(source, str | os.PathLike) and os.path.isfile(source)  # noqa: PTH113
    if not can_be_read_again or without(options, "skip_lines", "skip_footer", "sheet") == options:
        return read(options)
    # Without a header to go by, a line too many could pass for a row.
    plain = options if options.header is False else without(options, "skip_lines")
    for attempt in dict.fromkeys((plain, options, without(plain, "sheet"))):
        with suppress(MlrunError):
            result = read(attempt)
            break
    else:
        return read(options)
    whole = None
    if attempt.skip_footer and "skip_footer" not in stated:
        with suppress(MlrunError):
            whole = read(without(attempt, "skip_footer"))
    if whole is not None and size(whole) > size(result):
        raise MlrunError(
            f"--skip-footer would leave out {counted(size(whole) - size(result), 'row')} here "
            "that could be data.",
            "Say how many rows of this file are not, as in --test-options '--skip-footer 0'.",
            str(source),
        )
    return result


def _without(options: ReadOptions, *fields: str, stated: set[str]) -> ReadOptions:
    return replace(options, **dict.fromkeys(set(fields) - stated))  # type: ignore[arg-type]


def _reading_option(key: str) -> Option:
    options = options_of(ReadOptions)
    if option_name(key) not in options:
        raise MlrunError(f"'{key}' is no option for reading a table.{did_you_mean(key, options)}")
    return options[option_name(key)]
