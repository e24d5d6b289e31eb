"""The options for reading ratings and for listing a user's top items."""

from dataclasses import dataclass
from typing import Literal

from mlrun.spec.options import option


@dataclass(frozen=True, kw_only=True)
class RatingColumns:
    user_column: str | None = option(None, "Who rates. By default found by name, or the first.")
    item_column: str | None = option(None, "What is rated. By default by name, or the second.")
    rating_column: str | None = option(None, "The rating. By default by name, or the third.")
    repeated: Literal["last", "mean", "refuse"] = option(
        "last", "Which rating counts where a user has rated an item more than once."
    )


@dataclass(frozen=True, kw_only=True)
class ListOptions:
    user: tuple[str, ...] = option((), "List these users' top items instead of validating.")
    top: int = option(10, "How many items to list for a user.", at_least=1)
    min_neighbours: int = option(
        5, "Items that fewer neighbours vouch for are listed after the others.", at_least=1
    )
