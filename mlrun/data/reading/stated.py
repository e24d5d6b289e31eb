"""What is known before the source is looked at."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from mlrun.data.read_options import ReadOptions
from mlrun.data.reading.plan import Column, Plan, Uses
from mlrun.data.reading.schema import Schema
from mlrun.spec.component import configure
from mlrun.spec.options import Option, option_name, options_of
from mlrun.spec.words import settings_from_words, split_words
from mlrun.support.errors import MlrunError, did_you_mean, located

_LAYOUT_OPTIONS = (
    *("encoding", "separator", "quote", "escape", "sheet"),
    *("skip_lines", "header", "header_rows", "skip_footer"),
)


@dataclass(frozen=True)
class Stated:
    options: ReadOptions
    """With those of the `pinned` plan that no option overrides."""
    uses: Uses = lambda _columns: {}
    pinned: Plan = field(default_factory=Plan)
    """The plan that --reading names."""
    trained: Schema | None = None
    """For a test file or new rows."""
    names: Sequence[str] = ()
    """For a test file that is read without a schema, the names of the training file's columns."""
    inherited: frozenset[str] = frozenset()
    """The options that were given for the layout of another file, and so may not fit this one."""
    is_test_file: bool = False
    folder: Path = Path()
    """Where the paths in the table start."""

    @property
    def expected_names(self) -> list[str]:
        return self.trained.plan.names if self.trained else self.pinned.names or list(self.names)

    @cached_property
    def trained_columns(self) -> dict[str, Column]:
        return {each.name: each for each in self.trained.plan.columns} if self.trained else {}

    def is_trained_label(self, text: str) -> bool:
        attributes = self.trained.attributes if self.trained else ()
        return any(each.is_nominal and text in each.labels for each in attributes)

    @cached_property
    def pinned_numbers(self) -> set[str]:
        """The names of the columns that the pinned plan says are numeric."""
        return {each.name for each in self.pinned.columns if each.type == "numeric"}

    def option_for_this_file(self, words: str) -> str:
        """How to give a reading option that overrides an inherited one."""
        return f"--test-options '{words}'" if self.is_test_file else words

    @property
    def missing(self) -> tuple[str, ...]:
        return self.options.missing or (self.trained.plan.missing if self.trained else ())


def stated_by(options: ReadOptions, trained: Schema | None = None) -> Stated:
    if options.reading is None:
        return Stated(options, trained=trained)
    from mlrun.data.reading.plan_file import pinned_by

    merged, pinned = pinned_by(options)
    # Only a plan that lists the rows it left out can tell that this footer is another.
    checked = {"encoding", "header_rows", *["skip_footer"] * bool(pinned.leave_out)}
    inherited = checked & _layout_given(merged) - _layout_given(options)
    return _inheriting(Stated(merged, pinned=pinned, trained=trained), inherited)


def stated_for_test(first: ReadOptions, own_words: str | None, trained: Schema | None) -> Stated:
    """A test file takes the training file's options, where it has none of its own."""
    with located("--test-options"):
        own = settings_from_words(split_words(own_words or ""), _reading_option)
        checked = configure(ReadOptions, own)
    fields = {_reading_option(key).field for key in own}
    # The training file's plan reaches a test file through the schema.
    options = replace(
        replace(first, reading=None), **{name: getattr(checked, name) for name in fields}
    )
    stated = replace(stated_by(options, trained), is_test_file=True)
    return _inheriting(stated, _layout_given(first) - fields)


def _layout_given(options: ReadOptions) -> set[str]:
    return {name for name in _LAYOUT_OPTIONS if getattr(options, name) is not None}


def _inheriting(stated: Stated, names: set[str]) -> Stated:
    options = stated.options
    # UTF-8 would pass for Windows-1252, which needs no option anyway.
    if "encoding" in names and codecs.lookup(options.encoding or "").name == "cp1252":
        options = replace(options, encoding=None)
    return replace(stated, options=options, inherited=stated.inherited | names)


def _reading_option(key: str) -> Option:
    options = options_of(ReadOptions)
    if option_name(key) not in options:
        raise MlrunError(f"'{key}' is no option for reading a table.{did_you_mean(key, options)}")
    return options[option_name(key)]
