"""What clusterers and detectors have in common."""

from dataclasses import dataclass

from mlrun.filters.filter import Filter
from mlrun.mining.points.space import Points
from mlrun.spec.component import Component
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError


@dataclass(frozen=True, kw_only=True)
class Method(Component):
    normalise: bool = option(True, "Scale each numeric attribute by its range.")
    baskets: bool = option(
        True, "Where an attribute has only one label, take a missing cell as a second one."
    )
    filters: tuple[Filter, ...] = option((), "Filters to apply first; --filter sets them too.")

    def refuse_weights(self, points: Points, alternative: str = "") -> None:
        if (points.weights != points.weights[0]).any():
            raise MlrunError(
                f"{self.name} cannot use row weights, and these rows have them.",
                f"Remove them with mlrun convert --weights drop{alternative}.",
            )
