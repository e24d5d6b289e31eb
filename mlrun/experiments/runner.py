"""Running the folds that a store lacks, in jobs that are short enough to lose."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, suppress
from dataclasses import dataclass
from time import monotonic, sleep

from mlrun.experiments.jobs import Job, JobData, Outcome
from mlrun.experiments.layout import Cell, Layout, digest
from mlrun.experiments.libraries import components_of
from mlrun.experiments.options import Execution
from mlrun.experiments.pools import LocalPool, Pool
from mlrun.experiments.store import Store
from mlrun.experiments.worker import TIMED_OUT
from mlrun.filters.filter import fit_filters
from mlrun.support.errors import MlrunError
from mlrun.support.interrupts import interrupt_as_exception
from mlrun.support.progress import tracked
from mlrun.support.text import counted
from mlrun.support.threads import available_jobs
from mlrun.validation.learner import Learner

_JOB_SECONDS = 0.2
_COMMIT_SECONDS = 0.25
_MOST_FOLDS_IN_A_JOB = 1000


@dataclass(eq=False)
class _Backlog:
    """What is left of one cell."""

    cell: Cell
    learner: Learner
    data: JobData
    folds: deque[tuple[int, int]]
    batch: int = 1
    """How many folds the next job gets; the pace of the last one decides."""
    seconds: float = 0
    failed: bool = False


def run_missing(
    layout: Layout,
    job_data: Sequence[JobData],
    learners: Sequence[Learner],
    store: Store,
    execution: Execution,
) -> int:
    """Fill the store, and say how many folds were run for it."""
    backlogs: dict[str, _Backlog] = {}
    for source, data in zip(layout.sources, job_data, strict=True):
        for cell, learner in zip(layout.cells_of(source), learners, strict=True):
            if missing := store.missing(cell):
                backlog = _Backlog(cell, learner, data, deque(missing))
                backlogs.setdefault(cell.series[0], backlog)
    if not backlogs:
        return 0
    store.enter([backlog.cell for backlog in backlogs.values()])
    total = sum(len(backlog.folds) for backlog in backlogs.values())
    libraries: dict[str, str] = {}
    for backlog in backlogs.values():
        libraries |= backlog.cell.entrant.libraries
        if not execution.cluster:
            _fill_caches(backlog.learner, backlog.data)
    with interrupt_as_exception(), closing(_pool(execution, total, libraries)) as pool:
        threads = 1 if execution.cluster else max(1, available_jobs() // total)
        runner = _Runner(list(backlogs.values()), pool, store, execution.timeout, threads)
        try:
            ran = sum(tracked(runner.settled_folds(), total, "folds"))
        except BaseException:
            store.commit_if_free()
            raise
        store.commit()
    return ran


def _fill_caches(learner: Learner, data: JobData) -> None:
    """Embed each item here, or every worker would embed them all. The folds report any fault."""
    for component in components_of(learner):
        steps = getattr(component, "filters", ())
        if end := max((at + 1 for at, step in enumerate(steps) if step.fills_cache), default=0):
            with suppress(MlrunError):
                chain, _ = fit_filters(steps[:end], data.task, data.seed)
                if data.test:
                    chain.apply(data.test.features)


def _pool(execution: Execution, folds: int, libraries: dict[str, str]) -> Pool:
    if execution.cluster is None:
        return LocalPool(min(available_jobs(), folds))
    from mlrun.experiments.cluster import ClusterPool

    return ClusterPool(execution.cluster, libraries, execution.timeout)


class _Runner:
    def __init__(
        self,
        backlogs: Sequence[_Backlog],
        pool: Pool,
        store: Store,
        timeout: float | None,
        threads: int,
    ) -> None:
        self._waiting = deque(backlogs)
        self._running: dict[Future[Outcome], tuple[_Backlog, Job]] = {}
        self._pool, self._store, self._timeout, self._threads = pool, store, timeout, threads

    def settled_folds(self) -> Iterator[bool]:
        """For each fold as its fate is known, whether it ran."""
        committed = monotonic()
        self._fill_slots()
        while self._waiting or self._running:
            if not self._running:
                sleep(_COMMIT_SECONDS)  # a cluster without workers
            done, _ = wait(self._running, _COMMIT_SECONDS, FIRST_COMPLETED)
            for future in done:
                yield from self._settle(*self._running.pop(future), future.result())
            self._fill_slots()
            if monotonic() - committed >= _COMMIT_SECONDS:
                self._store.commit()
                committed = monotonic()

    def _fill_slots(self) -> None:
        slots = self._pool.slots()
        while self._waiting and len(self._running) < slots:
            backlog = self._waiting[0]
            count = min(backlog.batch, len(backlog.folds))
            if count:
                self._submit(backlog, [backlog.folds.popleft() for _ in range(count)])
            if not backlog.folds:
                self._waiting.popleft()

    def _submit(self, backlog: _Backlog, folds: list[tuple[int, int]]) -> None:
        cell, source = backlog.cell, backlog.cell.source
        compression = int(self._store.is_kept)
        job = Job(backlog.learner, folds, cell.in_one_pass, self._threads, compression)
        seconds = self._timeout and self._timeout - backlog.seconds
        key = digest([source.key, source.validation, source.seed])
        self._running[self._pool.submit(job, key, backlog.data, seconds)] = backlog, job

    def _settle(self, backlog: _Backlog, job: Job, outcome: Outcome) -> list[bool]:
        self._store.add(backlog.cell, job.folds, outcome.records)
        backlog.seconds += outcome.seconds
        pace = max(outcome.seconds / len(job.folds), _JOB_SECONDS / _MOST_FOLDS_IN_A_JOB)
        backlog.batch = max(1, int(_JOB_SECONDS / pace))
        failure = outcome.failure
        late = self._timeout and backlog.folds and backlog.seconds >= self._timeout
        if failure == TIMED_OUT or (late and not failure):
            failure = f"it passed the timeout of {counted(self._timeout or 0, 'second')}."
        given_up = len(job.folds) - len(outcome.records)
        if failure and not backlog.failed:
            self._store.fail(backlog.cell, failure)
            given_up += len(backlog.folds)
            backlog.failed = True
            backlog.folds.clear()
        return [True] * len(outcome.records) + [False] * given_up
