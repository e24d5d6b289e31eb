"""Linear learners, networks and word columns."""

from typing import Any

import numpy as np

from mlrun.saving.migration import migrates, migrates_spec
from mlrun.saving.nodes import Node


@migrates("attribute")
def mark_no_attribute_as_a_word(attribute: Node) -> None:
    attribute.fields.setdefault("is_word", False)


@migrates_spec("learner", "logistic")
def keep_wekas_scaling_and_reference_class(spec: dict[str, Any]) -> None:
    spec.setdefault("standardise-words", True)
    spec.setdefault("reference", "last")


@migrates("mlp-layout")
def feed_the_network_its_encoding_alone(layout: Node) -> None:
    nothing = np.zeros(0, np.int64)
    inputs = {"encoding": layout.fields.pop("encoding"), "clips_softly": False, "gappy": nothing}
    pieces = {"piece_columns": nothing, "pieces": np.zeros((3, 0))}
    layout.fields["inputs"] = Node("mlp-inputs", inputs | pieces)


@migrates_spec("learner", "mlp")
def keep_a_constant_rate_without_decay(spec: dict[str, Any]) -> None:
    spec.setdefault("schedule", "constant")
    spec.setdefault("weight-decay", 0.0)
    spec.setdefault("input-penalty", 0.0)
