"""The files that a call writes beside its report. What writes them loads only if asked for."""

import os
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

from mlrun.reports.report import Report
from mlrun.support.extras import require_extra
from mlrun.support.files import PathLike
from mlrun.support.outputs import check_csv_name, check_not_a_table, check_outputs, write_text

_PAGES = {"evaluate": "evaluation", "describe": "description"}


class Outputs:
    """Making it refuses, before any work, each file that could not be written or would replace
    one of the `inputs`. These are the call's arguments, and may hold lists and mappings.

    `rows` is a CSV file with a result for each row. The `others` the caller writes itself."""

    def __init__(
        self,
        *inputs: object,
        rows: PathLike | None = None,
        plot: PathLike | None = None,
        html: PathLike | None = None,
        others: Sequence[PathLike | None] = (),
    ) -> None:
        self._rows, self._plot, self._html = rows, plot, html
        self.paths = [path for path in (rows, plot, html, *others) if path is not None]
        self.protect(*inputs)
        check_csv_name(rows)
        if plot is not None:
            from mlrun.reports.charts.figures import picture_format

            picture_format(plot)
            require_extra("plot", "matplotlib", "--plot")
        if html is not None:
            check_not_a_table(html)
            for module in ("jinja2", "matplotlib"):
                require_extra("plot", module, "--html")

    def protect(self, *inputs: object) -> None:
        """For inputs that become known only later."""
        check_unused(self.paths, *inputs)

    def write(self, report: Report) -> None:
        if self._rows is not None:
            from mlrun.data.writers.csv import csv_pieces

            write_text(self._rows, csv_pieces(report.row_columns()))
        if self._plot is not None:
            from mlrun.reports.charts.figures import save_charts

            save_charts(self._plot, report.charts())

    def write_page(
        self, report: Report, name: str, arguments: Sequence[Any], settings: Mapping[str, Any]
    ) -> None:
        """`name`, `arguments` and `settings` make up the command that repeats the run."""
        if self._html is not None:
            from mlrun.reports.html.command import repeating_command

            command = repeating_command(name, arguments, {**settings, "html": self._html})
            page = import_module(f"mlrun.reports.html.{_PAGES.get(name, 'comparison')}")
            page.write(self._html, report, command)


def check_unused(outputs: Sequence[PathLike | None], *inputs: object) -> None:
    if any(each is not None for each in outputs):
        check_outputs(outputs, _leaves(inputs))


def _leaves(value: object) -> list[object]:
    if isinstance(value, Mapping):
        # Of the settings only `test` may be a folder: the . of --missing is none.
        leaves = ((key, leaf) for key in value for leaf in _leaves(value[key]))
        return [leaf for key, leaf in leaves if key == "test" or not _is_folder(leaf)]
    if isinstance(value, list | tuple):
        return [leaf for each in value for leaf in _leaves(each)]
    return [value]


def _is_folder(value: object) -> bool:
    return isinstance(value, str) and os.path.isdir(value or ".")  # noqa: PTH112  may be a long spec
