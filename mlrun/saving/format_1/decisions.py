"""In format 1, `threshold` and `cost-sensitive` expressed their decisions as probabilities."""

from typing import Any

from mlrun.saving.migration import migrates, migrates_spec
from mlrun.saving.nodes import Node


@migrates("threshold-model", "least-cost-model")
def keep_adjusting_probabilities(model: Node) -> None:
    """A vote or a stack around such a model needs them in order to decide as it did."""
    model.fields["adjusts"] = True


@migrates_spec("learner", "threshold", "cost-sensitive")
def name_the_adjustment(spec: dict[str, Any]) -> None:
    spec.setdefault("adjust-probabilities", True)
