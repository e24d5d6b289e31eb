"""Filters and mining, on a small input and on a large one."""

from collections.abc import Iterator

from benchmarks.workloads import Workload


def workloads() -> Iterator[Workload]:
    yield from ()
