"""Running jobs on a Dask cluster. Each Dask thread drives a worker process, as a local one does."""

import logging
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from time import monotonic
from typing import Any

from mlrun.experiments.jobs import Job, Material, Outcome
from mlrun.experiments.pools import parcel_of, portable
from mlrun.experiments.worker import Parcel, Worker
from mlrun.support.errors import MlrunError
from mlrun.support.extras import require_extra
from mlrun.support.version import VERSION

SECONDS_TO_CONNECT = 10
SECONDS_WITHOUT_WORKERS = 60

_SAME_VERSION = "Install the same mlrun for the scheduler and every worker."
_own = threading.local()


class ClusterPool:
    def __init__(self, address: str) -> None:
        require_extra("cluster", "distributed", "--cluster")
        from distributed import Client

        self._address = address
        self._parcels: dict[str, Any] = {}
        self._last_had_workers = monotonic()
        # Dask logs tracebacks for what is reported here as an error.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        with self._errors("cannot reach a Dask scheduler here"):
            self._client = Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
        try:
            self._check_versions()
        except BaseException:
            self._client.close()
            raise
        self._executor = self._client.get_executor(pure=False)

    def slots(self) -> int:
        with self._errors("the scheduler is lost"):
            threads = sum(self._client.nthreads().values())
        if threads:
            self._last_had_workers = monotonic()
        elif monotonic() - self._last_had_workers > SECONDS_WITHOUT_WORKERS:
            raise MlrunError(
                f"the cluster has had no worker for {SECONDS_WITHOUT_WORKERS} seconds.",
                f"Start one with: dask worker {self._address}",
                self._address,
            )
        return threads

    def submit(
        self, job: Job, key: str, material: Material, seconds: float | None
    ) -> Future[Outcome]:
        outcome: Future[Outcome] = Future()
        pickled = portable(job)
        if pickled is None:
            outcome.set_result(Outcome([], 0, "workers need it in a module that they can import."))
            return outcome
        with self._errors("the scheduler is lost"), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            if key not in self._parcels:
                # The scheduler can make a task's result again; scattered data dies with its worker.
                content = parcel_of(key, material).content
                self._parcels[key] = self._client.submit(bytes, content, key=f"data-{key}")
            remote = self._executor.submit(
                run_on_worker, VERSION, pickled, key, self._parcels[key], seconds
            )
        remote.add_done_callback(lambda done: self._settle(done, outcome))
        return outcome

    def close(self) -> None:
        self._client.close()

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
        try:
            versions = {"the scheduler": self._client.run_on_scheduler(installed_version)}
            versions |= self._client.run(installed_version)
        except Exception as error:
            message = f"mlrun cannot be loaded on this cluster: {error}"
            raise MlrunError(message, _SAME_VERSION, self._address) from None
        for machine, version in versions.items():
            _require_version(VERSION, version, machine)

    @contextmanager
    def _errors(self, problem: str) -> Iterator[None]:
        try:
            yield
        except MlrunError:
            raise
        except (Exception, CancelledError) as error:
            detail = str(error).rstrip(".") or type(error).__name__
            raise self._error(f"{problem}: {detail}.") from None

    def _error(self, message: str) -> MlrunError:
        advice = "Check the address, and that `dask scheduler` and its workers are running."
        return MlrunError(message, advice, self._address)


def installed_version() -> str:
    return VERSION


def run_on_worker(
    version: str, job: bytes, key: str, material: bytes, seconds: float | None
) -> Outcome:
    _require_version(version, VERSION, "a worker that joined later")
    if not hasattr(_own, "worker"):
        _own.worker = Worker()
    return _own.worker.run(job, Parcel(key, material), seconds)


def _require_version(ours: str, theirs: str, machine: str) -> None:
    if theirs != ours:
        raise MlrunError(f"{machine} has mlrun {theirs}, and this is {ours}.", _SAME_VERSION)
