"""The `mlrun` process: what has to be settled before numpy loads, and how it ends."""

import gc
import os
import signal
import sys

from mlrun.support.threads import BLAS_THREAD_VARIABLES


def run() -> None:
    # Python would notice Ctrl-C only when a kernel or a thread returns.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.environ.update(dict.fromkeys(BLAS_THREAD_VARIABLES, "1"))
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")

    from mlrun.cli.main import main

    try:
        main(prog_name="mlrun")
    except SystemExit as end:
        # Output is flushed as it is written. Leaving at once spares tearing the interpreter down,
        # and waiting for folds that an error has made pointless.
        os._exit(end.code if isinstance(end.code, int) else 0)
