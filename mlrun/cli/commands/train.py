"""`mlrun train`."""

from typing import Any

import click

from mlrun.api.train import train
from mlrun.cli import options
from mlrun.cli.learner_arguments import (
    build_with_words,
    data_and_words,
    learner_command,
    learner_option,
)
from mlrun.cli.terminal import show
from mlrun.support.outputs import check_outputs
from mlrun.validation.learner import learners
from mlrun.validation.learner_registry import DEFAULT_LEARNER


@learner_command("train")
@learner_option(default=DEFAULT_LEARNER)
@options.filter_option
@options.output_option("-o", "--output", required=True, help="Where to save it.")
@options.format_option()
@options.show_model_option
@options.run_options
@options.shorthand_options
@options.role_options
@options.reading_options
def command(arguments: tuple[str, ...], learner: str, format: str, **settings: Any) -> None:
    """Fit a learner on all rows and save the model.

    \b
    Examples:
      mlrun train iris.arff -o best.model
      mlrun train iris.arff --learner J48 -o iris.model
      mlrun train vote.arff --learner knn -k 5 --filter impute -o vote.model
    """
    data, words = data_and_words(arguments)
    if settings["output"] in ("-", "/dev/stdout", "/dev/fd/1"):
        raise click.UsageError("standard output takes the report, so give -o a file for the model.")
    check_outputs([settings["output"]], [learner, *settings["filters"]])
    built = build_with_words(learners, learner, words)

    show(train(data, built, **settings), format)
