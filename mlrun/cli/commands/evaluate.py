"""`mlrun evaluate`."""

from typing import Any

import click

from mlrun.api.evaluate import evaluate
from mlrun.api.settings import Settings
from mlrun.cli import options
from mlrun.cli.learner_arguments import learner_command, learner_option
from mlrun.cli.learner_or_model import data_and_learner, model_option
from mlrun.cli.terminal import show
from mlrun.spec.requirements import Requirement
from mlrun.support.threads import using_jobs
from mlrun.validation.metrics import METRICS


@learner_command("evaluate")
@learner_option()
@model_option("Score a saved model instead.")
@options.filter_option
@options.format_option()
@options.output_option("--predictions", help="Write each test row's prediction to this CSV file.")
@options.html_option
@options.require_option
@click.option(
    "--previous",
    type=click.Path(),
    metavar="FILE",
    is_eager=True,  # --require looks for it
    help="An earlier run's JSON report, whose figures are shown too. A condition may then be like "
    "'roc_area>=previous-0.01'.",
)
@options.costs_option
@options.show_model_option
@options.run_options
@options.shorthand_options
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
      mlrun evaluate iris.arff
      mlrun evaluate iris.arff --learner knn -k 3
      mlrun evaluate vote.arff --learner 'J48 -U' --validation holdout
      mlrun evaluate iris.csv --learner naive-bayes --require 'accuracy>=0.9'
    """
    _check_figures(require, settings)
    data, built = data_and_learner(arguments, learner, settings, "predictions", "html")

    with using_jobs(settings["jobs"]):
        show(evaluate(data, built, **settings), format, require)


def _check_figures(require: list[Requirement], settings: dict[str, Any]) -> None:
    """A misspelt figure must not cost the run. Its task and label are for the data to tell."""
    if require and not Settings(settings).take_scheme().has_own_figures:
        for each in require:
            each._replace(name=each.name.partition("[")[0]).figure_in(dict.fromkeys(METRICS, 0))
