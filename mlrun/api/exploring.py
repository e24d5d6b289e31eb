"""The settings that `cluster`, `outliers` and `project` share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from mlrun.api.settings import Settings
from mlrun.data.load import read
from mlrun.data.read_options import ReadOptions
from mlrun.data.roles import Roles
from mlrun.filters.filter import Filter, filters
from mlrun.mining.points.method import Method
from mlrun.mining.points.rows import Rows, prepare
from mlrun.reports.explored import RowsReport
from mlrun.spec.component import configure, with_options
from mlrun.spec.options import options_of
from mlrun.spec.registry import Registry, Spec
from mlrun.support.files import PathLike
from mlrun.support.outputs import check_csv_name, check_outputs, write_text
from mlrun.validation.run_options import RunOptions

Built = TypeVar("Built", bound=Method)


class Exploration:
    """How to read the data and where to write, checked before any data is loaded."""

    def __init__(
        self,
        given: Settings,
        inputs: Sequence[object],
        table: PathLike | None,
        plot: PathLike | None,
    ) -> None:
        self.reading, self.roles = given.take(ReadOptions), given.take(Roles)
        self._run_settings = given.take_named(*options_of(RunOptions))
        self.run = configure(RunOptions, self._run_settings)
        specs = given.take_list("filters")
        self.filters = tuple(map(filters.build, specs))
        self._table, self._plot = table, plot
        check_outputs([table, plot], [*inputs, *specs])
        check_csv_name(table)
        if plot is not None:
            from mlrun.reports.charts.figures import check_plot

            check_plot(plot)

    def method(self, registry: Registry[Built], spec: Spec, own: dict[str, Any]) -> Built:
        """The given filters come before the spec's. A given seed replaces the spec's, and
        otherwise the spec's is that of the whole run."""
        method = with_options(registry.build(spec), own)
        if seed := options_of(type(method)).get("seed"):
            if "seed" in self._run_settings:
                method = with_options(method, {"seed": self.run.seed})
            self.run = replace(self.run, seed=getattr(method, seed.field))
        return replace(method, filters=(*self.filters, *method.filters))

    def rows(self, data: Any, steps: Sequence[Filter], baskets: bool = True) -> Rows:
        dataset = read(data, self.reading, self.roles)
        return prepare(dataset, self.roles, steps, self.run.seed, baskets)

    def write(self, report: RowsReport) -> None:
        if self._table is not None:
            from mlrun.data.writers.csv import csv_pieces

            write_text(self._table, csv_pieces(report.row_columns()))
        if self._plot is not None:
            from mlrun.reports.charts.figures import save_charts

            save_charts(self._plot, report.charts())
