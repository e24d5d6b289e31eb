"""The settings that `cluster`, `outliers` and `project` share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from mlrun.api.settings import Settings
from mlrun.data.load import read
from mlrun.data.read_options import ReadOptions
from mlrun.data.roles import Roles
from mlrun.filters.filter import Filter
from mlrun.mining.points.method import Method
from mlrun.mining.points.rows import Rows, prepare
from mlrun.spec.component import with_options
from mlrun.spec.options import options_of
from mlrun.validation.run_options import RunOptions

Built = TypeVar("Built", bound=Method)


class Exploration:
    """How to read and filter the data, checked before any is loaded."""

    def __init__(self, given: Settings) -> None:
        self._has_seed = given.copy().take_value("seed") is not None
        self.reading, self.roles = given.take(ReadOptions), given.take(Roles)
        self.run, self.filters = given.take(RunOptions), given.take_filters()

    def method(self, method: Built, own: dict[str, Any]) -> Built:
        """The given filters come before the spec's. A given seed replaces the spec's, and
        otherwise the spec's is that of the whole run."""
        method = with_options(method, own)
        if seed := options_of(type(method)).get("seed"):
            if self._has_seed:
                method = with_options(method, {"seed": self.run.seed})
            self.run = replace(self.run, seed=getattr(method, seed.field))
        return replace(method, filters=(*self.filters, *method.filters))

    def rows(self, data: Any, steps: Sequence[Filter], baskets: bool = True) -> Rows:
        dataset = read(data, self.reading, self.roles)
        return prepare(dataset, self.roles, steps, self.run.seed, baskets)
