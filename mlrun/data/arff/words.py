"""Words that stay packed as bytes until someone asks for them, since strings are slow to make."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mlrun.data.arff import words_kernel
from mlrun.data.texts import LooseNumbering


class Words(Sequence[str]):
    def __init__(self, packed: bytes, ends: np.ndarray, hashes: np.ndarray) -> None:
        """Word i is `packed[ends[i]:ends[i + 1]]`."""
        self._packed = packed
        self._ends = ends
        self.hashes = hashes

    def __len__(self) -> int:
        return len(self.hashes)

    def __getitem__(self, at: Any) -> Any:
        return self._packed[self._ends[at] : self._ends[at + 1]].decode()

    def __iter__(self) -> Iterator[str]:
        return iter(words_kernel.decoded(self._packed, self._ends.data))


def numbered_words(text: bytes, spans: np.ndarray) -> tuple[np.ndarray, Words]:
    """The different words in these spans of the text, and each span's position among them."""
    size = len(spans)
    codes, ends = np.empty(size, np.int32), np.zeros(size + 1, np.int32)
    hashes, slots = np.empty(size, np.int64), np.zeros(2 << size.bit_length(), np.int32)
    room = bytearray(int((spans[:, 1] - spans[:, 0]).sum()))
    count = words_kernel.number_words(
        text, spans.data, codes.data, room, ends.data, hashes.data, slots.data, b"\\" in text
    )
    packed = bytes(memoryview(room)[: ends[count]])
    return codes, Words(packed, ends[: count + 1].copy(), hashes[:count].copy())


class WordNumbering(LooseNumbering):
    """Leaves the words that it does not look up packed."""

    def _kept(self, texts: Any) -> tuple[Sequence[str], np.ndarray]:
        if isinstance(texts, Words):
            return texts, texts.hashes
        texts = tuple(texts)
        hashes = map(words_kernel.hash_of_word, map(str.encode, texts))
        return texts, np.fromiter(hashes, np.int64, len(texts))
