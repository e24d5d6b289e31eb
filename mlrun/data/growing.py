"""Room for the cells of a table whose length is known only once it has been read."""

import numpy as np

from mlrun.support.memory import memory_limit

_SPARE_ROOM = 1.05
_GROWTH = 1.5


class GrowingColumns:
    def __init__(self, width: int) -> None:
        self._width = width
        self._rows = self._room = 0
        self._buffer = np.empty(0)

    def __len__(self) -> int:
        return self._rows

    @property
    def cells(self) -> np.ndarray:
        """A view, which `extend` and `finished` make stale."""
        return self._buffer.reshape(self._width, self._room)[:, : self._rows].T

    def extend(self, count: int, expected: float = 0) -> slice:
        """Add rows that are still to be filled. The `expected` final number saves moving cells."""
        start, end = self._rows, self._rows + count
        if end > self._room:
            expected *= _SPARE_ROOM
            if expected > 2 * end:  # a guess must not ask for more than there is
                expected = min(expected, memory_limit() / (8 * self._width))
            filled = self.cells
            self._room = int(max(end, expected, _GROWTH * self._room))
            self._buffer = np.empty(self._room * self._width)
            self.cells[:] = filled
        self._rows = end
        return slice(start, end)

    def finished(self) -> np.ndarray:
        """The cells column by column, with the gaps between columns closed in place."""
        buffer, rows, room = self._buffer, self._rows, self._room
        if rows < room:
            for column in range(1, self._width):
                buffer[column * rows :][:rows] = buffer[column * room :][:rows]
            buffer.resize(rows * self._width, refcheck=False)
            self._room = rows
        return self.cells
