"""A model's objects as JSON values and blocks of bytes, and back."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.filter import filters
from mlrun.saving.nodes import ELEMENTS, SCALARS, Node
from mlrun.saving.tags import class_of, is_packed, is_record, tag_of
from mlrun.spec.component import Component
from mlrun.support.errors import MlrunError
from mlrun.support.stored import stored_fields
from mlrun.validation.learner import learners

_REGISTRIES: dict[str, Any] = {"learner": learners, "filter": filters}


class Writer:
    """Lists each object once, after those that it refers to."""

    def __init__(self, store: Callable[[Any], int]) -> None:
        """`store` keeps a block of bytes and gives its number."""
        self.objects: list[dict[str, Any]] = []
        self._store = store
        self._seen: dict[int, tuple[int, object]] = {}
        self._class_of = cache(class_of)
        self._fields_of = cache(stored_fields)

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
        declared: type = type(value)
        tag = tag_of(declared)
        if self._class_of(tag) is not declared:
            raise _unsavable(tag)
        if is_packed(declared):
            return {"is": "packed", "type": tag, "block": self._store(value.to_bytes())}
        if isinstance(value, Attribute) and value.is_unstructured:
            value = replace(value, labels=())  # the texts of the whole file are no part of a model
        fields = {name: getattr(value, own) for name, own in self._fields_of(declared).items()}
        return {"is": "record", "type": tag, "fields": self._values(fields)}

    def _values(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self.value(value) for name, value in values.items()}

    def _array(self, array: np.ndarray) -> dict[str, Any]:
        element = array.dtype.str[1:]
        if element not in ELEMENTS:
            raise _unsavable(f"array of {array.dtype}")
        by_column = array.flags.f_contiguous and not array.flags.c_contiguous
        flat = array.astype(f"<{element}", copy=False).ravel("F" if by_column else "C")
        layout = {"element": element, "shape": array.shape, "by_column": by_column}
        return {"is": "array", **layout, "block": self._store(flat.view(np.uint8))}


class Builder:
    """Builds each node once. What a damaged file makes go wrong is the caller's to report."""

    def __init__(self) -> None:
        self._class_of = cache(class_of)
        self._fields_of = cache(stored_fields)
        self._built: dict[Node, Any] = {}

    def value(self, stored: Any) -> Any:
        if type(stored) in SCALARS:
            return stored
        if isinstance(stored, Node):
            if stored not in self._built:
                self._built[stored] = self._object(stored)
            return self._built[stored]
        if isinstance(stored, tuple | list):
            return tuple(map(self.value, stored))
        if isinstance(stored, dict):
            return dict(self.value(tuple(stored.items())))
        return stored

    def _object(self, node: Node) -> Any:
        if node.kind in _REGISTRIES:
            return _REGISTRIES[node.kind].build(node.fields)
        fields = {name: self.value(value) for name, value in node.fields.items()}
        if node.kind == "table":
            return _checked_table(fields["attributes"], fields["cells"])
        if node.kind == "sparse":
            from scipy.sparse import csr_array

            parts = fields["data"], fields["indices"], fields["indptr"]
            matrix = csr_array(parts, shape=fields["shape"])
            matrix.check_format(full_check=True)
            return matrix
        declared: Any = self._class_of(node.tag)
        if declared is None:
            raise MlrunError(
                f"it holds a '{node.tag}', which no learner here has.",
                "If a plug-in trained this model, install that plug-in.",
            )
        if node.kind == "packed":
            return declared.from_bytes(bytes(fields["bytes"]))
        if not is_record(declared):
            raise ValueError(node.kind)
        own_names = self._fields_of(declared)
        record = declared(**{own_names[name]: value for name, value in fields.items()})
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
        "A model is made of numbers, text, arrays and dataclasses that are marked @stored.",
    )
