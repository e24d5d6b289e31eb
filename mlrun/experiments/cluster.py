"""Running jobs on a Dask cluster. Each Dask thread drives a worker process, as a local one does."""

import logging
import threading
import warnings
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any

from mlrun.experiments.jobs import Job, Material, Outcome
from mlrun.experiments.libraries import SCRIPT, installed_versions
from mlrun.experiments.pools import parcel_of, portable
from mlrun.experiments.worker import Parcel, Worker
from mlrun.support.errors import MlrunError
from mlrun.support.extras import require_extra
from mlrun.support.version import VERSION

SECONDS_TO_ANSWER = 10
SECONDS_WITHOUT_HEARTBEAT = 15
SECONDS_WITHOUT_WORKERS = 60

_SECONDS_BETWEEN_POLLS = 0.25
_SECONDS_TO_CLOSE = 1
_SAME_VERSION = "Install the same mlrun for the scheduler and every worker."
_own = threading.local()


class ClusterPool:
    def __init__(self, address: str, libraries: Mapping[str, str]) -> None:
        """`libraries` are the versions that every worker has to have."""
        require_extra("cluster", "distributed", "--cluster")
        self._address = address
        self._parcels: dict[str, Any] = {}
        self._libraries = {name: libraries[name] for name in libraries if name != SCRIPT}
        self._threads, self._next_poll, self._last_had_workers = 0, 0.0, monotonic()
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
            self._last_had_workers = monotonic() - silence
        elif monotonic() - self._last_had_workers > SECONDS_WITHOUT_WORKERS:
            raise MlrunError(
                f"the cluster has had no worker for {SECONDS_WITHOUT_WORKERS} seconds.",
                f"Start one with: dask worker {self._address}",
                self._address,
            )
        return self._threads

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
                run_on_worker, VERSION, self._libraries, pickled, key, self._parcels[key], seconds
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
            version = client.run_on_scheduler(installed_version, **limit)
            _require_versions({"mlrun": VERSION}, {"mlrun": version}, "the scheduler")
        # A frozen worker does not answer. Every job checks its worker again, so none slips by.
        with suppress(TimeoutError), self._loading_errors():
            for address, version in client.run(installed_version, **limit).items():
                _require_versions({"mlrun": VERSION}, {"mlrun": version}, f"the worker {address}")
            for address, versions in client.run(
                installed_versions, [*self._libraries], **limit
            ).items():
                _require_versions(self._libraries, versions, f"the worker {address}")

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


def installed_version() -> str:
    return VERSION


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
    version: str,
    libraries: Mapping[str, str],
    job: bytes,
    key: str,
    material: bytes,
    seconds: float | None,
) -> Outcome:
    installed = {"mlrun": VERSION, **installed_versions(libraries)}
    _require_versions({"mlrun": version, **libraries}, installed, "a worker")
    if not hasattr(_own, "worker"):
        _own.worker = Worker()
    return _own.worker.run(job, Parcel(key, material), seconds)


def _require_versions(ours: Mapping[str, str], theirs: Mapping[str, str], machine: str) -> None:
    for name, version in ours.items():
        if theirs[name] != version:
            raise MlrunError(
                f"{machine} has another version of {name}: {theirs[name]} there, {version} here.",
                "Results could differ, so install the same version on every machine.",
            )
