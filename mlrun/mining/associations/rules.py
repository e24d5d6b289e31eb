"""The rules that frequent itemsets give, and their measures."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlrun.mining.associations.itemsets import ExplosionError, Itemsets

MOST_RULES = 1_000_000
MOST_CANDIDATES = 100_000_000
_CANDIDATES_AT_ONCE = 2**20
_ROUNDING = 1e-12


class Rules(NamedTuple):
    """Each field has one entry for each rule."""

    sizes: np.ndarray
    positions: np.ndarray
    """The itemset of all the rule's items, within its size."""
    concluded: np.ndarray
    """Bit j says that the itemset's item j is in the consequent."""
    premise_counts: np.ndarray
    consequent_counts: np.ndarray
    counts: np.ndarray

    @property
    def number(self) -> int:
        return len(self.counts)

    def take(self, which: np.ndarray) -> "Rules":
        return Rules(*(field[which] for field in self))

    def measure(self, name: str, total: float) -> np.ndarray:
        """In Weka's order of operations, on which its order of equal lifts depends."""
        a, b, both = self.premise_counts, self.consequent_counts, self.counts
        if name == "support":
            return both / total
        if name == "confidence":
            return both / a
        if name == "lift":
            return both / a / (b / total)
        if name == "leverage":
            return both / total - (a / total) * (b / total)
        return a * (total - b) / total / (a - both + 1)


@dataclass(frozen=True, eq=False)
class RuleCriteria:
    bounds: Mapping[str, float]
    rank_by: str
    number: int | None
    """How many of the best; None for all."""
    most_count: float
    concludable: np.ndarray
    """Whether each item may stand in a consequent."""


def best_rules(itemsets: Itemsets, wanted: RuleCriteria) -> Rules:
    """The rules within the bounds, best first."""
    return _Selection(itemsets, wanted).run()


class _Selection:
    def __init__(self, itemsets: Itemsets, wanted: RuleCriteria) -> None:
        self._itemsets, self._wanted = itemsets, wanted
        self._total = float(itemsets.levels[0].counts[0])
        self._kept = [Rules(*np.empty((3, 0), np.int64), *np.empty((3, 0)))]
        self._to_beat = (-np.inf, 0.0)
        self._tried = 0
        self._lacking = [np.empty((1, 0), np.int64)]
        """By size: where each itemset stands, one size down, without its item j."""

    def run(self) -> Rules:
        wanted, levels = self._wanted, self._itemsets.levels
        if "confidence" not in wanted.bounds and wanted.concludable.all():
            self._check_effort(sum(len(each.counts) << size for size, each in enumerate(levels)))
        for size, level in enumerate(levels[1:] if wanted.number != 0 else (), start=1):
            self._add_lacking(size)
            allowed = np.flatnonzero(level.counts <= wanted.most_count)
            at_once = max(_CANDIDATES_AT_ONCE >> size, 64)
            for start in range(0, len(allowed), at_once):
                self._kept += self._rules_of(size, allowed[start : start + at_once])
                self._trim()
        return self._ordered()

    def _add_lacking(self, size: int) -> None:
        itemsets = self._itemsets
        rests, last = np.divmod(itemsets.levels[size].keys, itemsets.item_count)
        earlier = self._lacking[size - 1][rests]
        if size > 1:
            earlier = itemsets.extended(size - 2, earlier, last[:, None])
        self._lacking.append(np.column_stack([earlier, rests]))

    def _rules_of(self, size: int, positions: np.ndarray) -> Iterator[Rules]:
        """Items move from premise to consequent one by one, each later than the one before. That
        never raises confidence, so a rule that lacks it is not followed further."""
        wanted, levels = self._wanted, self._itemsets.levels
        premises = positions
        consequents = concluded = following = np.zeros_like(positions)
        for moved in range(size - 1):
            parents, places = np.nonzero(np.arange(size) >= following[:, None])
            self._check_effort(self._tried + len(parents))
            self._tried += len(parents)
            positions = positions[parents]
            items = levels[size].items[positions, places]
            premises = self._lacking[size - moved][premises[parents], places - moved]
            counts = levels[size].counts[positions]
            premise_counts = levels[size - moved - 1].counts[premises]
            confidence = counts / premise_counts
            alive = wanted.concludable[items] & self._meets("confidence", confidence)
            if wanted.rank_by == "confidence":
                alive &= self._beats(confidence, counts)
            if not alive.any():
                return
            parents, places, positions, premises = (
                each[alive] for each in (parents, places, positions, premises)
            )
            consequents = self._itemsets.extended(moved, consequents[parents], items[alive])
            concluded, following = concluded[parents] | 1 << places, places + 1
            rules = Rules(
                np.full_like(positions, size),
                positions,
                concluded,
                premise_counts[alive],
                levels[moved + 1].counts[consequents],
                counts[alive],
            )
            good = self._beats(rules.measure(wanted.rank_by, self._total), rules.counts)
            for name in wanted.bounds:
                good &= self._meets(name, rules.measure(name, self._total))
            yield rules.take(good)

    def _meets(self, name: str, values: np.ndarray) -> np.ndarray:
        return values >= self._wanted.bounds.get(name, -np.inf) - _ROUNDING

    def _beats(self, scores: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """Itemsets come in the order that breaks ties, so a later one has to be better."""
        score, count = self._to_beat
        return (scores > score) | ((scores == score) & (counts > count))

    def _check_effort(self, candidates: int) -> None:
        if candidates > MOST_CANDIDATES:
            raise ExplosionError(f"more than {MOST_CANDIDATES:,} candidate rules to try")

    def _trim(self) -> None:
        number, kept = self._wanted.number, sum(rules.number for rules in self._kept)
        if min(kept, number or kept) > MOST_RULES:
            raise ExplosionError(f"more than {MOST_RULES:,} rules")
        if number and kept >= 2 * number:
            best = self._ordered()
            self._kept = [best]
            self._to_beat = best.measure(self._wanted.rank_by, self._total)[-1], best.counts[-1]

    def _ordered(self) -> Rules:
        """Equal rules stand as in Weka's output, which differs with the measure."""
        rules = Rules(*map(np.concatenate, zip(*self._kept, strict=True)))
        concluded, rank_by = rules.concluded, self._wanted.rank_by
        within = [-concluded]
        if rank_by == "confidence":
            places = range(len(self._itemsets.levels))
            mirrored = sum((concluded >> at & 1) << (places[-1] - at) for at in places)
            within = [-np.asarray(mirrored), np.bitwise_count(concluded)]
        scores = rules.measure(rank_by, self._total)
        order = np.lexsort([*within, rules.positions, rules.sizes, -rules.counts, -scores])
        return rules.take(order[: self._wanted.number])
