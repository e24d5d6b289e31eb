"""The options of every command that does random or parallel work."""

from mlrun.spec.options import option
from mlrun.support.record import Record

MOST_JOBS = 1024


class RunOptions(Record):
    """Neither changes what a result means, and `jobs` does not change it at all."""

    seed: int = option(1, "The seed of every random choice.", at_least=0, at_most=2 * 10**9)
    jobs: int | None = option(
        None, "How many cores to use; by default all.", at_least=1, at_most=MOST_JOBS
    )
