# mypy: disable-error-code="valid-type"
"""Pearson weights and the predictions from them. The names are those of the user-based method;
the item-based one is the same with the parts exchanged."""

import cython
import numpy as np
from cython.cimports.libc.math import fabs, sqrt


@cython.final
@cython.cclass
class Neighbourhood:
    """One user at a time. Each side of the ratings is `(starts, others, deviations)`, where a
    deviation is a rating less its user's mean."""

    user_starts: cython.const[cython.longlong][::1]
    items: cython.const[cython.int][::1]
    own: cython.const[cython.double][::1]
    item_starts: cython.const[cython.longlong][::1]
    raters: cython.const[cython.int][::1]
    theirs: cython.const[cython.double][::1]
    sums: cython.double[:, ::1]
    """Four for each user, over the common items: products, their squares, own squares, ones."""
    strongest: cython.double[::1]
    weights: cython.double[::1]
    k: cython.Py_ssize_t
    negative: cython.bint
    min_common: cython.double
    significance: cython.double

    def __init__(self, by_user: tuple, by_item: tuple, options: tuple) -> None:
        self.user_starts, self.items, self.own = by_user
        self.item_starts, self.raters, self.theirs = by_item
        self.k, self.negative, self.min_common, self.significance = options
        users = len(self.user_starts) - 1
        self.sums = np.zeros((users, 4))
        self.weights = np.empty(users)
        self.strongest = np.empty(min(self.k, users))

    def weights_of(self, user: cython.Py_ssize_t) -> tuple[np.ndarray, np.ndarray]:
        """Every user's weight as a neighbour, and how many items it rests on."""
        other: cython.Py_ssize_t
        self.gather(user)
        for other in range(self.weights.shape[0]):
            self.weights[other] = self.weight(other)
        common = np.array(self.sums)[:, 3]
        self.clear(user)
        return np.array(self.weights), common

    def predict(
        self,
        users: cython.const[cython.int][::1],
        items: cython.const[cython.int][::1],
        deviations: cython.double[::1],
        neighbours: cython.int[::1],
    ) -> None:
        """Each pair's deviation and the neighbours behind it. A user's pairs stand together."""
        row: cython.Py_ssize_t
        with cython.nogil:
            for row in range(users.shape[0]):
                if row == 0 or users[row] != users[row - 1]:
                    self.gather(users[row])
                self.vote(items[row], deviations, neighbours, row)
                if row + 1 == users.shape[0] or users[row] != users[row + 1]:
                    self.clear(users[row])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def gather(self, user: cython.Py_ssize_t) -> cython.void:
        entry: cython.Py_ssize_t
        rating: cython.Py_ssize_t
        at: cython.Py_ssize_t
        own: cython.double
        theirs: cython.double
        for entry in range(self.user_starts[user], self.user_starts[user + 1]):
            own = self.own[entry]
            for rating in range(
                self.item_starts[self.items[entry]], self.item_starts[self.items[entry] + 1]
            ):
                at = self.raters[rating]
                theirs = self.theirs[rating]
                self.sums[at, 0] += own * theirs
                self.sums[at, 1] += theirs * theirs
                self.sums[at, 2] += own * own
                self.sums[at, 3] += 1
        self.sums[user, 3] = 0  # nobody is their own neighbour

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def clear(self, user: cython.Py_ssize_t) -> cython.void:
        """By retracing the steps of `gather`, until that takes longer than clearing everything."""
        entry: cython.Py_ssize_t
        rating: cython.Py_ssize_t
        at: cython.Py_ssize_t
        part: cython.Py_ssize_t
        steps: cython.Py_ssize_t = 0
        for entry in range(self.user_starts[user], self.user_starts[user + 1]):
            steps += self.item_starts[self.items[entry] + 1] - self.item_starts[self.items[entry]]
        if steps > self.weights.shape[0]:
            self.sums[:, :] = 0
            return
        for entry in range(self.user_starts[user], self.user_starts[user + 1]):
            for rating in range(
                self.item_starts[self.items[entry]], self.item_starts[self.items[entry] + 1]
            ):
                at = self.raters[rating]
                for part in range(4):
                    self.sums[at, part] = 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def weight(self, other: cython.Py_ssize_t) -> cython.double:
        product: cython.double = self.sums[other, 0]
        squares: cython.double = self.sums[other, 1] * self.sums[other, 2]
        common: cython.double = self.sums[other, 3]
        # Rounding noise must not make a neighbour: a lone one has full say, however weak.
        if common < self.min_common or squares == 0 or product * product < 1e-24 * squares:
            return 0
        if product < 0 and not self.negative:
            return 0
        if common < self.significance:
            product *= common / self.significance
        return product / sqrt(squares)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def vote(
        self,
        item: cython.Py_ssize_t,
        deviations: cython.double[::1],
        neighbours: cython.int[::1],
        row: cython.Py_ssize_t,
    ) -> cython.void:
        at: cython.Py_ssize_t
        start: cython.Py_ssize_t = self.item_starts[item]
        count: cython.Py_ssize_t = self.item_starts[item + 1] - start
        weakest: cython.double = 1e-300
        weighted: cython.double = 0
        total: cython.double = 0
        used: cython.int = 0
        for at in range(count):
            self.weights[at] = self.weight(self.raters[start + at])
        if 0 < self.k < count:
            # All that tie with the k-th count, so that the order of the rows decides nothing.
            weakest = max(weakest, self.kth_strongest(count) - 1e-12)
        for at in range(count):
            if fabs(self.weights[at]) >= weakest:
                weighted += self.weights[at] * self.theirs[start + at]
                total += fabs(self.weights[at])
                used += 1
        deviations[row] = weighted / total if used else 0
        neighbours[row] = used

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def kth_strongest(self, count: cython.Py_ssize_t) -> cython.double:
        """`strongest` is a heap, with its least at the root."""
        at: cython.Py_ssize_t
        hole: cython.Py_ssize_t
        child: cython.Py_ssize_t
        strength: cython.double
        self.strongest[:] = 0
        for at in range(count):
            strength = fabs(self.weights[at])
            if strength <= self.strongest[0]:
                continue
            hole, child = 0, 1
            while child < self.k:
                if child + 1 < self.k and self.strongest[child + 1] < self.strongest[child]:
                    child += 1
                if self.strongest[child] >= strength:
                    break
                self.strongest[hole] = self.strongest[child]
                hole, child = child, 2 * child + 1
            self.strongest[hole] = strength
        return self.strongest[0]
