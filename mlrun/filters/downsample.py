"""Evening out the classes by leaving rows out."""

from dataclasses import dataclass

from mlrun.data.task import Task
from mlrun.filters.class_sizes import resized_classes
from mlrun.filters.filter import Filter, Unchanged, filters
from mlrun.spec.options import option


@filters.register("downsample")
@dataclass(frozen=True, kw_only=True)
class Downsample(Filter):
    """Leave out random training rows of the larger classes.

    Weka calls this SpreadSubsample.
    """

    ratio: float = option(
        1.0, "The most rows of a class, as a multiple of the smallest's.", at_least=1, at_most=10**9
    )

    def fit(self, train: Task, seed: int) -> tuple[Unchanged, Task]:
        return resized_classes(
            train, seed, self.name, lambda sizes: sizes.clip(max=sizes.min() * self.ratio)
        )
