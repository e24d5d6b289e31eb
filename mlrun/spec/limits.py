"""The size of a spec, counted over all its strings and the files that it names."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from mlrun.support.errors import MlrunError

MOST_VALUES = 100_000
MOST_DEPTH = 40


class Size:
    def __init__(self) -> None:
        self.depth = self.values = 0

    def check(self, depth: int, where: str = "") -> None:
        if depth > MOST_DEPTH or self.values > MOST_VALUES:
            raise MlrunError(
                f"a spec has at most {MOST_DEPTH} levels and {MOST_VALUES:,} values.",
                "Aliases and files count as often as they are used. Does a spec file name itself?",
                where,
            )


_size: ContextVar[Size] = ContextVar("size")


def size_so_far() -> Size:
    """Of the spec that is being built, if any."""
    return _size.get(None) or Size()


@contextmanager
def one_level_deeper() -> Iterator[None]:
    size = size_so_far()
    token = _size.set(size)
    size.depth += 1
    try:
        size.check(size.depth)
        yield
    finally:
        size.depth -= 1
        _size.reset(token)
