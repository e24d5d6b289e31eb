"""The options of `associate`, apart from the work so that `--help` needs no numpy."""

from dataclasses import dataclass
from typing import Literal

from mlrun.spec.options import option

Measure = Literal["confidence", "lift", "leverage", "conviction"]
Shape = Literal["table", "matrix", "baskets", "pairs"]


@dataclass(frozen=True, kw_only=True)
class AprioriOptions:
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


@dataclass(frozen=True, kw_only=True)
class ShapeOptions:
    shape: Shape | None = option(
        None,
        "Rows of labels (table), a column for each item (matrix), a list of items on each line "
        "(baskets) or a row for each item of a basket (pairs). By default the file tells.",
    )
    basket_column: tuple[str, ...] = option((), "In pairs, the columns that name the basket.")
    item_column: str | None = option(None, "In pairs, the column that names the item.")
