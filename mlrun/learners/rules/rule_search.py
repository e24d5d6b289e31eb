"""RIPPER's search for the rules that tell one class from the rest (Cohen, 1995)."""

from typing import NamedTuple

import numpy as np

from mlrun.data.ranks import Codes
from mlrun.learners.rules import growing_kernel
from mlrun.learners.rules.description_length import exception_bits, rule_bits
from mlrun.support.java_random import JavaRandom

_SPARE_BITS = 64
"""Rules are added until the description is this much longer than the shortest so far."""

_NO_CONDITIONS = np.empty((0, 3), np.int32)


class SearchSettings(NamedTuple):
    """The options of the learner `ripper`, which describes them."""

    parts: int
    min_cover: float
    optimisations: int
    prune: bool


class Columns(NamedTuple):
    """What the search knows of the attributes."""

    sizes: np.ndarray
    is_numeric: np.ndarray
    possible_conditions: int


class Rule(NamedTuple):
    conditions: np.ndarray
    rows: np.ndarray
    """All the rows that it covers, whatever other rules do."""
    bits: float


class RuleSearch:
    def __init__(
        self,
        settings: SearchSettings,
        columns: Columns,
        codes: Codes,
        is_positive: np.ndarray,
        weights: np.ndarray,
        groups: np.ndarray | None,
        times: np.ndarray | None,
        partners: np.ndarray | None,
        random: JavaRandom,
    ) -> None:
        self.settings, self.columns, self.groups, self.random = settings, columns, groups, random
        self.times, self.partners = times, partners
        self.grower = growing_kernel.Grower(
            codes, columns.sizes, columns.is_numeric, is_positive, weights, settings.min_cover
        )
        self.weights = np.stack([weights * is_positive, weights])
        self.whole = self.weights.sum(axis=1)
        self.everything = np.ones(len(weights), bool)
        self.sides = np.flatnonzero(is_positive), np.flatnonzero(~is_positive)
        self.draws = random.shuffled(np.arange(2 * len(weights))) % settings.parts

        self.rules: list[Rule] = []
        self.times_covered = np.zeros(len(weights), np.int32)
        self.cover = np.zeros(2)
        """The positive and the whole weight that any rule covers."""
        self.theory_bits = 0.0

    def run(self) -> list[Rule]:
        self._add_rules()
        if self.settings.prune:
            for _ in range(self.settings.optimisations):
                self._optimise_rules()
                self._add_rules()
                self._drop_rules()
            if not self.settings.optimisations:
                self._drop_rules()
        return self.rules

    def _add_rules(self) -> None:
        shortest = self._bits()
        while True:
            uncovered = self.times_covered == 0
            if self.settings.prune:
                growing, pruning = self._split(uncovered)
                conditions = self.grower.grow(_NO_CONDITIONS, growing)
                positive, total = self.grower.cover_by_length(conditions, pruning).T
                conditions = _shortest_best(conditions, (positive + 1) / (total + 2))
            else:
                conditions = self.grower.grow(_NO_CONDITIONS, uncovered)
            if not len(conditions):
                return
            rule = self._rule(conditions)
            bits = self._bits(rule)
            if bits > shortest + _SPARE_BITS or self._is_mostly_wrong(rule):
                return
            shortest = min(shortest, bits)
            self._insert(len(self.rules), rule)

    def _optimise_rules(self) -> None:
        """Keep each rule, extend it or grow another, whichever describes the data best."""
        reached = self.everything.copy()
        for position in range(len(self.rules)):
            choices = [self._remove(position)]
            growing, pruning = self._split(reached)
            pruning &= self.times_covered == 0
            for start in (choices[0].conditions, _NO_CONDITIONS):
                conditions = self.grower.grow(start, growing)
                if len(conditions):
                    positive, total = self.grower.cover_by_length(conditions, pruning).T
                    choices.append(self._rule(_shortest_best(conditions, 2 * positive - total)))
            self._insert(position, min(choices, key=self._bits))
            reached[self.rules[position].rows] = False

    def _drop_rules(self) -> None:
        for position in reversed(range(len(self.rules))):
            rule = self._remove(position)
            if self._bits(rule) < self._bits() and not self._is_mostly_wrong(rule):
                self._insert(position, rule)

    def _split(self, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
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
            last = times[-1 - len(times) // self.settings.parts] if len(times) else np.inf
            return among & (self.times <= last), among & (self.times > last)
        pruning = np.zeros_like(among)
        drawable = among if self.groups is None else _first_of_each(self.groups, among)
        for side in self.sides:
            rows = side[drawable[side]]
            held = np.arange(0, len(rows), self.settings.parts)
            held += self.draws[self.random.below(len(among)) :][: len(held)]
            pruning[rows[held[held < len(rows)]]] = True
        if self.groups is not None:
            pruning = among & np.isin(self.groups, self.groups[pruning])
        return among & ~pruning, pruning

    def _rule(self, conditions: np.ndarray) -> Rule:
        bits = rule_bits(len(conditions), self.columns.possible_conditions)
        return Rule(conditions, self.grower.covered(conditions, self.everything), bits)

    def _gain(self, rule: Rule) -> np.ndarray:
        """The positive and the whole weight that a rule would add to the cover."""
        return self.weights.take(rule.rows[self.times_covered[rule.rows] == 0], axis=1).sum(axis=1)

    def _is_mostly_wrong(self, rule: Rule) -> bool:
        positive, total = self._gain(rule)
        return bool(2 * positive <= total)

    def _bits(self, added: Rule | None = None) -> float:
        cover = self.cover if added is None else self.cover + self._gain(added)
        theory = self.theory_bits + (0 if added is None else added.bits)
        return theory + exception_bits(*self.whole.tolist(), *cover.tolist())

    def _insert(self, position: int, rule: Rule) -> None:
        self.rules.insert(position, rule)
        self.cover += self._gain(rule)
        self.times_covered[rule.rows] += 1
        self.theory_bits += rule.bits

    def _remove(self, position: int) -> Rule:
        rule = self.rules.pop(position)
        self.times_covered[rule.rows] -= 1
        self.cover -= self._gain(rule)
        self.theory_bits -= rule.bits
        return rule


def _first_of_each(groups: np.ndarray, among: np.ndarray) -> np.ndarray:
    rows, is_first = np.flatnonzero(among), np.zeros_like(among)
    is_first[rows[np.unique(groups[rows], return_index=True)[1]]] = True
    return is_first


def _shortest_best(conditions: np.ndarray, worth: np.ndarray) -> np.ndarray:
    """The rule cut after the condition at which it is worth most."""
    return conditions[: worth.argmax() + 1] if len(conditions) else conditions
