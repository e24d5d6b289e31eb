"""The `mlrun` process: what has to be settled before numpy loads, and how it ends."""

import gc
import io
import os
import signal
import sys
from _thread import start_new_thread

from mlrun.support.memory import wait_until_memory_is_short
from mlrun.support.threads import BLAS_THREAD_VARIABLES

_M_ARENA_MAX = -8


def run() -> None:
    # Python would notice Ctrl-C only when a kernel or a thread returns.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.environ.update(dict.fromkeys(BLAS_THREAD_VARIABLES, "1"))
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    _share_freed_memory_between_threads()
    # A stream that the shell has closed is None.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            # Redirected output is UTF-8 with LF like any file of ours, or labels would be mangled.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace", newline="\n")

    from mlrun.cli.main import main
    from mlrun.cli.terminal import BAD_INPUT, say

    if sys.platform == "linux":
        start_new_thread(_leave_before_memory_runs_out, ())  # Thread.start would wait for it
    try:
        # Click would expand `--missing ?` as it does file names. We expand those ourselves.
        main(prog_name="mlrun", windows_expand_args=False)
    except SystemExit as end:
        # Output is flushed as it is written. Leaving at once spares tearing the interpreter down,
        # and waiting for folds that an error has made pointless.
        os._exit(end.code if isinstance(end.code, int) else 0)
    except Exception as error:
        # Python's own status, 1, would read as a requirement that is not met.
        try:
            say("Error", _unexpected(error))
        finally:
            os._exit(BAD_INPUT)


def _leave_before_memory_runs_out() -> None:
    """Linux would kill the process without a word. Most jobs know their size and are refused at
    the start; this is for those that do not, such as a large ensemble."""
    from mlrun.cli.terminal import BAD_INPUT, OUT_OF_MEMORY, say

    wait_until_memory_is_short()
    say("Error", OUT_OF_MEMORY)
    os._exit(BAD_INPUT)


def _share_freed_memory_between_threads() -> None:
    """glibc keeps what a thread frees for that thread. Arrays are allocated under the GIL, so one
    arena for all costs no time."""
    if sys.platform == "linux":
        from ctypes import CDLL

        if mallopt := getattr(CDLL(None), "mallopt", None):
            mallopt(_M_ARENA_MAX, 1)


def _unexpected(error: Exception) -> str:
    from traceback import extract_tb

    place = extract_tb(error.__traceback__)[-1]
    return (
        f"unexpected {type(error).__name__} at {place.filename}:{place.lineno}: {error}\n"
        "  Unless the machine has run out of memory or disk, this is a fault in mlrun."
    )
