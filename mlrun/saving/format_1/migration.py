"""What has changed since format 1, by tag and by learner."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from mlrun.saving.format_1.boosting import replace_encoded_columns_with_attributes
from mlrun.saving.format_1.data import add_plan_and_profiles, take_out_spelling_and_span
from mlrun.saving.format_1.tags import TAGS
from mlrun.saving.nodes import Node

ADDED_FIELDS: dict[str, dict[str, Any]] = {
    "attribute": {"is_word": False},
    "forest-model": {"smoothing": 0.0, "temperature": 1.0},
    # Rules gave their decisions as probabilities, which a vote or a stack around them relies on.
    "threshold-model": {"adjusts": True},
    "least-cost-model": {"adjusts": True},
}
"""The values of newer fields with which an old model answers as it did."""

ADDED_OPTIONS: dict[str, dict[str, Any]] = {
    "cost-sensitive": {"adjust-probabilities": True},
    "gradient-boosting": {"splitter": "best", "row-share": 1.0, "attribute-share": 1.0},
    "logistic": {"standardise-words": True, "reference": "last"},
    "mlp": {"schedule": "constant", "weight-decay": 0.0, "input-penalty": 0.0},
    "random-forest": {"binary": False, "smoothing": 0.0, "temperature": 1.0},
    "threshold": {"adjust-probabilities": True},
}
"""The values of newer options with which a learner does as it did."""


def _feed_the_network_its_encoding_alone(layout: Node) -> None:
    nothing = np.zeros(0, np.int64)
    inputs = {"encoding": layout.fields.pop("encoding"), "clips_softly": False, "gappy": nothing}
    pieces = {"piece_columns": nothing, "pieces": np.zeros((3, 0))}
    layout.fields["inputs"] = Node("mlp-inputs", inputs | pieces)


STEPS: dict[str, Callable[[Node], None]] = {
    "attribute": take_out_spelling_and_span,
    "boosted-trees-model": replace_encoded_columns_with_attributes,
    "mlp-layout": _feed_the_network_its_encoding_alone,
    "schema": add_plan_and_profiles,
}
"""For objects that were reshaped. A step runs after those of the objects inside."""


def migrate(objects: Iterable[object]) -> None:
    for node in (each for each in objects if isinstance(each, Node)):
        if node.kind in ("learner", "filter"):
            _migrate_spec(node.fields)
        node.tag = TAGS.get(node.tag, node.tag)  # a plug-in's classes keep their names
        node.fields |= ADDED_FIELDS.get(node.tag, {})
        if node.tag in STEPS:
            STEPS[node.tag](node)


def _migrate_spec(spec: Any) -> None:
    """With the specs inside it. A learner's begins with the key `learner`."""
    if isinstance(spec, list | dict):
        for inner in spec.values() if isinstance(spec, dict) else spec:
            _migrate_spec(inner)
    if isinstance(spec, dict) and next(iter(spec), None) == "learner":
        for option, value in ADDED_OPTIONS.get(str(spec["learner"]), {}).items():
            spec.setdefault(option, value)
