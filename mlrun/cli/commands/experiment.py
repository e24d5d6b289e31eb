"""`mlrun experiment`."""

from typing import Any

import click

from mlrun.api.experiment import experiment
from mlrun.cli import options
from mlrun.cli.comparing import (
    analysis_options,
    execution_options,
    show_comparison,
    with_experimenter_defaults,
)
from mlrun.spec.requirements import Requirement


@with_experimenter_defaults
@click.command("experiment", cls=options.Command)
@click.argument("file", type=click.Path())
@analysis_options
@execution_options
@options.shorthand_options
@options.validation_options()
def command(file: str, format: str, require: list[Requirement], **settings: Any) -> None:
    """Run the comparison that a YAML file describes.

    Folds are kept in a store beside the file, so a second run does only what is missing.
    Options override the file. The exit status is 3 if some runs failed.

    \b
    Examples:
      mlrun experiment classifiers.yaml
      mlrun experiment neighbours.yaml --repeats 2 --format markdown
    """

    show_comparison(experiment(file, **settings), format, require)
