"""The commands that show why a learner scores as it does: `curve`, `explain` and `rank`."""

import shlex
from typing import Any

import click

import mlrun
from mlrun.analysis.options import CURVE_KINDS, PLAIN_SCHEMES, CurveOptions, ExplainOptions
from mlrun.api.settings import learner_unless_model
from mlrun.cli import options
from mlrun.cli.command import no_such_option
from mlrun.cli.learner_arguments import (
    DEFAULTED_LEARNER_HELP,
    LEARNER_HELP,
    data_and_learner,
    data_and_words,
    learner_command,
    learner_option,
)
from mlrun.filters.select import Select
from mlrun.reports.report import Report
from mlrun.spec.options import options_of

_KINDS = click.Choice(list(CURVE_KINDS), case_sensitive=False)


@learner_command(click.argument("kind", metavar="KIND", type=_KINDS))
@learner_option(f"{DEFAULTED_LEARNER_HELP} Repeatable.", multiple=True)
@options.file_option("--model", help="Use a saved model instead.")
@options.filter_option
@options.declared(CurveOptions)
@options.format_option()
@options.plot_option
@options.costs_option
@options.fitting_options(options.validation_options())
def curve(
    kind: str, arguments: tuple[str, ...], learner: tuple[str, ...], **settings: Any
) -> Report:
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
    if not words:
        return mlrun.curve(kind, data, learner or None, **settings)
    if len(learner) > 1:
        raise no_such_option(
            words[0],
            "With several learners, the options of each go in one string with its name: "
            "--learner 'knn -k 3'.",
        )
    from mlrun.experiments.entrants import Named

    spec = learner_unless_model(learner[0] if learner else None, settings["model"])
    _, built = data_and_learner(arguments, spec)
    return mlrun.curve(kind, data, [Named(f"{spec} {shlex.join(words)}", built)], **settings)


@learner_command()
@learner_option()
@options.file_option("--model", help="Explain a saved model instead.")
@options.filter_option
@options.declared(ExplainOptions)
@options.format_option()
@options.plot_option
@options.output_option("--dot", help="Write the tree of all rows to this Graphviz file.")
@options.costs_option
@options.fitting_options(options.validation_options(*PLAIN_SCHEMES))
def explain(arguments: tuple[str, ...], learner: str | None, **settings: Any) -> Report:
    """Show which attributes matter, the worst mistakes, or why one row gets its answer.

    Rows are judged by models that were not trained on them.

    \b
    Examples:
      mlrun explain diabetes.arff --learner random-forest --plot importance.png
      mlrun explain iris.arff --learner knn -k 3 --row 71
      mlrun explain vote.arff --learner J48 --only mistakes --dot tree.dot
    """
    spec = learner_unless_model(learner, settings["model"])
    return mlrun.explain(*data_and_learner(arguments, spec), **settings)


@learner_command()
@options.declared(each for each in options_of(Select).values() if each.name != "learner")
@learner_option(f"What a search tries the columns with. {LEARNER_HELP}")
@options.filter_option
@options.format_option()
@options.run_options
@options.role_options
@options.reading_options
def rank(arguments: tuple[str, ...], learner: str | None, **settings: Any) -> Report:
    """Rank the attributes, or search for the set with which a learner does best.

    It looks at all rows. To validate a learner with its choice of attributes, use
    `mlrun evaluate --filter select`, which chooses anew in each training fold.

    \b
    Examples:
      mlrun rank vote.arff --method gain-ratio --top 5
      mlrun rank diabetes.arff --method forward --learner knn -k 5
    """
    data, built = data_and_learner(arguments, learner)
    return mlrun.rank(data, learner=built, **settings)
