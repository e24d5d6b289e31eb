"""A model file's content as plain data: what migrations change, and objects are built from."""

from collections.abc import Callable
from typing import Any

import numpy as np

ELEMENTS = {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8"}
SCALARS = {str, int, float, bool, type(None)}


class Node:
    """One stored object. Its fields hold scalars, tuples, dicts, arrays and other nodes.

    `kind` is the file's `is`. Records and packed objects have a `tag`. A packed object has the
    field `bytes`, and the fields of a learner or filter are its spec.
    """

    def __init__(self, tag: str, fields: dict[str, Any], kind: str = "record") -> None:
        self.tag, self.fields, self.kind = tag, fields, kind


class Decoder:
    """Anything that a damaged file makes go wrong here is the caller's to report."""

    def __init__(self, objects: list[dict[str, Any]], block: Callable[[int], np.ndarray]) -> None:
        self._block = block
        self.objects: list[Node | np.ndarray] = []
        """Each comes after those that it refers to."""
        for stored in objects:
            self.objects.append(self._object(stored))

    def value(self, stored: Any) -> Any:
        if type(stored) in SCALARS:
            return stored
        if isinstance(stored, list):
            return tuple(map(self.value, stored))
        if "float" in stored:
            return float(stored["float"])
        if "pairs" in stored:
            return dict(self.value(stored["pairs"]))
        return self.objects[stored["object"]]

    def values(self, stored: dict[str, Any]) -> dict[str, Any]:
        return {name: self.value(value) for name, value in stored.items()}

    def _object(self, stored: dict[str, Any]) -> Node | np.ndarray:
        match kind := stored["is"]:
            case "array" if stored["element"] in ELEMENTS:
                flat = self._block(stored["block"]).view(f"<{stored['element']}")
                return flat.reshape(stored["shape"], order="F" if stored["by_column"] else "C")
            case "learner" | "filter":
                return Node("", dict(stored["spec"]), kind)
            case "table" | "sparse":
                return Node("", self.values(stored), kind)
            case "packed":
                return Node(stored["type"], {"bytes": self._block(stored["block"])}, kind)
            case "record":
                return Node(stored["type"], self.values(stored["fields"]))
        raise ValueError(f"an object of the unknown kind '{kind}'")
