"""The options of every command that does random or parallel work."""

from dataclasses import dataclass

from mlrun.spec.options import option

MOST_JOBS = 1024


@dataclass(frozen=True, kw_only=True, repr=False)
class RunOptions:
    """Neither changes what a result means, and `jobs` does not change it at all."""

    seed: int = option(1, "The seed of every random choice.", at_least=0, at_most=2 * 10**9)
    jobs: int | None = option(
        None, "How many cores to use; by default all.", at_least=1, at_most=MOST_JOBS
    )
