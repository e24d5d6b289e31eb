# mypy: disable-error-code="valid-type"
"""Frequent itemsets, depth first, by intersecting sets of baskets that are stored as bits."""

import cython

ALTERNATE_BITS = cython.declare(cython.ulonglong, 0x5555555555555555)
ALTERNATE_PAIRS = cython.declare(cython.ulonglong, 0x3333333333333333)
ALTERNATE_NIBBLES = cython.declare(cython.ulonglong, 0x0F0F0F0F0F0F0F0F)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def bit_count(word: cython.ulonglong) -> cython.ulonglong:
    word = word - ((word >> 1) & ALTERNATE_BITS)
    word = (word & ALTERNATE_PAIRS) + ((word >> 2) & ALTERNATE_PAIRS)
    word = (word + (word >> 4)) & ALTERNATE_NIBBLES
    word = word + (word >> 8)
    word = word + (word >> 16)
    return (word + (word >> 32)) & 127


def count_items(
    starts: cython.const[cython.longlong][::1],
    members: cython.const[cython.int][::1],
    weights: cython.const[cython.double][::1],
    baskets: cython.const[cython.int][::1],
    places: cython.const[cython.int][::1],
    counts: cython.double[::1],
) -> None:
    """Add the weight of each of these baskets to `counts[places[item]]` for its items."""
    at: cython.Py_ssize_t
    entry: cython.Py_ssize_t
    with cython.nogil:
        for at in range(baskets.shape[0]):
            for entry in range(starts[baskets[at]], starts[baskets[at] + 1]):
                counts[places[members[entry]]] += weights[baskets[at]]


def set_bits(
    starts: cython.const[cython.longlong][::1],
    members: cython.const[cython.int][::1],
    baskets: cython.const[cython.int][::1],
    places: cython.const[cython.int][::1],
    slots: cython.const[cython.int][::1],
    bits: cython.ulonglong[:, ::1],
) -> None:
    """Bit i of the row `slots[places[item]]` says that the i-th basket holds the item."""
    at: cython.Py_ssize_t
    entry: cython.Py_ssize_t
    bit: cython.ulonglong
    with cython.nogil:
        for at in range(baskets.shape[0]):
            bit = 1
            bit <<= at & 63
            for entry in range(starts[baskets[at]], starts[baskets[at] + 1]):
                bits[slots[places[members[entry]]], at >> 6] |= bit


@cython.final
@cython.cclass
class Search:
    """The rows of `bits`, `items` and `counts` are a stack of itemsets that wait to be extended.
    An itemset that is found is recorded as its last item and the position of the rest."""

    bits: cython.ulonglong[:, ::1]
    items: cython.int[::1]
    counts: cython.double[::1]
    weights: cython.const[cython.double][::1]
    least: cython.double
    largest: cython.Py_ssize_t
    too_large: cython.Py_ssize_t
    found_links: cython.int[:, ::1]
    found_counts: cython.double[::1]
    found: cython.Py_ssize_t

    def __init__(self, stack: tuple, weights: object, limits: tuple, found: tuple) -> None:
        """`weights` is empty where all are 1. A row of links is (rest, item, size)."""
        self.bits, self.items, self.counts = stack
        self.weights = weights
        self.least, self.largest, self.too_large = limits
        self.found_links, self.found_counts = found
        self.found = 0

    def run(self, count: cython.Py_ssize_t, size: cython.Py_ssize_t) -> int:
        """How many itemsets grow from the first `count` of the stack, which have `size` items;
        -1 if there is no room for them, or one is too large."""
        complete: cython.bint
        with cython.nogil:
            complete = self.extend(0, count, -1, size)
        return self.found if complete else -1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def extend(
        self, start: cython.Py_ssize_t, end: cython.Py_ssize_t, rest: cython.int, size: cython.int
    ) -> cython.bint:
        first: cython.Py_ssize_t
        second: cython.Py_ssize_t
        top: cython.Py_ssize_t
        own: cython.int
        for first in range(start, end):
            if self.found == self.found_counts.shape[0] or size == self.too_large:
                return False
            own = cython.cast(cython.int, self.found)
            self.found += 1
            self.found_links[own, 0] = rest
            self.found_links[own, 1] = self.items[first]
            self.found_links[own, 2] = size
            self.found_counts[own] = self.counts[first]
            if size == self.largest:
                continue
            top = end
            for second in range(first + 1, end):
                self.counts[top] = self.intersect(first, second, top)
                if self.counts[top] >= self.least:
                    self.items[top] = self.items[second]
                    top += 1
            if not self.extend(end, top, own, size + 1):
                return False
        return True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def intersect(
        self, first: cython.Py_ssize_t, second: cython.Py_ssize_t, into: cython.Py_ssize_t
    ) -> cython.double:
        at: cython.Py_ssize_t
        words: cython.Py_ssize_t = self.bits.shape[1]
        word: cython.ulonglong
        rest: cython.ulonglong
        count: cython.ulonglong = 0
        weight: cython.double = 0
        for at in range(words):
            word = self.bits[first, at] & self.bits[second, at]
            self.bits[into, at] = word
            count += bit_count(word)
        if self.weights.shape[0] == 0:
            return count
        for at in range(words):
            word = self.bits[into, at]
            while word:
                rest = word & (word - 1)
                weight += self.weights[64 * at + bit_count((word ^ rest) - 1)]
                word = rest
        return weight
