"""The itemsets that enough baskets hold."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlrun.mining.associations import eclat_kernel
from mlrun.mining.associations.baskets import Baskets
from mlrun.support.memory import require_memory
from mlrun.support.threads import thread_map

MOST_ITEMSETS = 2_000_000
_LOW_SUPPORT = 0.05


class ExplosionError(Exception):
    """There would be more of something than its limit; the text says of what."""


class Level(NamedTuple):
    """The itemsets of one size, in the order of their items."""

    items: np.ndarray
    counts: np.ndarray
    keys: np.ndarray
    """Rising: the position of the itemset without its last item, and that item, as one number."""


@dataclass(frozen=True, eq=False)
class Itemsets:
    levels: list[Level]
    """By size, from the empty itemset."""
    item_count: int

    def __len__(self) -> int:
        return sum(self.sizes)

    @property
    def sizes(self) -> list[int]:
        """How many there are of one item, of two, and so on."""
        return [len(level.counts) for level in self.levels[1:]]

    def key(self, positions: np.ndarray, items: np.ndarray) -> np.ndarray:
        return positions * self.item_count + items

    def extended(self, size: int, positions: np.ndarray, items: np.ndarray) -> np.ndarray:
        """Where the itemsets of this size stand once each has gained a last item."""
        return self.levels[size + 1].keys.searchsorted(self.key(positions, items))


class _Branch(NamedTuple):
    """The itemsets that begin with `prefix`, as the kernel records them."""

    prefix: list[int]
    links: np.ndarray
    counts: np.ndarray


def frequent_itemsets(baskets: Baskets, least: float, max_size: int | None) -> Itemsets:
    """Those whose baskets weigh `least` or more."""
    search = _Search(baskets, least, max_size or len(baskets.items))
    frequent = search.frequent
    by_size: dict[int, list[tuple[np.ndarray, np.ndarray]]] = {}
    found = 0
    if least >= _LOW_SUPPORT * baskets.total:
        branches = map(search.branch, [-1])
    else:
        # The baskets of one rare item make far shorter sets of bits than all baskets do.
        by_size[1] = [(frequent[:, None], baskets.counts[frequent])] if len(frequent) else []
        found = len(frequent)
        _ = baskets.holders  # once, ahead of the threads
        branches = thread_map(search.branch, range(found if search.largest > 1 else 0))  # type: ignore[assignment]
    for branch in branches:
        found += len(branch.counts)
        if found > MOST_ITEMSETS:
            raise _explosion()
        _spell_out(branch, by_size)
    itemsets = Itemsets(
        [Level(np.empty((1, 0), np.int32), np.array([baskets.total]), np.zeros(1, np.int64))],
        len(baskets.items),
    )
    while parts := by_size.get(len(itemsets.levels)):
        _add_level(itemsets, *map(np.concatenate, zip(*parts, strict=True)))
    return itemsets


class _Search:
    def __init__(self, baskets: Baskets, least: float, largest: int) -> None:
        self._baskets, self._least, self.largest = baskets, least, largest
        frequent = np.flatnonzero(baskets.counts >= least).astype(np.int32)
        # Rare items first, so that the fewest intersections are in vain.
        self.frequent = frequent[np.argsort(baskets.counts[frequent], kind="stable")]
        self._places = np.full(len(baskets.items), len(frequent), np.int32)
        self._places[self.frequent] = np.arange(len(frequent))

    def branch(self, place: int) -> _Branch:
        """The itemsets whose rarest item is the frequent one at this place; for -1, all."""
        baskets, frequent = self._baskets, self.frequent
        lists = baskets.starts, baskets.members
        if place < 0:
            prefix, rows = [], np.arange(len(baskets), dtype=np.int32)
            counts = baskets.counts[frequent]
        else:
            prefix, rows = [frequent[place]], baskets.holders[frequent[place]]
            counts = np.zeros(len(frequent) + 1)
            eclat_kernel.count_items(*lists, baskets.weights, rows, self._places, counts)
        partners = place + 1 + np.flatnonzero(counts[place + 1 : len(frequent)] >= self._least)
        count, words = len(partners), -(-len(rows) // 64)
        if not count:
            return _Branch(prefix, np.empty((0, 3), np.int32), np.empty(0))
        # An itemset of this size has more subsets than the limit, and all of them are frequent.
        too_large = MOST_ITEMSETS.bit_length()
        height = count * min(count, self.largest, too_large) + 1
        require_memory(8 * height * words, "the search for itemsets", "Raise --support.")
        bits = np.empty((height, words), np.uint64)
        bits[: count + 1] = 0
        slots = np.full(len(frequent) + 1, count, np.int32)  # other items go to a spare row
        slots[partners] = np.arange(count)
        eclat_kernel.set_bits(*lists, rows, self._places, slots, bits)
        stack = bits, np.resize(frequent[partners], height), np.resize(counts[partners], height)
        room = min(MOST_ITEMSETS, 2 ** min(count, too_large))
        links, found_counts = np.empty((room, 3), np.int32), np.empty(room)
        weights = baskets.weights[rows] if baskets.is_weighted else np.empty(0)
        limits = self._least, self.largest, too_large
        search = eclat_kernel.Search(stack, weights, limits, (links, found_counts))
        found = search.run(count, len(prefix) + 1)
        if found < 0:
            raise _explosion()
        return _Branch(prefix, links[:found].copy(), found_counts[:found].copy())


def _explosion() -> ExplosionError:
    return ExplosionError(f"more than {MOST_ITEMSETS:,} frequent itemsets")


def _spell_out(branch: _Branch, by_size: dict[int, list[tuple[np.ndarray, np.ndarray]]]) -> None:
    rests, items, sizes = branch.links.T
    smaller, before = np.array([branch.prefix], np.int32), np.array([-1])
    for size in range(len(branch.prefix) + 1, sizes.max(initial=0) + 1):
        own = np.flatnonzero(sizes == size)
        smaller = np.column_stack([smaller[before.searchsorted(rests[own])], items[own]])
        by_size.setdefault(size, []).append((smaller, branch.counts[own]))
        before = own


def _add_level(itemsets: Itemsets, items: np.ndarray, counts: np.ndarray) -> None:
    items = np.sort(items, axis=1)
    positions = np.zeros(len(items), np.int64)
    for size in range(items.shape[1] - 1):
        positions = itemsets.extended(size, positions, items[:, size])
    keys = itemsets.key(positions, items[:, -1])
    order = keys.argsort()
    itemsets.levels.append(Level(items[order], counts[order], keys[order]))
