"""The options of `cluster`, `outliers` and `project` that belong to no learner."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from mlrun.spec.options import option
from mlrun.support.errors import MlrunError

MOST_ROWS_MEASURED_IN_FULL = 20_000
SAMPLED_ROWS = 2_000
MOST_CLUSTERS = 2_000
MOST_IN_SWEEP = 100


@dataclass(frozen=True, kw_only=True)
class SampleOptions:
    sample: int | Literal["all"] | None = option(
        None,
        "How many rows to compare with all others, for the measures that need every distance: a "
        f"number or 'all'. By default all of up to {MOST_ROWS_MEASURED_IN_FULL:,} rows, and "
        f"{SAMPLED_ROWS:,} of more.",
        at_least=1,
    )


@dataclass(frozen=True, kw_only=True)
class ClusterOptions(SampleOptions):
    sweep: tuple[str, ...] = option(
        (), "Try these numbers of clusters, as in 2-10 or 2,4,8, and keep the best silhouette."
    )


@dataclass(frozen=True, kw_only=True)
class OutlierOptions:
    top: int = option(10, "How many of the most unusual rows to list.", at_least=0)
    positive: str | None = option(
        None, "The label of --class that marks the true outliers. By default the rarest."
    )


@dataclass(frozen=True, kw_only=True)
class ProjectOptions(SampleOptions):
    components: int | None = option(None, "How many components to keep; by default 2.", at_least=1)
    variance: float | None = option(
        None, "Instead, keep as many as hold this share of the variance.", above=0, at_most=1
    )
    standardise: bool = option(True, "First give each numeric column the same variance.")
    neighbours: int = option(
        5, "The size of the neighbourhoods that the measures compare.", at_least=1, at_most=1000
    )

    def __post_init__(self) -> None:
        if self.components is not None and self.variance is not None:
            raise MlrunError("--components and --variance both say how many to keep.", "Give one.")


def swept_counts(items: Sequence[str]) -> list[int]:
    """The numbers that items such as `2-10` and `15` stand for, rising."""
    counts: set[int] = set()
    for item in items:
        ends = re.fullmatch(r"(\d{1,9})(?: *(?:-|\.\.|:) *(\d{1,9}))?", item)
        first, last = (int(ends[1]), int(ends[2] or ends[1])) if ends else (0, 0)
        if not 1 <= first <= last <= MOST_CLUSTERS:
            raise MlrunError(
                f"--sweep takes numbers of clusters from 1 to {MOST_CLUSTERS:,}, not '{item}'.",
                "Write it like 2-10 or 2,4,8.",
            )
        counts.update(range(first, last + 1))
    if len(counts) > MOST_IN_SWEEP:
        raise MlrunError(
            f"--sweep tries at most {MOST_IN_SWEEP} numbers, and these are {len(counts):,}.",
            "List fewer, as in 10,20,50,100.",
        )
    return sorted(counts)
