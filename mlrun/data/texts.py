"""The texts of cells: numbering them, ordering them, and quoting one in a message."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain, compress, count

import numpy as np

from mlrun.support.text import one_line

_LONGEST_SHOWN = 60
_FEWEST_TO_JUDGE = 20_000
_NEW_SHARE = 0.98


class Numbering:
    """Gives texts codes from 0, in the order in which it meets them."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._codes: dict[str, int] = defaultdict(count().__next__)
        self.codes(known)

    def __len__(self) -> int:
        return len(self._codes)

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(self._codes)

    def codes(self, texts: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(self._codes.__getitem__, texts), np.float64)


class LooseNumbering(Numbering):
    """Stops looking texts up once nearly all are new, as identifiers are, since a large dictionary
    is slow. A text may then have several codes, until they are `merged`."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._met = 0
        self._unchecked: list[Sequence[str]] = []
        self._unchecked_count = 0
        self._texts: tuple[str, ...] = ()
        self._hashes: list[np.ndarray] = []
        super().__init__(known)

    def __len__(self) -> int:
        return len(self._codes) + self._unchecked_count

    @property
    def texts(self) -> tuple[str, ...]:
        if len(self._texts) < len(self):
            self._texts = tuple(chain(self._codes, *self._unchecked))
        return self._texts

    def codes(self, texts: Iterable[str]) -> np.ndarray:
        if len(self._codes) < max(_FEWEST_TO_JUDGE, _NEW_SHARE * self._met):
            codes = super().codes(texts)
            self._met += len(codes)
            return codes
        start = len(self)
        kept, hashes = self._kept(texts)
        self._unchecked.append(kept)
        self._unchecked_count += len(kept)
        self._hashes.append(hashes)
        return np.arange(start, len(self), dtype=np.float64)

    def merged(self) -> tuple[Callable[[], tuple[str, ...]], np.ndarray | None]:
        """What gives each text once, and the new code for each old one unless they are the same."""
        if not self._unchecked:
            return partial(tuple, self.texts), None
        checked, hashes = self._kept(self._codes)
        batches, hashes = [checked, *self._unchecked], np.concatenate([hashes, *self._hashes])
        ordered = np.sort(hashes)
        if not len(repeated := ordered[1:][ordered[1:] == ordered[:-1]]):
            return partial(_joined, batches), None
        # A table by the low bits is far quicker than a search, and lets few others through.
        is_suspect = np.zeros(64 << len(repeated).bit_length(), bool)
        is_suspect[repeated & (len(is_suspect) - 1)] = True
        suspects = np.flatnonzero(is_suspect[hashes & (len(is_suspect) - 1)])
        starts = np.cumsum([0, *map(len, batches)])
        which = starts.searchsorted(suspects, "right") - 1
        places = zip(which.tolist(), (suspects - starts[which]).tolist(), strict=True)
        texts = (batches[batch][at] for batch, at in places)
        firsts = np.arange(len(hashes))
        firsts[suspects] = list(map(dict[str, int]().setdefault, texts, suspects.tolist()))
        is_first = firsts == np.arange(len(hashes))
        return partial(_joined, batches, is_first), (is_first.cumsum() - 1)[firsts]

    def _kept(self, texts: Iterable[str]) -> tuple[Sequence[str], np.ndarray]:
        """The texts as they are to be held, and their hashes, taken while they are in the cache."""
        from mlrun.data.hashes_kernel import fill_hashes

        kept = tuple(texts)  # unlike a list, the garbage collector soon passes it by
        fill_hashes(kept, hashes := np.empty(len(kept), np.int64))
        return kept, hashes


def _joined(batches: list[Sequence[str]], is_kept: np.ndarray | None = None) -> tuple[str, ...]:
    texts = chain.from_iterable(batches)
    return tuple(texts if is_kept is None else compress(texts, is_kept.tolist()))


def natural_order(labels: Sequence[str]) -> list[int]:
    """The positions of the labels when sorted as people do: -2, 1.5, 10, then a, B, c2, c10."""

    def key(position: int) -> tuple[object, ...]:
        label = labels[position]
        if re.fullmatch(r"[-+]?\d*+\.?\d*+(?<=\d)", label):
            return 0, float(label), label
        parts: list[object] = re.split(r"(\d+)", label.casefold())
        parts[1::2] = map(float, parts[1::2])  # type: ignore[arg-type]
        return 1, parts, label

    return sorted(range(len(labels)), key=key)


def shown(text: str) -> str:
    """A value as a message quotes it."""
    return f"'{one_line(text[:_LONGEST_SHOWN])}{'...' * (len(text) > _LONGEST_SHOWN)}'"
