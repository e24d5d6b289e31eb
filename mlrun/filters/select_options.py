"""The options that the filter `select` and the command `rank` share. They need no numpy."""

from dataclasses import dataclass
from typing import Literal

from mlrun.spec.options import option

Method = Literal["info-gain", "gain-ratio", "correlation", "forward", "backward", "genetic"]
SEARCHES = ("forward", "backward", "genetic")
SEARCH_OPTIONS = ("learner", "metric", "folds", "patience", "population", "generations")


@dataclass(frozen=True, kw_only=True)
class SelectOptions:
    method: Method | None = option(
        None, "By default info-gain; correlation for a numeric class; forward if given a learner."
    )
    top: int | None = option(
        None, "How many columns to keep; for the genetic search, how many at most.", at_least=1
    )
    threshold: float | None = option(
        None, "Keep the columns of a ranking whose score is above this in size.", at_least=0
    )
    metric: str | None = option(None, "What a search judges by; accuracy or rmse by default.")
    folds: int = option(5, "The folds with which a search validates each set.", at_least=2)
    patience: int = option(
        1, "Forward and backward stop after this many steps without gain.", at_least=1
    )
    population: int = option(20, "Sets in each genetic generation.", at_least=2, at_most=10_000)
    generations: int = option(20, "Generations of the genetic search.", at_least=1)
