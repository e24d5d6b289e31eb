"""`mlrun curve`."""

import shlex
from typing import Any

import click

from mlrun.analysis.options import CURVE_KINDS, CurveOptions
from mlrun.api.curve import curve
from mlrun.cli import options
from mlrun.cli.learner_arguments import (
    DEFAULTED_LEARNER_HELP,
    build_with_words,
    data_and_words,
    learner_command,
    learner_option,
)
from mlrun.cli.learner_or_model import data_and_learner, model_option
from mlrun.cli.terminal import show
from mlrun.experiments.entrants import Named
from mlrun.validation.learner import learners
from mlrun.validation.learner_registry import DEFAULT_LEARNER


@learner_command(
    "curve",
    click.argument(
        "kind", metavar="KIND", type=click.Choice(list(CURVE_KINDS), case_sensitive=False)
    ),
)
@learner_option(f"{DEFAULTED_LEARNER_HELP} Repeatable.", multiple=True)
@model_option("Use a saved model instead.")
@options.filter_option
@options.declared(CurveOptions)
@options.format_option()
@options.plot_option
@options.costs_option
@options.run_options
@options.shorthand_options
@options.role_options
@options.validation_options()
@options.reading_options
def command(
    kind: str, arguments: tuple[str, ...], learner: tuple[str, ...], format: str, **settings: Any
) -> None:
    """Draw a curve that shows why a learner scores as it does.

    \b
    KIND is one of:
      roc, pr        each class against the others, with the area
      threshold      precision, recall, F-measure and cost by threshold
      calibration    how often a class occurs, by its predicted probability
      learning       in- and out-of-sample scores by training size
      validation     the same, by the option that --vary names
      bias-variance  the parts of the error; validation is bootstrap by default

    \b
    Examples:
      mlrun curve roc diabetes.arff --learner J48 --learner logistic --plot roc.png
      mlrun curve learning vote.arff --learner naive-bayes --format csv
      mlrun curve validation diabetes.arff --learner knn --vary k=1,3,9,27,81
    """
    data, words = data_and_words(arguments)
    if not learner and data_and_learner(arguments, None, settings)[1]:
        learner = (DEFAULT_LEARNER,)
    if words and len(learner) > 1:
        raise click.UsageError(
            f"there is no option {words[0]}.\n  With several learners, the options of each go in "
            "one string with its name: --learner 'knn -k 3'."
        )
    built = build_with_words(learners, learner[0], words) if words else None

    chosen = [Named(f"{learner[0]} {shlex.join(words)}", built)] if built else learner or None
    show(curve(kind, data, chosen, **settings), format)
