# mypy: disable-error-code="valid-type"
"""Python's hashes of many texts, without making an object of each."""

import cython


def fill_hashes(texts: tuple[str, ...], hashes: cython.longlong[::1]) -> None:
    at: cython.Py_ssize_t
    for at in range(len(texts)):
        hashes[at] = hash(texts[at])
