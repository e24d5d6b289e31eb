"""Giving each column of a grid its type, by the options, a known schema or the values."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import nan

import numpy as np

from mlrun.data.attribute import Attribute, AttributeType, Spelling
from mlrun.data.dataset import Dataset
from mlrun.data.read_options import ReadOptions
from mlrun.data.retyping import as_nominal, in_natural_order, number_in
from mlrun.data.table import Table, spread
from mlrun.data.tabular.centuries import has_short_years
from mlrun.data.tabular.column_values import DECIMAL_COMMA_NOTE, ColumnValues
from mlrun.data.tabular.date_patterns import pattern_readings
from mlrun.data.tabular.durations import count_durations
from mlrun.data.tabular.grid import Grid
from mlrun.data.tabular.labels import Habits, case_warnings, label_codes, number_warnings
from mlrun.data.tabular.numbers import MISSING_AMONG_NUMBERS, number_readings
from mlrun.data.tabular.stated_types import by_options, by_schema
from mlrun.data.tabular.text_column import TextColumn
from mlrun.data.target import MOST_CLASSES
from mlrun.data.texts import LooseNumbering
from mlrun.support.errors import MlrunError

_ROWS_FOR_A_SCALE = 200
_SMALL = 100
_are_ordinary_numbers = re.compile(r"(?:-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]++)?\n)++").fullmatch


class ColumnTypes:
    """Turns the grids of one file into data sets. The first grid fixes the types of the rest."""

    def __init__(
        self,
        names: Sequence[str],
        options: ReadOptions,
        like: Sequence[Attribute] | None,
        usual_decimal: str = ".",
        habits: Habits | None = None,
    ) -> None:
        """`usual_decimal` is the mark that needs no evidence, if there is one."""
        self._habits = habits = habits or Habits()
        trained = next((each.spelling for each in like or () if each.spelling), Spelling())
        self._options = options = replace(options, missing=options.missing or trained.missing)
        self._usual_decimal = usual_decimal
        self._wanted = by_options(names, options) if like is None else by_schema(names, like)
        self._declared = frozenset(names[position] for position in self._wanted)
        self._is_guessing = like is None
        self._markers = frozenset(options.missing) or MISSING_AMONG_NUMBERS
        self._values = ColumnValues(options, trained, usual_decimal, habits, like is None)

    def settle_numbers(self, grid: Grid, keeps_padding: bool = False) -> None:
        """After the first rows of a long file, let the columns of plain numbers be parsed as
        such. One that later holds anything else goes back to being text."""
        numeric = [at for at in grid.texts if self._is_numeric(grid, at, keeps_padding)]
        way = self._values.numbers.known
        grid.decimal = self._usual_decimal if way is None else ".,"[way]
        grid.markers = self._markers
        for position in numeric:
            grid.settle(position)
        self._values.take_notes()  # the whole column will decide what to say

    def dataset(
        self, grid: Grid, name: str, origin: str, notes: Sequence[str], warnings: Sequence[str] = ()
    ) -> Dataset:
        for position in range(len(grid.names)):
            if position not in grid.texts:
                self._prepare_typed(grid, position)
        columns = {at: TextColumn(grid, at, self._markers) for at in sorted(grid.texts)}
        for position, column in columns.items():
            wanted = self._wanted.get(position)
            if wanted is None or self._may_have_unit(wanted):
                unit = None if wanted is None else (wanted.spelling or Spelling()).unit
                count_durations(column, unit)
                column.set_suffix_aside(is_numeric=wanted is not None)
        types = {at: self._type_of(at, column, len(grid.names)) for at, column in columns.items()}
        for position, column in columns.items():
            if types[position] == "numeric":
                self._values.numbers.observe(column.numbers)
            elif types[position] == "date":
                self._values.dates.observe(column.dates)
        attributes = [
            grid.attributes.get(at, Attribute(each)) for at, each in enumerate(grid.names)
        ]
        warnings = list(warnings)
        for position, column in columns.items():
            wanted = self._wanted.get(position, Attribute(column.name, types[position]))
            attribute, values = self._values.read(column, replace(wanted, name=column.name))
            if attribute.is_nominal and self._is_guessing and len(attribute.labels) <= MOST_CLASSES:
                warnings += case_warnings(attribute.name, attribute.labels)
                # The last column is usually the class. Sorting it here saves copying the table.
                is_last = position == len(attributes) - 1
                if (is_last or column.name in self._declared) and not wanted.labels:
                    attribute, values = in_natural_order(attribute, values)
            if attribute.is_nominal and position not in self._wanted:
                warnings += number_warnings(attribute.name, attribute.labels)
            attributes[position] = attribute
            values.take(column.codes, out=grid.cells[:, position], mode="clip")
        attributes = self._with_spellings(attributes, grid.cells, columns)
        self._wanted = dict(enumerate(attributes))
        return Dataset(
            name,
            Table(attributes, grid.finished_cells()),
            np.ones(len(grid)),
            origin,
            types_guessed=True,
            notes=(*notes, *self._values.take_notes()),
            warnings=tuple(warnings),
            declared=self._declared | {each.name for each in grid.attributes.values()},
        )

    def _is_numeric(self, grid: Grid, position: int, keeps_padding: bool) -> bool:
        """Also takes note of the decimal mark that the column shows."""
        joined = "\n".join([*grid.texts[position].texts, ""])
        has_no_news = "." not in joined or 0 in self._values.numbers.shown_by_file
        is_open = position not in self._wanted and self._values.pattern is None
        if is_open and has_no_news and _are_ordinary_numbers(joined):
            return True  # spares most of the work in a table of many thousand columns
        column = TextColumn(grid, position, self._markers)
        if is_numeric := self._type_of(position, column) == "numeric":
            self._values.numbers.observe(column.numbers)
        return is_numeric and not (keeps_padding and column.padding)

    def _may_have_unit(self, wanted: Attribute) -> bool:
        """Not if it had none before: the k of 52k is no unit."""
        had_one = bool(wanted.spelling.unit) if wanted.spelling else self._is_guessing
        return wanted.type == "numeric" and had_one

    def _with_spellings(
        self, attributes: list[Attribute], cells: np.ndarray, columns: dict[int, TextColumn]
    ) -> list[Attribute]:
        way = self._values.numbers.known
        plain = Spelling(
            self._options.missing, "" if way is None else ".,"[way], self._usual_decimal
        )
        sizes = np.abs(spread(cells, _ROWS_FOR_A_SCALE))
        passes_one = ((sizes > 1).sum(axis=0) > (sizes <= 1).sum(axis=0)).tolist()
        is_small = ~(sizes >= _SMALL).any(axis=0)
        for at in np.flatnonzero(is_small).tolist():
            if attributes[at].type == "numeric":  # a skewed column has few large values
                is_small[at] = not np.fmax.reduce(cells[:, at], initial=0) >= _SMALL
        spelt = []
        for at, attribute in enumerate(attributes):
            spelling = plain._replace(passes_one=passes_one[at], is_small=bool(is_small[at]))
            if attribute.type == "numeric" and at in columns:
                spelling = spelling._replace(unit=columns[at].unit, digits=columns[at].padding)
            elif attribute.type == "date" and at in columns:
                # In later chunks, it is still the training data that counts.
                is_short = (attribute.spelling or plain).has_short_years
                is_short |= self._is_guessing and has_short_years(columns[at])
                spelling = spelling._replace(has_short_years=is_short)
            spelt.append(replace(attribute, spelling=spelling))
        return spelt

    def _prepare_typed(self, grid: Grid, position: int) -> None:
        """Check a column that came with a type, and make it text if another type is wanted."""
        attribute = grid.attributes.get(position, Attribute(grid.names[position]))
        values = grid.cells[:, position]
        if attribute.type == "numeric":
            if (infinite := np.isinf(values)).any():
                raise MlrunError(
                    f"the column '{attribute.name}' holds an infinity.",
                    "Put a number in its place, or leave the cell empty.",
                    grid.place(int(infinite.argmax())),
                )
            for marker in self._options.missing:
                values[values == number_in(marker)] = nan
        if position in grid.settled:
            if grid.decimal == "," and (values % 1 > 0).any():
                self._values.say(DECIMAL_COMMA_NOTE, attribute.name)
            self._values.say_missing(grid.settled[position], attribute.name)
        if self._wanted.get(position, attribute).type != attribute.type:
            spelt, codes = as_nominal(attribute, values)
            grid.attributes.pop(position, None)
            grid.texts[position] = LooseNumbering()
            codes = np.nan_to_num(codes, nan=-1).astype(np.intp)
            grid.put_texts(slice(0, len(grid)), position, codes, spelt.labels)

    def _type_of(self, position: int, column: TextColumn, width: int = 0) -> AttributeType:
        if position in self._wanted:
            return self._wanted[position].type
        if not column.known.any():
            is_empty = label_codes(column, (), self._options.missing, self._habits)[0] == ()
            return "numeric" if is_empty else "nominal"
        pattern = None if self._options.date_columns else self._values.pattern
        if pattern and column.is_mostly(pattern_readings(column, pattern)):
            return "date"
        if column.holds_codes():
            self._values.say(
                "Read as labels, since numbers would not keep all their digits: {}; "
                "--numeric-columns reads them as numbers.",
                column.name,
            )
            return "nominal"
        if column.could_hold(number_readings) and column.is_mostly(column.numbers):
            return "nominal" if column.holds_bands() else "numeric"
        if column.holds_dates():
            return "date"
        if column.is_free_text(is_one_of_two=width == 2):
            self._values.say("Read as free text: {}; --nominal-columns reads labels.", column.name)
            return "string"
        return "nominal"
