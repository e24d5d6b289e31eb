"""Linear learners, networks and word columns."""

from typing import Any

from mlrun.saving.migration import migrates, migrates_spec
from mlrun.saving.nodes import Node


@migrates("attribute")
def mark_no_attribute_as_a_word(attribute: Node) -> None:
    attribute.fields.setdefault("is_word", False)


@migrates_spec("learner", "logistic")
def keep_standardising_words(spec: dict[str, Any]) -> None:
    spec.setdefault("standardise-words", True)
