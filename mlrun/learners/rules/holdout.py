"""How RIPPER divides the rows, afresh for each rule, into those that grow it and prune it."""

import numpy as np

from mlrun.data.task import Task
from mlrun.support.java_random import JavaRandom


class Holdout:
    def __init__(self, train: Task, label: int, parts: int, random: JavaRandom) -> None:
        """The rows of the class `label` are the positive ones."""
        self.groups, self.times, self.partners = train.groups, train.times, train.partners
        self.sides = np.flatnonzero(train.classes == label), np.flatnonzero(train.classes != label)
        self.parts, self.random = parts, random
        self.draws = random.shuffled(np.arange(2 * len(train))) % parts

    def split(self, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows that grow a rule and those that prune it. A synthetic row that was made from
        a row of the other side is on neither."""
        growing, pruning = self._divide(among)
        if self.partners is None or self.groups is None:
            return growing, pruning
        is_real, parents = np.isnan(self.partners), np.stack([self.groups, self.partners])
        of_growing, of_pruning = (
            ~is_real & np.isin(parents, self.groups[side & is_real]).any(axis=0)
            for side in (growing, pruning)
        )
        return growing & ~of_pruning, pruning & ~of_growing

    def _divide(self, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of every `parts` positive rows in turn one is drawn for pruning; negatives likewise.
        A group goes where its first row does. With times, the latest positive rows prune, and so
        do the other rows of their period."""
        if self.times is not None:
            positives = self.sides[0][among[self.sides[0]]]
            times = np.sort(self.times[positives][~np.isnan(self.times[positives])])
            last = times[-1 - len(times) // self.parts] if len(times) else np.inf
            return among & (self.times <= last), among & (self.times > last)
        pruning = np.zeros_like(among)
        drawable = among if self.groups is None else _first_of_each(self.groups, among)
        for side in self.sides:
            rows = side[drawable[side]]
            held = np.arange(0, len(rows), self.parts)
            held += self.draws[self.random.below(len(among)) :][: len(held)]
            pruning[rows[held[held < len(rows)]]] = True
        if self.groups is not None:
            pruning = among & np.isin(self.groups, self.groups[pruning])
        return among & ~pruning, pruning


def _first_of_each(groups: np.ndarray, among: np.ndarray) -> np.ndarray:
    rows, is_first = np.flatnonzero(among), np.zeros_like(among)
    is_first[rows[np.unique(groups[rows], return_index=True)[1]]] = True
    return is_first
