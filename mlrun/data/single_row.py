"""Reading one row of Python values for a model, without the cost of a table's reading."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mlrun.data.attribute import Attribute
from mlrun.data.columns import plain_spelling
from mlrun.data.dataset import Dataset
from mlrun.data.load import read_as
from mlrun.data.read_options import ReadOptions
from mlrun.data.reading.schema import Schema
from mlrun.data.reading.sources.stored_text import stored_text
from mlrun.data.reading.stated import stated_by
from mlrun.data.reading.values.missing import marks_of
from mlrun.data.retyping import number_in
from mlrun.data.table import Table

_NUMBERS = (float, int, np.float64, np.int64, np.int32)
_LABELS = (str, bool, np.bool_, *_NUMBERS)
_LARGEST_EXACT_WHOLE = 2**53
_DIGITS = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,20})?")


class RowReader:
    """A number, bare digits, a trained label or plain text can mean only one thing, and is taken
    as it is. All other values, such as dates or `$1,200`, go through the usual reading."""

    def __init__(self, schema: Schema) -> None:
        self._stated = stated_by(ReadOptions(), schema)
        ids = (Attribute(name, "string") for name in schema.ids)
        self._attributes = {each.name: each for each in (*ids, *schema.attributes)}
        self._needed = {each.name for each in schema.features}
        self._unused = set(schema.plan.names) - set(self._attributes)
        # Reading a row of gaps gives the plan by which this model's new rows are read.
        gaps = pd.DataFrame(
            np.full((1, len(self._attributes)), np.nan), columns=[*self._attributes]
        )
        plan = read_as(gaps, self._stated).plan
        self._nothing = Dataset("", Table((), np.empty((1, 0))), np.ones(1), "DataFrame")
        self._nothing = replace(self._nothing, plan=replace(plan, columns=()))
        self._marks = {each.name: marks_of(each, plan) for each in plan.columns}
        self._marked_numbers = {
            each.name: set(map(number_in, (*plan.missing, *each.missing))) for each in plan.columns
        }
        self._with_point = {
            each.name
            for each in schema.plan.columns
            if (each.decimal or schema.plan.decimal) != "comma" and not each.unit
        }
        self._codes = {
            each.name: {label: code for code, label in enumerate(each.labels)}
            for each in schema.attributes
            if each.is_nominal
        }

    def read(self, row: Mapping[str, Any]) -> Dataset:
        attributes, cells, rest = [], [], {}
        is_complete = self._needed <= row.keys()
        for name, value in row.items():
            if is_complete and name in self._attributes and (taken := self._taken(name, value)):
                attributes.append(taken[0])
                cells.append(taken[1])
            elif not (is_complete and name in self._unused):
                rest[name] = [value]
        read = read_as(pd.DataFrame(rest), self._stated) if rest or not row else self._nothing
        if not attributes:
            return read
        values = np.array([[*read.table.values.ravel(), *cells]])
        return replace(read, table=Table([*read.attributes, *attributes], values))

    def _taken(self, name: str, value: Any) -> tuple[Attribute, float] | None:
        """The value's column and cell, or None if it has to be read."""
        attribute = self._attributes[name]
        if value is None or (isinstance(value, float) and math.isnan(value)):
            return attribute, math.nan
        if attribute.type == "numeric":
            if type(value) is str and name in self._with_point and _DIGITS.fullmatch(value):
                value = float(value)
            is_plain = type(value) in _NUMBERS and abs(value) < _LARGEST_EXACT_WHOLE
            is_marked = is_plain and value in self._marked_numbers[name]
            return (attribute, value) if is_plain and not is_marked else None
        if type(value) not in _LABELS or attribute.type in ("date", "picture"):
            return None
        text = stored_text(value)
        if not text or text in self._marks[name] or text != plain_spelling(text):
            return None
        if attribute.type == "string":
            return Attribute(name, "string", (text,)), 0
        return (attribute, self._codes[name][text]) if text in self._codes[name] else None
