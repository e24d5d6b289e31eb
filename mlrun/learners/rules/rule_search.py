"""RIPPER's search for the rules that tell one class from the rest (Cohen, 1995)."""

from typing import NamedTuple

import numpy as np

from mlrun.data.ranks import Codes
from mlrun.learners.rules import growing_kernel
from mlrun.learners.rules.description_length import exception_bits, rule_bits
from mlrun.learners.rules.holdout import Holdout

_SPARE_BITS = 64
"""Rules are added until the description is this much longer than the shortest so far."""

_NO_CONDITIONS = np.empty((0, 3), np.int32)


class SearchSettings(NamedTuple):
    """The options of the learner `ripper`, which describes them."""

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
        holdout: Holdout,
    ) -> None:
        self.settings, self.columns, self.holdout = settings, columns, holdout
        self.grower = growing_kernel.Grower(
            codes, columns.sizes, columns.is_numeric, is_positive, weights, settings.min_cover
        )
        self.weights = np.stack([weights * is_positive, weights])
        self.whole = self.weights.sum(axis=1)
        self.everything = np.ones(len(weights), bool)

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
                growing, pruning = self.holdout.split(uncovered)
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
            growing, pruning = self.holdout.split(reached)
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


def _shortest_best(conditions: np.ndarray, worth: np.ndarray) -> np.ndarray:
    """The rule cut after the condition at which it is worth most."""
    return conditions[: worth.argmax() + 1] if len(conditions) else conditions
