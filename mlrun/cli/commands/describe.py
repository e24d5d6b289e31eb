"""`mlrun describe`."""

from typing import Any

import click

from mlrun.api.describe import describe
from mlrun.cli import options
from mlrun.cli.terminal import show
from mlrun.spec.options import options_of
from mlrun.spec.requirements import Requirement
from mlrun.validation.run_options import RunOptions


@click.command("describe", cls=options.Command)
@options.data_argument()
@options.format_option("yaml")
@options.html_option
@options.require_option
@options.declared([options_of(RunOptions)["jobs"]])
@options.role_options
@options.reading_options
def command(data: str, format: str, require: list[Requirement], **settings: Any) -> None:
    """Show what a data set's columns hold, and what is amiss.

    DATA is an ARFF, CSV, Excel or Parquet file, a folder of texts, or - for standard input.

    \b
    Examples:
      mlrun describe labor.arff
      mlrun describe iris.csv --format csv
      mlrun describe iris.csv --format yaml > plan.yaml
      mlrun describe diabetes.arff --require 'duplicate_rows<=0'
    """
    show(describe(data, **settings), format, require)
