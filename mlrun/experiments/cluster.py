"""Running jobs on a Dask cluster. Each Dask thread drives a worker process, as a local one does."""

import logging
import threading
import warnings
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any

from mlrun.experiments.jobs import Job, JobData, Outcome
from mlrun.experiments.libraries import SCRIPT, installed_versions
from mlrun.experiments.pools import pickled_data, portable
from mlrun.experiments.worker import PickledData, Worker
from mlrun.support.errors import MlrunError
from mlrun.support.extras import require_extra
from mlrun.support.version import VERSION

SECONDS_TO_ANSWER = 10
SECONDS_WITHOUT_HEARTBEAT = 15
SECONDS_WITHOUT_WORKERS = 60.0

_SECONDS_BETWEEN_POLLS = 0.25
_SECONDS_TO_CLOSE = 1
_SAME_VERSION = "Install the same mlrun for the scheduler and every worker."
_own = threading.local()


class ClusterPool:
    def __init__(self, address: str, libraries: Mapping[str, str], timeout: float | None) -> None:
        """`libraries` are the versions that every worker has to have."""
        require_extra("cluster", "distributed", "--cluster")
        self._address = address
        self._sent: dict[str, Any] = {}
        self._versions = {"mlrun": VERSION, **libraries}
        self._versions.pop(SCRIPT, None)
        self._threads, self._next_poll, self._last_heard = 0, 0.0, monotonic()
        self._timeout, self._patience = timeout or SECONDS_WITHOUT_WORKERS, SECONDS_WITHOUT_WORKERS
        # Dask logs tracebacks for what is reported here as an error.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        with self._errors("cannot reach a Dask scheduler here"):
            self._client = _connected_client(address)
        try:
            self._check_versions()
        except BaseException:
            self.close()
            raise
        self._executor = self._client.get_executor(pure=False)

    def slots(self) -> int:
        if monotonic() < self._next_poll:
            return self._threads
        with self._errors("the scheduler is lost"):
            self._threads, silence = self._client.run_on_scheduler(
                live_threads, SECONDS_WITHOUT_HEARTBEAT, callback_timeout=SECONDS_TO_ANSWER
            )
        self._next_poll = monotonic() + _SECONDS_BETWEEN_POLLS
        if self._threads:
            self._last_heard = monotonic() - silence
            # The first worker may take its time to join. Later ones are awaited only until timeout.
            self._patience = min(max(self._timeout, SECONDS_TO_ANSWER), SECONDS_WITHOUT_WORKERS)
        if monotonic() - self._last_heard > self._patience:
            raise MlrunError(
                f"the cluster has had no worker that answers for {self._patience:g} seconds.",
                f"Start one with: dask worker {self._address}",
                self._address,
            )
        return self._threads

    def submit(self, job: Job, key: str, data: JobData, seconds: float | None) -> Future[Outcome]:
        outcome: Future[Outcome] = Future()
        pickled = portable(job)
        if pickled is None:
            outcome.set_result(Outcome([], 0, "workers need it in a module that they can import."))
            return outcome
        with self._errors("the scheduler is lost"), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            if key not in self._sent:
                # The scheduler can make a task's result again; scattered data dies with its worker.
                content = pickled_data(key, data).content
                self._sent[key] = self._client.submit(bytes, content, key=f"data-{key}")
            remote = self._executor.submit(
                run_on_worker, self._versions, pickled, key, self._sent[key], seconds
            )
        remote.add_done_callback(lambda done: self._settle(done, outcome))
        return outcome

    def close(self) -> None:
        with suppress(TimeoutError):
            self._client.close(_SECONDS_TO_CLOSE)

    def _settle(self, remote: Future[Outcome], outcome: Future[Outcome]) -> None:
        from distributed import KilledWorker

        try:
            with self._errors("the cluster could not run a job"):
                try:
                    outcome.set_result(remote.result())
                except CancelledError:
                    raise self._error("the scheduler is lost.") from None
                except KilledWorker:
                    outcome.set_result(Outcome([], 0, "every Dask worker that ran it died."))
        except MlrunError as error:
            outcome.set_exception(error)

    def _check_versions(self) -> None:
        client, limit = self._client, {"callback_timeout": SECONDS_TO_ANSWER}
        with self._errors("the scheduler is lost"), self._loading_errors():
            theirs = client.run_on_scheduler(versions_here, ["mlrun"], **limit)
            _require_versions(self._versions, theirs, "the scheduler")
        # A frozen worker does not answer. Every job checks its worker again, so none slips by.
        with suppress(TimeoutError), self._loading_errors():
            for address, theirs in client.run(versions_here, [*self._versions], **limit).items():
                _require_versions(self._versions, theirs, f"the worker {address}")

    @contextmanager
    def _loading_errors(self) -> Iterator[None]:
        try:
            yield
        except (MlrunError, TimeoutError):
            raise
        except Exception as error:
            message = f"mlrun cannot be loaded on this cluster: {error}"
            raise MlrunError(message, _SAME_VERSION, self._address) from None

    @contextmanager
    def _errors(self, problem: str) -> Iterator[None]:
        try:
            yield
        except MlrunError:
            raise
        except TimeoutError:
            raise self._error(f"{problem}: no answer in {SECONDS_TO_ANSWER} seconds.") from None
        except (Exception, CancelledError) as error:
            detail = str(error).rstrip(".") or type(error).__name__
            raise self._error(f"{problem}: {detail}.") from None

    def _error(self, message: str) -> MlrunError:
        advice = "Check the address, and that `dask scheduler` and its workers are running."
        return MlrunError(message, advice, self._address)


def _connected_client(address: str) -> Any:
    from distributed import Client

    class TimedClient(Client):
        def start(self, **options: Any) -> None:
            # Dask's own timeout does not cover the handshake, which a frozen scheduler never ends.
            super().start(**options, callback_timeout=SECONDS_TO_ANSWER + _SECONDS_TO_CLOSE)

    return TimedClient(address, timeout=SECONDS_TO_ANSWER, set_as_default=False)


def versions_here(names: Iterable[str]) -> dict[str, str]:
    return installed_versions(names) | {"mlrun": VERSION}


async def live_threads(seconds: float, dask_scheduler: Any) -> tuple[int, float]:
    """The workers' threads, and the seconds since the latest heartbeat. A worker that is silent
    for longer than `seconds` is removed, so that the scheduler gives its jobs to others."""
    from distributed.metrics import time

    for address, worker in list(dask_scheduler.workers.items()):
        if time() - worker.last_seen > seconds:
            await dask_scheduler.remove_worker(address, stimulus_id=f"mlrun-silent-{time()}")
    workers = dask_scheduler.workers.values()
    silence = min((time() - worker.last_seen for worker in workers), default=0)
    return sum(worker.nthreads for worker in workers), silence


def run_on_worker(
    versions: Mapping[str, str], job: bytes, key: str, data: bytes, seconds: float | None
) -> Outcome:
    _require_versions(versions, versions_here(versions), "a worker")
    if not hasattr(_own, "worker"):
        _own.worker = Worker()
    return _own.worker.run(job, PickledData(key, data), seconds)


def _require_versions(ours: Mapping[str, str], theirs: Mapping[str, str], machine: str) -> None:
    for name, version in theirs.items():
        if version != ours[name]:
            raise MlrunError(
                f"{machine} has another version of {name}: {version} there, {ours[name]} here.",
                "Results could differ, so install the same version on every machine.",
            )
