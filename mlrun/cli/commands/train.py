"""`mlrun train`."""

from typing import Any

import click

from mlrun.api.train import train
from mlrun.cli import options
from mlrun.cli.learner_arguments import (
    learner_command,
    learner_option,
)
from mlrun.cli.learner_or_model import data_and_learner
from mlrun.cli.terminal import show


@learner_command("train")
@learner_option()
@click.option(
    "--update",
    type=click.Path(),
    metavar="MODEL",
    help="Instead, let this saved model go on learning from DATA.",
)
@options.filter_option
@options.output_option("-o", "--output", required=True, help="Where to save it.")
@options.format_option()
@options.show_model_option
@options.run_options
@options.shorthand_options
@options.role_options
@options.reading_options
def command(arguments: tuple[str, ...], learner: str | None, format: str, **settings: Any) -> None:
    """Fit a learner on all rows and save the model.

    \b
    Examples:
      mlrun train iris.arff -o best.model
      mlrun train iris.arff --learner J48 -o iris.model
      mlrun train vote.arff --learner knn -k 5 --filter impute -o vote.model
      mlrun train this-week.csv --update last-week.model -o new.model
    """
    if settings["output"] in ("-", "/dev/stdout", "/dev/fd/1"):
        raise click.UsageError("standard output takes the report, so give -o a file for the model.")
    data, built = data_and_learner(
        arguments, learner, settings | {"model": settings["update"]}, "output"
    )

    show(train(data, built, **settings), format)
