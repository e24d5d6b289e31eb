"""Where jobs run: the interface, and this machine's cores."""

import pickle
import queue
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from mlrun.experiments.jobs import Bench, Job, Material, Outcome
from mlrun.experiments.worker import Parcel, Worker
from mlrun.support.memory import require_memory


class Pool(Protocol):
    def slots(self) -> int:
        """How many jobs can run at once just now."""

    def submit(
        self, job: Job, key: str, material: Material, seconds: float | None
    ) -> Future[Outcome]:
        """Start a job, and stop it if it takes longer than `seconds`. `key` names the material."""

    def close(self) -> None:
        """Abandon whatever still runs."""


def parcel_of(key: str, material: Material) -> Parcel:
    return Parcel(key, pickle.dumps(material, pickle.HIGHEST_PROTOCOL))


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
        self._parcel = Parcel("", b"")

    def slots(self) -> int:
        return len(self._workers)

    def submit(
        self, job: Job, key: str, material: Material, seconds: float | None
    ) -> Future[Outcome]:
        pickled = portable(job)
        if pickled is None:
            return self._threads.submit(Bench(material).run, job)
        if self._parcel.key != key:
            self._parcel = parcel_of(key, material)
            size = len(self._parcel.content) * 2 * (len(self._workers) + 1)
            require_memory(size, "a copy of the data for each job", "Use fewer --jobs.")
        return self._threads.submit(self._run, pickled, self._parcel, seconds)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
        self._threads.shutdown(wait=False, cancel_futures=True)
        for _ in self._workers:
            self._idle.get().reap()

    def _run(self, job: bytes, parcel: Parcel, seconds: float | None) -> Outcome:
        try:
            worker = self._idle.get_nowait()
        except queue.Empty:
            return Outcome([], 0, "the experiment was stopped.")
        try:
            return worker.run(job, parcel, seconds)
        finally:
            self._idle.put(worker)
