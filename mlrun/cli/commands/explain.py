"""`mlrun explain`."""

from typing import Any

from mlrun.analysis.options import PLAIN_SCHEMES, ExplainOptions
from mlrun.api.explain import explain
from mlrun.cli import options
from mlrun.cli.learner_arguments import learner_command, learner_option
from mlrun.cli.learner_or_model import data_and_learner, model_option
from mlrun.cli.terminal import show


@learner_command("explain")
@learner_option()
@model_option("Explain a saved model instead.")
@options.filter_option
@options.declared(ExplainOptions)
@options.format_option()
@options.plot_option
@options.output_option("--dot", help="Write the tree of all rows to this Graphviz file.")
@options.costs_option
@options.run_options
@options.shorthand_options
@options.role_options
@options.validation_options(*PLAIN_SCHEMES)
@options.reading_options
def command(arguments: tuple[str, ...], learner: str | None, format: str, **settings: Any) -> None:
    """Show which attributes matter, the worst mistakes, or why one row gets its answer.

    Rows are judged by models that were not trained on them.

    \b
    Examples:
      mlrun explain diabetes.arff --learner random-forest --plot importance.png
      mlrun explain iris.arff --learner knn -k 3 --row 71
      mlrun explain vote.arff --learner J48 --only mistakes --dot tree.dot
    """
    data, built = data_and_learner(arguments, learner, settings, "plot", "dot")

    show(explain(data, built, **settings), format)
