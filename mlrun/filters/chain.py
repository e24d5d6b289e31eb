"""Several filters as one."""

from dataclasses import dataclass, replace
from typing import Any

from mlrun.data.task import Task
from mlrun.filters.filter import Chain, Filter, fit_filters
from mlrun.filters.filter import filters as registry
from mlrun.spec.options import REQUIRED, option
from mlrun.validation.own_seed import own_seed_option


@registry.register("chain")
@dataclass(frozen=True, kw_only=True)
class FilterChain(Filter):
    """Fit several filters in turn. Its own seed replaces theirs.

    Weka calls this MultiFilter.
    """

    filters: tuple[Filter, ...] = option(REQUIRED, "The filters, in the order in which they act.")
    own_seed: int | None = own_seed_option()

    def steps(self) -> list[Filter]:
        """The filters with their seeds, and those of inner chains in their place."""
        steps: list[Filter] = []
        step: Any
        for step in self.filters:
            if self.own_seed is not None and hasattr(step, "own_seed"):
                step = replace(step, own_seed=self.own_seed)
            steps += step.steps() if isinstance(step, FilterChain) else [step]
        return steps

    def fit(self, train: Task, seed: int) -> tuple[Chain, Task]:
        return fit_filters(self.steps(), train, seed)
