"""`mlrun evaluate`."""

from typing import Any

import click

from mlrun.cli import options
from mlrun.cli.learner_arguments import (
    build_with_words,
    data_and_words,
    learner_command,
    learner_option,
)
from mlrun.cli.terminal import show
from mlrun.spec.requirements import Requirement
from mlrun.support.files import check_outputs
from mlrun.support.threads import using_jobs

_NO_LEARNER = "Missing option '--learner'. Try --learner J48, or list them all: mlrun learners"


@learner_command("evaluate")
@learner_option()
@click.option("--model", type=click.Path(), metavar="FILE", help="Score a saved model instead.")
@options.filter_option
@options.format_option()
@options.output_option("--predictions", help="Write each test row's prediction to this CSV file.")
@options.require_option
@options.costs_option
@options.show_model_option
@options.run_options
@options.role_options
@options.validation_options()
@options.reading_options
def command(
    arguments: tuple[str, ...],
    learner: str | None,
    format: str,
    require: list[Requirement],
    **settings: Any,
) -> None:
    """Validate a learner on a data set and report its figures.

    DATA is an ARFF, CSV, Excel or Parquet file, a folder of texts, or - for standard input.
    `mlrun learners` lists the learners and their options.

    \b
    Examples:
      mlrun evaluate iris.arff --learner knn -k 3
      mlrun evaluate vote.arff --learner 'J48 -U' --validation holdout
      mlrun evaluate iris.csv --learner naive-bayes --require 'accuracy>=0.9'
    """
    data, words = data_and_words(arguments)
    if learner is None and (words or settings["model"] is None):
        raise click.UsageError(f"No such option: {words[0]}" if settings["model"] else _NO_LEARNER)
    check_outputs([settings["predictions"]], [learner, *settings["filters"]])

    from mlrun.api.evaluate import evaluate
    from mlrun.validation.learner import learners

    with using_jobs(settings["jobs"]):
        built = None if learner is None else build_with_words(learners, learner, words)
        show(evaluate(data, built, **settings), format, require)
