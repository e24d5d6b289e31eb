"""The options of `cluster`, `outliers` and `project` that belong to no learner."""

from dataclasses import dataclass
from typing import Literal

from mlrun.spec.options import option

MOST_ROWS_MEASURED_IN_FULL = 20_000
SAMPLED_ROWS = 2_000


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
