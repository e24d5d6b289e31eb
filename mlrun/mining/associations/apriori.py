"""Association rules at a given support, or by Weka's search for the best few."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np

from mlrun.mining.associations.baskets import Baskets
from mlrun.mining.associations.itemsets import ExplosionError, Itemsets, frequent_itemsets
from mlrun.mining.associations.rules import RuleCriteria, Rules, best_rules
from mlrun.spec.component import Component
from mlrun.spec.options import option
from mlrun.spec.registry import Registry
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted

associators: Registry["Apriori"] = Registry("learner", "mlrun.mining.associations")

Measure = Literal["confidence", "lift", "leverage", "conviction"]

USUAL_RULES = 10
_USUAL_BOUNDS = {"confidence": 0.9, "lift": 1.1, "leverage": 0.1, "conviction": 1.1}
_NEARLY_ALL = 0.9
_ROUNDING = 1e-12


class Associations(NamedTuple):
    itemsets: Itemsets
    rules: Rules
    support: float
    least_count: float
    cycles: int


@associators.register("apriori")
@dataclass(frozen=True, kw_only=True)
class Apriori(Component):
    """Find frequent itemsets, and the rules between their items."""

    rules: int | Literal["all"] | None = option(
        None, "How many rules to list, or 'all'. By default 10, or all with --support.", at_least=0
    )
    support: float | None = option(
        None,
        "The least share of the baskets that hold a rule's items. By default it is lowered step "
        "by step until there are enough rules.",
        above=0,
        at_most=1,
    )
    confidence: float | None = option(
        None, "The least confidence; 0.9 unless another bound is given.", at_least=0, at_most=1
    )
    lift: float | None = option(None, "The least lift.", at_least=0)
    leverage: float | None = option(None, "The least leverage.", at_least=-1, at_most=1)
    conviction: float | None = option(None, "The least conviction.", at_least=0)
    rank_by: Measure | None = option(
        None, "What orders the rules; by default the first of these that has a bound."
    )
    bound: float | None = option(None, "The least value of what orders the rules.", at_least=-1)
    consequent: tuple[str, ...] = option((), "The only items or columns that rules may conclude.")
    max_size: int | None = option(None, "The most items in an itemset or a rule.", at_least=1)
    itemsets: bool = option(False, "List the frequent itemsets too; in CSV, in place of the rules.")
    lowest_support: float = option(0.1, "Where the search for rules ends.", at_least=0, at_most=1)
    highest_support: float = option(1.0, "Leave out rules of more support.", above=0, at_most=1)
    step: float = option(0.05, "By how much the search lowers support.", at_least=0.001, below=1)
    skip_first_label: bool = option(False, "Take each column's first label as no item.")

    def __post_init__(self) -> None:
        if self.bounds.get("confidence", 0) > 1:
            raise MlrunError(f"confidence is never above 1, so {self.bound:g} is no bound for it.")
        if self.highest_support < (self.support or self.lowest_support):
            lowest = "support" if self.support else "lowest-support"
            raise MlrunError(f"'highest-support' is below '{lowest}'.")

    @property
    def measure(self) -> str:
        """What orders the rules."""
        return self.rank_by or next(iter(self._named_bounds), "confidence")

    @property
    def bounds(self) -> dict[str, float]:
        if self.bound is not None:
            return {self.measure: self.bound} | self._named_bounds
        return self._named_bounds or {self.measure: _USUAL_BOUNDS[self.measure]}

    @property
    def number(self) -> int | None:
        """How many rules are wanted; None for all."""
        if self.rules is None and self.support is None:
            return USUAL_RULES
        return self.rules if isinstance(self.rules, int) else None

    @property
    def _named_bounds(self) -> dict[str, float]:
        named = {name: getattr(self, name) for name in get_args(Measure)}
        return {name: bound for name, bound in named.items() if bound is not None}

    def mine(self, baskets: Baskets) -> Associations:
        anything = np.ones(len(baskets.items), dtype=bool)
        wanted = RuleCriteria(
            self.bounds,
            self.measure,
            self.number,
            _rounded(self.highest_support, baskets) * (1 + _ROUNDING),
            baskets.named(self.consequent) if self.consequent else anything,
        )
        found = None
        for cycle, (support, least) in enumerate(self._levels(baskets), start=1):
            if found and least == found.least_count:
                found = found._replace(support=support, cycles=cycle)
                continue
            try:
                itemsets = frequent_itemsets(baskets, least * (1 - _ROUNDING), self.max_size)
                found = Associations(itemsets, best_rules(itemsets, wanted), support, least, cycle)
            except ExplosionError as explosion:
                raise self._refusal(explosion, baskets, support, least, found) from None
            if found.rules.number == self.number:
                break
        assert found
        return found

    def _levels(self, baskets: Baskets) -> Iterator[tuple[float, float]]:
        """Each support to try, and the count that it stands for."""
        if self.support is not None:
            least = self.support * baskets.total
            whole = math.ceil(least * (1 - _ROUNDING))
            yield self.support, whole if baskets.has_whole_counts else least
            return
        lightest = float(baskets.weights[baskets.weights > 0].min())
        floor = max(self.lowest_support, lightest / baskets.total)
        # Subtracting again and again, since the rounding errors decide some of Weka's counts.
        support = 1 - self.step if self.number else floor
        while support > floor:
            yield support, _rounded(support, baskets)
            support -= self.step
        yield floor, _rounded(floor, baskets)

    def _refusal(
        self,
        explosion: ExplosionError,
        baskets: Baskets,
        support: float,
        least: float,
        before: Associations | None,
    ) -> MlrunError:
        shorter = f"--max-size {max(min((self.max_size or 4) - 1, 3), 1)}"
        advice = f"Keep to short rules with {shorter}."
        if before:
            advice += (
                f" Or end the search earlier with --lowest-support {before.support:.4g}, "
                f"which gives {counted(before.rules.number, 'rule')}."
            )
        elif support < _NEARLY_ALL:
            advice = f"Raise --support, or keep to short rules with {shorter}."
        if self.number is None and "itemsets" not in str(explosion):
            advice += " --rules 100 lists only the best."
        if "candidate" in str(explosion) and "confidence" not in self.bounds:
            advice += " A bound such as --confidence 0.8 spares most candidates."
        common = int(np.count_nonzero(baskets.counts >= _NEARLY_ALL * baskets.total))
        if common and baskets.columns:
            advice += (
                f" Nearly every row holds {common:,} of the items; --ignore leaves columns out, "
                "and --skip-first-label their first labels."
            )
        return MlrunError(
            f"a support of {support:.4g} ({counted(least, 'basket')}) gives {explosion}.", advice
        )


def _rounded(support: float, baskets: Baskets) -> float:
    count = support * baskets.total
    return math.floor(count + 0.5) if baskets.has_whole_counts else count
