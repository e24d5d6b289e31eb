"""Running independent jobs on threads, within one budget for the whole call."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import lru_cache
from itertools import chain, islice
from time import perf_counter
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

BLAS_THREAD_VARIABLES = (
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "OMP_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",  # macOS's Accelerate
)

_SECONDS_TO_START_THREADS = 0.004
_SECONDS_LOST_TO_THE_GIL = 0.0012

_budget: ContextVar[int | None] = ContextVar("budget", default=None)
_whole_budget: ContextVar[int | None] = ContextVar("whole_budget", default=None)
_running: ContextVar[Callable[[], int]] = ContextVar("running", default=lambda: 1)


def running_jobs() -> int:
    """How many jobs like the current one are under way, itself included."""
    return max(1, _running.get()())


def available_jobs() -> int:
    """How many threads the current code may use; 1 inside a job that already has its own."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _budget.get() or cores or 1


@contextmanager
def using_jobs(jobs: int | None) -> Iterator[None]:
    """Allow so many threads (None: all cores), and hold BLAS to one in each."""
    with ExitStack() as stack:
        stack.callback(_budget.reset, _budget.set(jobs or _budget.get()))
        if any(os.environ.get(variable) != "1" for variable in BLAS_THREAD_VARIABLES):
            stack.enter_context(_native_pools(len(sys.modules)).limit(limits=1))
        yield


@lru_cache(maxsize=1)
def _native_pools(module_count: int) -> Any:
    """Finding the loaded libraries takes milliseconds, so it is repeated only after an import."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def using_whole_budget() -> Iterator[None]:
    """For work that the other jobs are waiting for, so that their threads are free."""
    token = _budget.set(_whole_budget.get() or _budget.get())
    try:
        yield
    finally:
        _budget.reset(token)


def thread_map(
    work: Callable[[Item], Result], items: Iterable[Item], may_be_quick: bool = False
) -> Iterator[Result]:
    """Results in the order of the items, which are drawn only a few ahead of the work.
    Work that `may_be_quick` stays on this thread until it proves slow enough to gain from more."""
    items = iter(items)
    if may_be_quick:
        allowance = _SECONDS_TO_START_THREADS
        for item in items:
            started = perf_counter()
            result = work(item)
            allowance += _SECONDS_LOST_TO_THE_GIL - (perf_counter() - started)
            yield result
            if allowance < 0:
                break
    jobs = available_jobs()
    first = list(islice(items, 2))
    if jobs == 1 or len(first) < 2:
        yield from map(work, chain(first, items))
        return

    from concurrent.futures import Future, ThreadPoolExecutor

    def enter_pool() -> None:
        _budget.set(1)
        _whole_budget.set(jobs)
        _running.set(lambda: min(jobs, len(unfinished)))

    def work_and_finish(item: Item) -> Result:
        try:
            return work(item)
        finally:
            unfinished.pop()

    unfinished: list[None] = []
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(jobs, initializer=enter_pool)
    try:
        for item in chain(first, items):
            unfinished.append(None)
            pending.append(pool.submit(work_and_finish, item))
            if len(pending) > jobs + jobs // 4:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
