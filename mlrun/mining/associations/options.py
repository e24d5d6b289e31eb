"""The options that say how a file holds its baskets."""

from dataclasses import dataclass
from typing import Literal

from mlrun.spec.options import option

Shape = Literal["table", "matrix", "baskets", "pairs"]


@dataclass(frozen=True, kw_only=True)
class ShapeOptions:
    shape: Shape | None = option(
        None,
        "Rows of labels (table), a column for each item (matrix), a list of items on each line "
        "(baskets) or a row for each item of a basket (pairs). By default the file tells.",
    )
    basket_column: tuple[str, ...] = option((), "In pairs, the columns that name the basket.")
    item_column: str | None = option(None, "In pairs, the column that names the item.")
