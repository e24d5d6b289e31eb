"""Powers and products of numeric columns."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.encoding import ColumnStatistics
from mlrun.data.table import Table, side_by_side
from mlrun.data.task import Task
from mlrun.filters.column_filter import NUMERIC, ColumnFilter
from mlrun.filters.filter import Transform, filters
from mlrun.filters.shared_output import fitted_once
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.memory import require_memory_per_job
from mlrun.support.stored import stored
from mlrun.support.text import counted, listed, one_line

MOST_TERMS = 100_000
_MOST_DIGITS_LOST = 4
_LARGEST = np.finfo(np.float64).max


@stored("polynomial-terms")
@dataclass(frozen=True, eq=False)
class PolynomialTerms(Transform):
    columns: np.ndarray
    centres: np.ndarray
    terms: tuple[tuple[int, ...], ...]
    """Each term's factors, as places in `columns`. A term follows the one that it extends."""
    attributes: tuple[Attribute, ...]

    def apply(self, features: Table) -> Table:
        if not self.terms:
            return features
        require_memory_per_job(
            16 * len(features) * len(self.terms),
            f"a polynomial of {len(self.terms):,} terms",
            "Lower --degree, or name fewer --columns.",
        )
        cells = np.empty((len(features), len(self.terms)), order="F")
        with np.errstate(over="ignore"):
            values = features.select(self.columns.tolist()).values - self.centres
            values = values.clip(-_LARGEST, _LARGEST)
            made: dict[tuple[int, ...], np.ndarray] = {(at,): x for at, x in enumerate(values.T)}
            for term, column in zip(self.terms, cells.T, strict=True):
                product = made[term[:-1]] * made[term[-1:]]
                made[term] = product.clip(-_LARGEST, _LARGEST, out=column)
        return side_by_side([features, Table(self.attributes, cells)])

    def describe(self) -> str:
        names = listed(one_line(each.name) for each in self.attributes)
        return f"Added {counted(len(self.terms), 'polynomial term')}{': ' * bool(names)}{names}."


@filters.register("polynomial")
@dataclass(frozen=True, kw_only=True)
class Polynomial(ColumnFilter):
    """Add the powers and products of numbers, so that a linear model can fit curves."""

    degree: int = option(2, "The most factors in a term; 1 adds nothing.", at_least=1, at_most=50)
    products: bool = option(True, "Also multiply different columns, as in x*y and x^2*y.")
    centre: bool | None = option(
        None,
        "Whether to measure a column from the middle of its range. By default only where its "
        "plain powers would be too alike to fit, as those of years are.",
    )

    def fit(self, train: Task, seed: int) -> tuple[PolynomialTerms, Task]:
        columns = self.chosen(train, NUMERIC)
        terms, chosen = self._terms(len(columns)), train.features.select(columns.tolist())
        ranges = ColumnStatistics.of(chosen, train.weights)
        centres = list(map(self._centre, ranges.lows.tolist(), ranges.highs.tolist()))
        factors = [
            f"({each.name}{-centre:+.15g})" if centre else each.name
            for each, centre in zip(chosen.attributes, centres, strict=True)
        ]
        attributes = tuple(Attribute(_name(term, factors)) for term in terms)
        transform = PolynomialTerms(columns, np.array(centres), terms, attributes)
        return fitted_once(transform, train, (columns.tolist(), centres, terms))

    def _terms(self, width: int) -> tuple[tuple[int, ...], ...]:
        degrees = range(2, self.degree + 1)
        count = sum(math.comb(width + d - 1, d) if self.products else width for d in degrees)
        if count > MOST_TERMS:
            raise MlrunError(
                f"a polynomial of degree {self.degree} in {width:,} columns has more than "
                f"{MOST_TERMS:,} terms.",
                "Lower --degree, name fewer --columns, or add --no-products.",
            )
        if not self.products:
            return tuple((at,) * degree for degree in degrees for at in range(width))
        return tuple(t for d in degrees for t in combinations_with_replacement(range(width), d))

    def _centre(self, low: float, high: float) -> float:
        """0, or a round number near the middle of the range."""
        middle, radius = low / 2 + high / 2, high / 2 - low / 2
        if not radius or self.centre is False:
            return 0.0
        # Each further power multiplies the terms' condition number by about this much.
        growth = 2 + 4 * (abs(middle) / radius)
        if self.centre or (self.degree - 1) * math.log10(growth) > _MOST_DIGITS_LOST:
            return round(middle, 1 - math.floor(math.log10(radius)))
        return 0.0


def _name(term: tuple[int, ...], factors: list[str]) -> str:
    powers = Counter(term).items()
    return "*".join(factors[at] + f"^{power}" * (power > 1) for at, power in powers)
