"""The result of `associate`."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from mlrun.filters.filter import Filter
from mlrun.mining.associations.apriori import Apriori, Associations
from mlrun.mining.associations.reading import Shaped
from mlrun.reports.charts.chart import Axis, Chart, Series
from mlrun.reports.report import (
    Report,
    data_content,
    data_fields,
    joined,
    line_each,
    records,
    run_information,
    section,
    whole_where_possible,
)
from mlrun.support.text import counted, decimals, one_line

_MEASURES = ("support", "confidence", "lift", "leverage", "conviction")
_COUNTS = ("premise_count", "consequent_count", "count")
_LISTS = ("premise", "consequent", "items")


class AssociationsReport(Report):
    data: Shaped
    filters: tuple[Filter, ...]
    learner: Apriori
    found: Associations

    @property
    def rules(self) -> list[dict[str, Any]]:
        return records(self._rule_columns)

    @property
    def itemsets(self) -> list[dict[str, Any]]:
        return records(self._itemset_columns())

    @property
    def summary(self) -> dict[str, float]:
        baskets, found = self.data.baskets, self.found
        return {
            "baskets": whole_where_possible(baskets.total),
            "items": int(np.count_nonzero(baskets.counts)),
            "min_support": round(found.support, 12),
            "min_count": whole_where_possible(found.least_count),
            "cycles": found.cycles,
            "itemsets": len(found.itemsets),
            "rules": found.rules.number,
        }

    @property
    def warnings(self) -> list[str]:
        number, found = self.learner.number, self.found.rules.number
        if found >= (1 if number is None else number) or self.learner.max_size == 1:
            return list(self.data.dataset.warnings)
        flag = "--support" if self.learner.support else "--lowest-support"
        cures = [flag] * (self.found.least_count != 1) + [f"--{n}" for n in self.learner.bounds]
        warning = (
            f"Found {counted(found, 'rule') if found else 'no rules'} at a support of "
            f"{self.found.support:.4g}. For more, lower {' or '.join(cures)}."
        )
        if not found:
            share = self.data.baskets.counts.max() / self.data.baskets.total
            warning += f" The commonest item has a support of {share:.4g}."
        return [*self.data.dataset.warnings, warning]

    def text(self) -> str:
        data = self.data
        sizes = counted(len(data.baskets), "basket"), counted(self.summary["items"], "item")
        run = {
            "Scheme": one_line(str(self.learner)),
            "Filters": line_each(self.filters),
            **data_fields(data.dataset, {n: r for n, r in data.roles.items() if r != "items"}),
            "Shape": f"{data.shape}: {', '.join(sizes)}",
        }
        if not data.dataset.attributes:
            del run["Attributes"]
        model = section("Associator model (full training set)", self.model_text())
        return joined(run_information(run), model)

    def model_text(self, as_weka: bool = False) -> str:
        """Weka rounds the support to two places, and heads even an empty list of rules."""
        found = self.found
        support = decimals(found.support, 2) if as_weka else f"{found.support:.4g}"
        search = [
            f"Minimum support: {support} ({decimals(found.least_count)} instances)",
            *(f"Minimum metric <{name}>: {at:g}" for name, at in self.learner.bounds.items()),
            f"Number of cycles performed: {found.cycles}",
        ]
        levels = list(self._level_texts())
        rules = "\n".join(self._rule_lines())
        return joined(
            "\n".join(search),
            *(["Generated sets of large itemsets:", *levels] if levels else []),
            f"Best rules found:\n\n{rules}" if rules or as_weka else "No rules found.",
        )

    def content(self) -> dict[str, Any]:
        data = self.data
        return {
            "data": data_content(data.dataset, data.roles) | {"shape": data.shape},
            "filters": [each.spec() for each in self.filters],
            "learner": self.learner.spec(),
            "summary": self.summary,
            "itemsets_by_size": self.found.itemsets.sizes,
            "rules": self.rules,
            "itemsets": self.itemsets if self.learner.itemsets else None,
        }

    def columns(self) -> dict[str, Any]:
        columns = self._itemset_columns() if self.learner.itemsets else self._rule_columns
        return {
            name: list(map(", ".join, cells)) if name in _LISTS else cells
            for name, cells in columns.items()
        }

    def figures(self) -> dict[str, float]:
        """A measure's figure is its least among the listed rules."""
        least = {name: np.fmin.reduce(self._measure(name), initial=np.nan) for name in _MEASURES}
        return self.summary | least

    def charts(self) -> list[Chart]:
        rules = Series("", self._measure("support"), self._measure("confidence"), "points")
        title = f"{counted(self.found.rules.number, 'rule')} of {self.data.dataset.name}"
        return [Chart(title, [rules], Axis("Support"), Axis("Confidence"))]

    def _measure(self, name: str) -> np.ndarray:
        return self.found.rules.measure(name, self.data.baskets.total)

    def _names(self, items: np.ndarray) -> list[list[str]]:
        return np.array(self.data.baskets.items, object)[items].tolist()

    @cached_property
    def _rule_columns(self) -> dict[str, list[Any]]:
        rules = self.found.rules
        premises, consequents = ([list[str]()] * rules.number for _ in range(2))
        for size, level in enumerate(self.found.itemsets.levels):
            own = np.flatnonzero(rules.sizes == size)
            names = self._names(level.items[rules.positions[own]])
            concluded = (rules.concluded[own, None] >> np.arange(size) & 1).astype(bool)
            for side, marks in ((premises, ~concluded), (consequents, concluded)):
                for at, items, wanted in zip(own.tolist(), names, marks.tolist(), strict=True):
                    side[at] = list(compress(items, wanted))
        counts = rules.premise_counts, rules.consequent_counts, rules.counts
        return {
            "rank": list(range(1, rules.number + 1)),
            "premise": premises,
            "consequent": consequents,
            **dict(zip(_COUNTS, map(whole_where_possible, counts), strict=True)),
            **{name: self._measure(name).tolist() for name in _MEASURES},
        }

    def _itemset_columns(self) -> dict[str, list[Any]]:
        levels = self.found.itemsets.levels[1:]
        items = [names for level in levels for names in self._names(level.items)]
        counts = np.concatenate([[], *(level.counts for level in levels)])
        return {
            "items": items,
            "size": list(map(len, items)),
            "count": whole_where_possible(counts),
            "support": (counts / self.data.baskets.total).tolist(),
        }

    def _level_texts(self) -> Iterator[str]:
        for size, level in enumerate(self.found.itemsets.levels[1:], start=1):
            yield f"Size of set of large itemsets L({size}): {len(level.counts)}"
            if self.learner.itemsets:
                lines = map(self._side, self._names(level.items), _shown(level.counts, 4))
                yield "\n".join([f"Large Itemsets L({size}):", *lines])

    def _side(self, items: list[str], count: str) -> str:
        # Without `column=`, a space would not show where an item ends.
        return one_line(f"{(' ' if self.data.baskets.columns else ', ').join(items)} {count}")

    def _rule_lines(self) -> Iterator[str]:
        columns, rules, total = self._rule_columns, self.found.rules, self.data.baskets.total
        shown = {name: _shown(self._measure(name), 2) for name in _MEASURES[1:]}
        surplus = (self._measure("leverage") * total).astype(np.int64).tolist()
        parts = {
            "confidence": "conf:({})",
            "lift": "lift:({})",
            "leverage": "lev:({}) [{}]",
            "conviction": "conv:({})",
        }
        ranked = self.learner.measure
        parts[ranked] = f"<{'' if ranked == 'confidence' else ' '}{parts[ranked]}>"
        width = int(math.log(self.learner.number or rules.number or 1, 10)) + 1
        line = f"{{:{width}}}. {{}} ==> {{}}    {' '.join(parts.values())}"
        return map(
            line.format,
            columns["rank"],
            map(self._side, columns["premise"], _shown(rules.premise_counts, 4)),
            map(self._side, columns["consequent"], _shown(rules.counts, 4)),
            *(shown["confidence"], shown["lift"], shown["leverage"], surplus, shown["conviction"]),
        )


def _shown(values: np.ndarray, places: int) -> list[str]:
    """Each distinct value is formatted once, since many rules share few values."""
    texts = {value: decimals(value, places) for value in set(values.tolist())}
    return [texts[value] for value in values.tolist()]
