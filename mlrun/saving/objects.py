"""A model's objects as JSON values and blocks of bytes, and back."""

import math
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.filter import filters
from mlrun.saving.allowed import allowed_type, is_packed, is_record, stored_name
from mlrun.spec.component import Component
from mlrun.support.errors import MlrunError
from mlrun.validation.learner import learners

_REGISTRIES: dict[str, Any] = {"learner": learners, "filter": filters}
_ELEMENTS = {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8"}


class Writer:
    """Lists each object once, after those that it refers to."""

    def __init__(self, store: Callable[[Any], int]) -> None:
        """`store` keeps a block of bytes and gives its number."""
        self.objects: list[dict[str, Any]] = []
        self._store = store
        self._seen: dict[int, tuple[int, object]] = {}
        self._allowed = cache(allowed_type)

    def value(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"float": str(value)}
        if value is None or isinstance(value, str | int | float):
            return value
        if type(value) in (tuple, list):
            return [self.value(item) for item in value]
        if isinstance(value, Mapping):
            return {"pairs": [self.value(pair) for pair in value.items()]}
        if id(value) not in self._seen:
            self.objects.append(self._object(value))
            self._seen[id(value)] = len(self.objects) - 1, value  # held, so its id stays its own
        return {"object": self._seen[id(value)][0]}

    def _object(self, value: Any) -> dict[str, Any]:
        if isinstance(value, np.ndarray):
            return self._array(value)
        if isinstance(value, Component):
            return {"is": value.registry.kind, "spec": value.spec()}
        if isinstance(value, Table):
            table = {"attributes": value.attributes, "cells": value.cells}
            return {"is": "table", **self._values(table)}
        if hasattr(value, "tocsr"):
            parts = {name: getattr(value.tocsr(), name) for name in ("data", "indices", "indptr")}
            return {"is": "sparse", "shape": value.shape, **self._values(parts)}
        declared = type(value)
        if self._allowed(stored_name(declared)) is not declared:
            raise _unsavable(stored_name(declared))
        if is_packed(declared):
            return {
                "is": "packed",
                "type": stored_name(declared),
                "block": self._store(value.to_bytes()),
            }
        if isinstance(value, Attribute) and value.type == "string":
            value = replace(value, labels=())  # the texts of the whole file are no part of a model
        names = [f.name for f in fields(value) if f.init] if is_dataclass(value) else value._fields
        stored = self._values({name: getattr(value, name) for name in names})
        return {"is": "record", "type": stored_name(declared), "fields": stored}

    def _values(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self.value(value) for name, value in values.items()}

    def _array(self, array: np.ndarray) -> dict[str, Any]:
        element = array.dtype.str[1:]
        if element not in _ELEMENTS:
            raise _unsavable(f"array of {array.dtype}")
        by_column = array.flags.f_contiguous and not array.flags.c_contiguous
        flat = array.astype(f"<{element}", copy=False).ravel("F" if by_column else "C")
        layout = {"element": element, "shape": array.shape, "by_column": by_column}
        return {"is": "array", **layout, "block": self._store(flat.view(np.uint8))}


class Reader:
    """Anything that a damaged file makes go wrong here is the caller's to report."""

    def __init__(self, objects: list[dict[str, Any]], block: Callable[[int], bytearray]) -> None:
        self._block = block
        self._allowed = cache(allowed_type)
        self._objects: list[Any] = []
        for stored in objects:
            self._objects.append(self._object(stored))

    def value(self, stored: Any) -> Any:
        if isinstance(stored, list):
            return tuple(map(self.value, stored))
        if not isinstance(stored, dict):
            return stored
        if "float" in stored:
            return float(stored["float"])
        if "pairs" in stored:
            return dict(self.value(stored["pairs"]))
        return self._objects[stored["object"]]

    def _object(self, stored: dict[str, Any]) -> Any:
        kind = stored["is"]
        if kind == "array" and stored["element"] in _ELEMENTS:
            flat = np.frombuffer(self._block(stored["block"]), f"<{stored['element']}")
            return flat.reshape(stored["shape"], order="F" if stored["by_column"] else "C")
        if kind in _REGISTRIES:
            return _REGISTRIES[kind].build(dict(stored["spec"]))
        if kind == "table":
            return _checked_table(self.value(stored["attributes"]), self.value(stored["cells"]))
        if kind == "sparse":
            from scipy.sparse import csr_array

            parts = tuple(self.value(stored[name]) for name in ("data", "indices", "indptr"))
            matrix = csr_array(parts, shape=tuple(stored["shape"]))
            matrix.check_format(full_check=True)
            return matrix
        declared: Any = self._allowed(stored["type"])
        if declared is None:
            raise MlrunError(f"it holds a '{stored['type']}', which no learner here has.")
        if kind == "packed":
            return declared.from_bytes(bytes(self._block(stored["block"])))
        if not is_record(declared):
            raise ValueError(kind)
        record = declared(**{name: self.value(value) for name, value in stored["fields"].items()})
        return _checked_task(record) if isinstance(record, Task) else record


def _checked_table(attributes: tuple[Attribute, ...], cells: Any) -> Table:
    """Kernels use a nominal cell as an index."""
    if cells.ndim != 2 or cells.shape[1] != len(attributes) or cells.dtype != np.float64:
        raise ValueError("a table's cells do not fit its attributes")
    table = Table(attributes, cells)
    for position, attribute in enumerate(attributes):
        if attribute.is_nominal:
            _check_codes(table.column(position), attribute)
    return table


def _checked_task(task: Task) -> Task:
    if not task.outcomes.shape == task.weights.shape == (len(task.features),):
        raise ValueError("a table's classes do not fit its rows")
    if task.target.is_nominal:
        _check_codes(task.outcomes, task.target)
    return task


def _check_codes(codes: np.ndarray, attribute: Attribute) -> None:
    if ((codes < 0) | (codes > len(attribute.labels) - 1)).any():
        raise ValueError("a table has an undeclared label")


def _unsavable(what: str) -> MlrunError:
    return MlrunError(
        f"this model holds a {what}, which a model file cannot store.",
        "A model is a dataclass with a name of its own, made of numbers, text and arrays.",
    )
