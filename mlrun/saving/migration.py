"""Turns the data of format 1 into that of the current format, before anything is built.

The steps are in `mlrun/saving/format_1/`. They change plain data, and use no model class.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from typing import Any

from mlrun.saving.format_1_tags import TAGS
from mlrun.saving.nodes import Node

NodeStep = Callable[[Node], None]
SpecStep = Callable[[dict[str, Any]], None]

_NODE_STEPS: dict[str, list[NodeStep]] = defaultdict(list)
_SPEC_STEPS: dict[tuple[str, str], list[SpecStep]] = defaultdict(list)


def migrates(*tags: str) -> Callable[[NodeStep], NodeStep]:
    """Declare a step for each object with one of these tags in `format_1_tags`, or for the whole
    file, `trained-model`. It runs after the steps of the objects inside, and may change the tag."""

    def declare(step: NodeStep) -> NodeStep:
        for tag in tags:
            _NODE_STEPS[tag].append(step)
        return step

    return declare


def migrates_spec(kind: str, *names: str) -> Callable[[SpecStep], SpecStep]:
    """Declare a step for the settings of these learners or filters, nested ones included."""

    def declare(step: SpecStep) -> SpecStep:
        for name in names:
            _SPEC_STEPS[kind, name].append(step)
        return step

    return declare


def migrate_model(objects: Iterable[object]) -> None:
    _import_steps()
    for node in (each for each in objects if isinstance(each, Node)):
        if node.kind in ("learner", "filter"):
            migrate_spec(node.fields)
        node.tag = TAGS.get(node.tag, node.tag)  # a plug-in's classes keep their names
        for step in _NODE_STEPS.get(node.tag, ()):
            step(node)


def migrate_spec(spec: Any) -> None:
    """A spec is a mapping whose first key and value are the component's kind and name."""
    _import_steps()
    if isinstance(spec, list | dict):
        for inner in spec.values() if isinstance(spec, dict) else spec:
            migrate_spec(inner)
    if isinstance(spec, dict) and spec:
        kind, name = next(iter(spec.items()))
        for step in _SPEC_STEPS.get((kind, str(name)), ()):
            step(spec)


@cache
def _import_steps() -> None:
    from pkgutil import iter_modules

    package = import_module("mlrun.saving.format_1")
    for module in iter_modules(package.__path__):
        import_module(f"{package.__name__}.{module.name}")
