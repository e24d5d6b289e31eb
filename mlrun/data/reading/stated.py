"""What is known before the source is looked at."""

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

_PLACING_OPTIONS = frozenset({"skip_lines", "skip_footer", "sheet"})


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
    """The options that say where the training file's table stands, and so may not apply here."""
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

    @property
    def missing(self) -> tuple[str, ...]:
        return self.options.missing or (self.trained.plan.missing if self.trained else ())


def stated_by(options: ReadOptions, trained: Schema | None = None) -> Stated:
    if options.reading is None:
        return Stated(options, trained=trained)
    from mlrun.data.reading.plan_file import pinned_by

    options, pinned = pinned_by(options)
    return Stated(options, pinned=pinned, trained=trained)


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
    return replace(stated_by(options, trained), inherited=_PLACING_OPTIONS - fields)


def _reading_option(key: str) -> Option:
    options = options_of(ReadOptions)
    if option_name(key) not in options:
        raise MlrunError(f"'{key}' is no option for reading a table.{did_you_mean(key, options)}")
    return options[option_name(key)]
