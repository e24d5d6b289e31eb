"""The commands on saved models: `train`, `predict` and `show`."""

from typing import Any

import click

import mlrun
from mlrun.analysis.options import PredictOptions
from mlrun.api.predict import Predictor
from mlrun.api.settings import learner_unless_model
from mlrun.cli import options
from mlrun.cli.command import command
from mlrun.cli.learner_arguments import data_and_learner, learner_command, learner_option
from mlrun.cli.terminal import say, write
from mlrun.reports.report import Report
from mlrun.support.outputs import write_text


@learner_command()
@learner_option()
@options.file_option(
    "--update", metavar="MODEL", help="Instead, let this saved model go on learning from DATA."
)
@options.filter_option
@options.output_option("-o", "--output", required=True, help="Where to save it.")
@options.format_option()
@options.show_model_option
@options.fitting_options()
def train(arguments: tuple[str, ...], learner: str | None, **settings: Any) -> Report:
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
    spec = learner_unless_model(learner, settings["update"])
    return mlrun.train(*data_and_learner(arguments, spec), **settings)


@command
@click.argument("model", type=click.Path())
@options.data_argument()
@options.output_option("-o", "--output", help="Write to this file, not to standard output.")
@options.declared(PredictOptions)
@options.jobs_option
@options.reading_options
def predict(output: str | None, **settings: Any) -> None:
    """Apply a saved model to new rows, and write its predictions as CSV.

    Columns are matched by name, and the class column may be absent.

    \b
    Examples:
      mlrun predict iris.model iris.csv --reasons 2
      cat new.csv | mlrun predict iris.model - -o predictions.csv
    """
    predictor = Predictor(output=output, **settings)
    if output is None:
        for piece in predictor.csv():
            write(piece, "csv")
    else:
        write_text(output, predictor.csv())
    for remark, kind in predictor.remarks.items():
        say(kind, remark)


@command
@click.argument("model", type=click.Path())
@options.format_option()
@options.show_model_option
def show(**settings: Any) -> Report:
    """Print a saved model with its spec, schema, size and training time.

    \b
    Example:
      mlrun show iris.model
    """
    return mlrun.show(**settings)
