"""Signals that end the process."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_STOPS = [stop for stop in signal.Signals if stop.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def interrupt_as_exception() -> Iterator[None]:
    """Let clean-up code see Ctrl-C, `kill` and a closed terminal, which would end it at once."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    stops = _STOPS if in_main_thread else []
    abrupt = [stop for stop in stops if signal.getsignal(stop) is signal.SIG_DFL]
    for stop in abrupt:
        signal.signal(stop, signal.default_int_handler)
    try:
        yield
    finally:
        for stop in abrupt:
            signal.signal(stop, signal.SIG_DFL)
