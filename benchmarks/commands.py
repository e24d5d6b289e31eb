"""The workloads of the commands other than a plain `evaluate`."""

from collections.abc import Iterator

from benchmarks.workloads import Workload


def other_commands() -> Iterator[Workload]:
    yield from ()
