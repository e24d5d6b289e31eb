"""Evening out the classes by repeating rows."""

from dataclasses import dataclass

from mlrun.data.task import Task
from mlrun.filters.class_sizes import resized_classes
from mlrun.filters.filter import Filter, Unchanged, filters
from mlrun.spec.options import option


@filters.register("upsample")
@dataclass(frozen=True, kw_only=True)
class Upsample(Filter):
    """Repeat training rows of the smaller classes."""

    ratio: float = option(
        1.0, "The fewest rows of a class, as a share of the largest's.", above=0, at_most=1
    )

    def fit(self, train: Task, seed: int) -> tuple[Unchanged, Task]:
        return resized_classes(
            train, seed, self.name, lambda sizes: sizes.clip(min=sizes.max() * self.ratio)
        )
