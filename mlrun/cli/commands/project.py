"""`mlrun project`."""

from typing import Any

import click

from mlrun.api.project import project
from mlrun.cli import exploring, options
from mlrun.cli.terminal import show
from mlrun.mining.points.options import ProjectOptions
from mlrun.spec.requirements import Requirement


@click.command("project", cls=options.Command)
@options.data_argument()
@options.declared(ProjectOptions)
@options.output_option("--coordinates", help="Write each row's components to this CSV file.")
@exploring.exploring_options("and to mark the scatter by")
def command(data: str, format: str, require: list[Requirement], **settings: Any) -> None:
    """Draw the rows on their principal components, and say how much that keeps.

    Without --class, every column counts.

    \b
    Examples:
      mlrun project iris.arff --class last --plot iris.png
      mlrun project glass.arff --class last --variance 0.9 --coordinates glass.csv
    """

    show(project(data, **settings), format, require)
