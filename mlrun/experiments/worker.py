"""A process that runs jobs, so that a learner can hold the GIL, crash or be stopped.

It is a fresh interpreter on pipes, on every system. multiprocessing would fork a threaded process
or import the user's script again. loky's workers outlive a parent that is killed, and a process
that a learner has forked hides their death. The pools of both cannot stop one job.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, Any, NamedTuple

from mlrun.experiments.jobs import FoldRunner, Outcome
from mlrun.support.errors import MlrunError
from mlrun.support.threads import BLAS_THREAD_VARIABLES

TIMED_OUT = "timed out"

_START = "import gc; gc.set_threshold(100_000); from mlrun.experiments.worker import serve; serve()"
_PR_SET_PDEATHSIG = 1
_SIGKILL = 9  # Windows has no name for it
_SECONDS_BETWEEN_LOOKS = 3
_IDLE_SECONDS = 10
"""After these, the process ends rather than keep old data and code on a cluster."""


class PickledData(NamedTuple):
    """A pickled `JobData`, which a process that already holds it is not sent again."""

    key: str
    content: bytes


class Worker:
    """The parent's end. One thread uses it; the process starts when it is first needed."""

    def __init__(self) -> None:
        self._process: Any = None
        self._holding = ""
        self._closed = False
        self._lock = threading.Lock()

    def run(self, job: bytes, data: PickledData, seconds: float | None) -> Outcome:
        if self._process and self._process.poll() is not None:
            self.reap()
        # The first death may have had nothing to do with this job.
        outcome = self._attempt(job, data, seconds)
        if isinstance(outcome, int):
            outcome = self._attempt(job, data, seconds)
        return Outcome([], 0, _death(outcome)) if isinstance(outcome, int) else outcome

    def close(self) -> None:
        """Any thread may call this; a job under way ends at once."""
        with self._lock:
            self._closed = True
            if self._process:
                _kill(self._process)

    def reap(self) -> int:
        process, self._process, self._holding = self._process, None, ""
        if process is None:
            return 0
        with suppress(OSError), process:
            _kill(process)
        return process.returncode

    def _attempt(self, job: bytes, data: PickledData, seconds: float | None) -> Outcome | int:
        """The outcome, or the exit status of a process that died."""
        with self._lock:
            if self._closed:
                return 0
            process = self._process = self._process or _started()
        expired, answered = threading.Event(), threading.Event()

        def expire() -> None:
            expired.set()
            _kill(process)

        timer = threading.Timer(seconds or 0, expire)
        threading.Thread(target=_kill_if_frozen, args=(process, answered), daemon=True).start()
        try:
            _send(process.stdin, (job, None if data.key == self._holding else data.content))
            self._holding = data.key
            refusal = pickle.load(process.stdout)  # starting up is not the learner's time
            if refusal:
                self._holding = ""
                return Outcome([], 0, refusal)
            if seconds is not None:
                timer.start()
            return pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
            status = self.reap()
            return Outcome([], seconds or 0, TIMED_OUT) if expired.is_set() else status
        finally:
            timer.cancel()
            answered.set()


def _started() -> Any:
    folders = os.pathsep.join(os.path.abspath(folder) for folder in sys.path)  # noqa: PTH100
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **dict.fromkeys(BLAS_THREAD_VARIABLES, "1"), "PYTHONPATH": folders},
            # Ctrl-C is the parent's to handle. POSIX takes the first of these, Windows the second.
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    except OSError as error:
        raise MlrunError(f"cannot start a worker: {error.strerror}.", "Use fewer --jobs.") from None


def _kill(process: Any) -> None:
    """With the processes that a learner has started, which may hold the pipes open."""
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, _SIGKILL)
        return
    import psutil

    # Windows cannot end a group, so we look for the descendants while their ancestor lives.
    descendants = []
    with suppress(psutil.Error, OSError):
        descendants = psutil.Process(process.pid).children(recursive=True)
    for each in (process, *descendants):  # parents first, or they would start others
        with suppress(psutil.Error, OSError):
            each.kill()


def _kill_if_frozen(process: Any, answered: threading.Event) -> None:
    """A process that is stopped and uses no CPU time between two looks counts as dead."""
    earlier = None
    while not answered.wait(_SECONDS_BETWEEN_LOOKS):
        import psutil

        with suppress(psutil.Error):
            watched = psutil.Process(process.pid)
            now = watched.status(), watched.cpu_times()
            if now == earlier and now[0] == psutil.STATUS_STOPPED:
                _kill(process)
            earlier = now


def _death(status: int) -> str:
    if status >= 0:
        return f"its process ended with status {status}."
    hint = ", perhaps for lack of memory" if -status == _SIGKILL else ""
    return f"its process was ended by signal {-status} ({signal.strsignal(-status)}){hint}."


def _send(stream: IO[bytes], message: object) -> None:
    pickle.dump(message, stream, pickle.HIGHEST_PROTOCOL)
    stream.flush()


def serve() -> None:
    """The child's end."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a learner reads or prints must not touch the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if hasattr(os, "register_at_fork"):
        # A forked child that kept this pipe would hide this process's death from the parent.
        os.register_at_fork(after_in_child=lambda: os.dup2(2, replies.fileno()))
    if sys.platform == "linux":
        import ctypes

        # This ends the process with its parent even while compiled code holds the GIL.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, _SIGKILL)
    inbox: queue.SimpleQueue[tuple[bytes, bytes | None]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    with suppress(OSError, queue.Empty):
        while True:
            pickled_job, data = inbox.get(timeout=_IDLE_SECONDS)
            try:
                if data is not None:
                    runner = FoldRunner(pickle.loads(data))
                job = pickle.loads(pickled_job)
            except Exception as error:
                _send(replies, f"a worker cannot load it: {error}")
                continue
            del data
            _send(replies, "")
            _send(replies, runner.run(job))
    os._exit(0)


def _listen(requests: IO[bytes], inbox: Any) -> None:
    """The pipe closes when the parent ends, however it ends."""
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        os._exit(0)
