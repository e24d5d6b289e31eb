"""Where jobs run: the interface, and this machine's cores."""

import pickle
import queue
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from mlrun.experiments.jobs import FoldRunner, Job, JobData, Outcome
from mlrun.experiments.worker import PickledData, Worker
from mlrun.support.memory import require_memory


class Pool(Protocol):
    def slots(self) -> int:
        """How many jobs can run at once just now."""

    def submit(self, job: Job, key: str, data: JobData, seconds: float | None) -> Future[Outcome]:
        """Start a job, and stop it if it takes longer than `seconds`. `key` names the data."""

    def close(self) -> None:
        """Abandon whatever still runs."""


def pickled_data(key: str, data: JobData) -> PickledData:
    return PickledData(key, pickle.dumps(data, pickle.HIGHEST_PROTOCOL))


def portable(job: Job) -> bytes | None:
    """The job for another process; None if its learner exists only in this one."""
    try:
        pickled = pickle.dumps(job, pickle.HIGHEST_PROTOCOL)
    except (pickle.PicklingError, AttributeError, TypeError):
        return None
    return None if b"__main__" in pickled else pickled


class LocalPool:
    """A thread waits on each worker process."""

    def __init__(self, size: int) -> None:
        self._workers = [Worker() for _ in range(size)]
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(size)
        self._pickled = PickledData("", b"")

    def slots(self) -> int:
        return len(self._workers)

    def submit(self, job: Job, key: str, data: JobData, seconds: float | None) -> Future[Outcome]:
        pickled = portable(job)
        if pickled is None:
            return self._threads.submit(FoldRunner(data).run, job)
        if self._pickled.key != key:
            self._pickled = pickled_data(key, data)
            size = len(self._pickled.content) * 2 * (len(self._workers) + 1)
            require_memory(size, "a copy of the data for each job", "Use fewer --jobs.")
        return self._threads.submit(self._run, pickled, self._pickled, seconds)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
        self._threads.shutdown(wait=False, cancel_futures=True)
        for _ in self._workers:
            self._idle.get().reap()

    def _run(self, job: bytes, data: PickledData, seconds: float | None) -> Outcome:
        try:
            worker = self._idle.get_nowait()
        except queue.Empty:
            return Outcome([], 0, "the experiment was stopped.")
        try:
            return worker.run(job, data, seconds)
        finally:
            self._idle.put(worker)
