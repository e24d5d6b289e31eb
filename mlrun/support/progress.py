"""Telling whoever listens how far a long loop has come."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import NamedTuple, TypeVar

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


class Display(NamedTuple):
    """What the user watches. It is one for the whole process, so that any thread can reach it."""

    listener: Listener | None
    note: Callable[[str], None]


def _log(note: str) -> None:
    import logging

    logging.getLogger("mlrun").warning(note)


_displays = [Display(None, _log)]


@contextmanager
def showing_on(display: Display) -> Iterator[None]:
    _displays.append(display)
    try:
        with reporting_to(display.listener):
            yield
    finally:
        _displays.pop()


def announce(note: str) -> None:
    """Say what cannot wait for the report, such as that a download begins."""
    _displays[-1].note(note)


def in_front() -> AbstractContextManager[None]:
    """Show an inner loop after all, because the outer ones are waiting for it."""
    return reporting_to(_listener.get() or _displays[-1].listener)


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
