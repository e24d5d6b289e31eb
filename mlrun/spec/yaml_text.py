"""YAML with the line of every key, within limits on its size."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from mlrun.spec.limits import size_so_far
from mlrun.spec.placed import Placed
from mlrun.support.errors import MlrunError
from mlrun.support.files import PIPE_ADVICE, decode, file_errors

MOST_BYTES = 1_000_000
_VALUES_FOR_A_FILE = 50

_NUMBER = re.compile(r"[-+]?(0|[1-9]\d{0,17}|(?=\.\d))(\.\d*)?([eE][-+]?\d{1,2})?")
_CONSTANTS = {"true": True, "false": False, "null": None, "~": None, "": None}


def read_yaml(path: Path) -> Any:
    with file_errors(path, "read"), path.open("rb") as stream:
        raw = stream.read(MOST_BYTES + 1)
    if not raw and path.is_fifo():
        raise MlrunError("it is empty.", PIPE_ADVICE, str(path))
    if len(raw) > MOST_BYTES:
        raise MlrunError(f"a spec has at most {MOST_BYTES:,} bytes.", where=str(path))
    return parse_yaml(decode(raw, str(path)), str(path))


def parse_yaml(text: str, file: str = "") -> Any:
    """Plain data. `yes`, `no`, `007` and dates stay text, since they are often class labels."""
    builder = _Builder(file)
    try:
        return builder.document(text)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        raise MlrunError(
            f"this is not valid YAML: {problem}.",
            "Write 'key: value' with a space after the colon, and indent with spaces.",
            builder.place(mark) if mark else file,
        ) from None


def yaml_text(data: Mapping[str, Any]) -> str:
    return yaml.safe_dump(dict(data), sort_keys=False, allow_unicode=True)


def yaml_line(data: Mapping[str, Any]) -> str:
    return yaml.safe_dump(
        dict(data), sort_keys=False, allow_unicode=True, default_flow_style=True, width=2**30
    )


class _Builder:
    """Builds the data itself, so that no tag runs code and aliases count each time they expand."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.size = size_so_far()
        self.size.values += _VALUES_FOR_A_FILE * bool(file)

    def place(self, mark: Any) -> str:
        return f"{self.file}:{mark.line + 1}" if self.file else ""

    def document(self, text: str) -> Any:
        depth = 0
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            self.size.check(depth, self.place(event.start_mark))
        root = yaml.compose(text, yaml.BaseLoader)
        return None if root is None else self.value(root, 0)

    def value(self, node: yaml.Node, depth: int) -> Any:
        self.size.values += 1
        self.size.check(depth, self.place(node.start_mark))
        if isinstance(node, yaml.MappingNode):
            return self.mapping(node, depth)
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, depth + 1) for item in node.value]
        if getattr(node, "style", None):
            return node.value
        if number := _NUMBER.fullmatch(node.value):
            return float(node.value) if number[2] or number[3] else int(node.value)
        if node.value in ("TRUE", "FALSE"):  # as spreadsheets and Weka spell labels
            return node.value
        return _CONSTANTS.get(node.value.lower(), node.value)

    def mapping(self, node: yaml.MappingNode, depth: int) -> Placed:
        mapping, merged = Placed(), Placed()
        for key, value in node.value:
            where = self.place(key.start_mark)
            if not isinstance(key, yaml.ScalarNode):
                raise MlrunError("a key has to be a plain name.", where=where)
            if key.value in mapping:
                raise MlrunError(f"'{key.value}' is given twice.", "Keep one of them.", where)
            item = self.value(value, depth + 1)
            if key.value == "<<" and isinstance(item, Placed):
                merged = item
            else:
                mapping[key.value], mapping.places[key.value] = item, where
        return merged.overridden(mapping)
