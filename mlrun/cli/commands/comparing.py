"""The commands that print a comparison: `compare`, `experiment` and `results`."""

from typing import Any

import click

import mlrun
from mlrun.cli import options
from mlrun.cli.command import Command, command, no_such_option
from mlrun.cli.learner_arguments import LEARNER_HELP, learner_option
from mlrun.experiments.options import REPEATS, Analysis, Execution
from mlrun.reports.report import Report

_analysis_options = options.together(
    options.declared(Analysis),
    options.format_option("markdown", "latex"),
    options.output_option("--per-fold", help="Write each fold's figures to this CSV or ARFF file."),
    options.html_option,
    options.require_option,
)
_validation_options = options.validation_options(
    repeats=REPEATS, order="stratified; with a time, time"
)


class _CompareCommand(Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            advice = "A learner's options go in one string with its name: --learner 'knn -k 3'."
            raise no_such_option(error.option_name, advice) from None


@click.command(cls=_CompareCommand)
@click.argument("data", nargs=-1, required=True, type=click.Path())
@learner_option(f"{LEARNER_HELP} Repeatable.", multiple=True)
@options.file_option(
    "--model",
    "models",
    multiple=True,
    help="A saved model to score on DATA, or beside learners on --test. Repeatable.",
)
@options.filter_option
@_analysis_options
@options.costs_option
@options.declared(Execution)
@options.fitting_options(_validation_options)
def compare(data: tuple[str, ...], learner: tuple[str, ...], **settings: Any) -> Report:
    """Compare learners on the same splits of one or more data sets.

    Each is tested against the first, and saved models come first. As in Weka's Experimenter, cv
    and holdout are repeated 10 times and holdout is stratified. The exit status is 3 if some runs
    failed.

    \b
    Examples:
      mlrun compare labor.arff --learner NaiveBayes --learner IBk
      mlrun compare iris.arff vote.arff --learner c45 --learner 'knn -k 3' --metric kappa
      mlrun compare iris.arff --learner '{learner: knn, sweep: {k: [1, 3, 5]}}' --store runs.sqlite
      mlrun compare test.csv --model old.model --model new.model
    """
    if not learner and not settings["models"]:
        raise click.UsageError("Missing option '--learner' or '--model'.")
    return mlrun.compare(data, learner, **settings)


@command
@click.argument("file", type=click.Path())
@_analysis_options
@options.declared(Execution)
@options.run_options
@options.shorthand_options
@_validation_options
def experiment(**settings: Any) -> Report:
    """Run the comparison that a YAML file describes.

    Folds are kept in a store beside the file, so a second run does only what is missing.
    Options override the file. The exit status is 3 if some runs failed.

    \b
    Examples:
      mlrun experiment classifiers.yaml
      mlrun experiment neighbours.yaml --repeats 2 --format markdown
    """
    return mlrun.experiment(**settings)


@command
@click.argument("store", type=click.Path())
@_analysis_options
@click.option(
    "--learner",
    "learners",
    multiple=True,
    metavar="NAME",
    help="Show only this learner, by name or number. Repeatable.",
)
@click.option(
    "--data", multiple=True, metavar="NAME", help="Show only this data set, likewise. Repeatable."
)
@click.option(
    "--experiment", type=int, metavar="N", help="Show only this one of the store's experiments."
)
def results(**settings: Any) -> Report:
    """Analyse a store of results again, without running anything.

    It shows the latest experiment, joined with all others that were validated in the same way.

    \b
    Examples:
      mlrun results runs.sqlite --metric roc_area --baseline c45
      mlrun results runs.sqlite --format latex --per-fold folds.arff
    """
    return mlrun.results(**settings)
