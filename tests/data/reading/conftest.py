import pytest

from mlrun.data.reading.sources import delimited


@pytest.fixture
def shrink(monkeypatch):
    """Makes a file of a few hundred rows take the way of a long one."""

    def shrink():
        sizes = {"SMALL_TEXT": 0, "PIECE_SIZE": 700, "_PIECE_SIZE_PER_COLUMN": 1}
        for name, size in sizes.items():
            monkeypatch.setattr(delimited, name, size)

    return shrink
