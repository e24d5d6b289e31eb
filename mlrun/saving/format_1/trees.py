"""Random forests, which split a nominal attribute all ways and did not smooth."""

from typing import Any

from mlrun.saving.migration import migrates, migrates_spec
from mlrun.saving.nodes import Node


@migrates("forest-model")
def add_no_smoothing(forest: Node) -> None:
    forest.fields["smoothing"] = 0.0
    forest.fields["temperature"] = 1.0


@migrates_spec("learner", "random-forest")
def keep_multiway_splits_without_smoothing(spec: dict[str, Any]) -> None:
    spec.setdefault("binary", False)
    spec.setdefault("smoothing", 0.0)
    spec.setdefault("temperature", 1.0)
