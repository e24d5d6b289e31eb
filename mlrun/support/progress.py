"""Telling whoever listens how far a long loop has come."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Listener = Callable[[str, int, int], None]
"""Called with what is being counted, how many are done, and the total."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def reporting_to(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def tracked(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    """The items, counted as they arrive. Loops that produce one of several stay silent."""
    listener = _listener.get()
    if listener is None or total == 1:
        yield from items
        return
    remaining, done = iter(items), 0
    listener(label, done, total)
    while True:
        with reporting_to(None):
            try:
                item = next(remaining)
            except StopIteration:
                return
        done += 1
        listener(label, done, total)
        yield item
