"""`mlrun evaluate`."""

from typing import Any

import click

import mlrun
from mlrun.api.settings import Settings, learner_unless_model
from mlrun.cli import options
from mlrun.cli.learner_arguments import data_and_learner, learner_command, learner_option
from mlrun.reports.report import Report
from mlrun.validation.metrics import METRICS


@learner_command()
@learner_option()
@options.file_option("--model", help="Score a saved model instead.")
@options.filter_option
@options.format_option()
@options.predictions_option
@options.html_option
@options.require_option
@options.file_option(
    "--previous",
    is_eager=True,  # --require looks for it
    help="An earlier run's JSON report, whose figures are shown too. A condition may then be like "
    "'roc_area>=previous-0.01'.",
)
@options.costs_option
@options.show_model_option
@options.fitting_options(options.validation_options())
def evaluate(arguments: tuple[str, ...], learner: str | None, **settings: Any) -> Report:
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
    # A misspelt figure must not cost the run. Its task and label are for the data to tell.
    for each in click.get_current_context().meta["require"]:
        if not Settings(settings).take_scheme().has_own_figures:
            each._replace(name=each.name.partition("[")[0]).name_in(dict.fromkeys(METRICS, 0))
    spec = learner_unless_model(learner, settings["model"])
    return mlrun.evaluate(*data_and_learner(arguments, spec), **settings)
