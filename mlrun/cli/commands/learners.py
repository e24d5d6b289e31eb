"""`mlrun learners`."""

import click

from mlrun.cli import completion, options
from mlrun.cli.terminal import show
from mlrun.reports.catalogue import Catalogue, explained
from mlrun.validation.learner import learners

_BEYOND_THE_REGISTRY = (
    "Also: any scikit-learn estimator by its path, such as sklearn.ensemble.ExtraTreesClassifier."
)


@click.command("learners")
@click.argument("name", required=False, shell_complete=completion.specs(learners))
@options.format_option()
def command(name: str | None, format: str) -> None:
    """List the learners, or explain one and its options.

    \b
    Examples:
      mlrun learners
      mlrun learners knn
      mlrun learners J48
    """
    show(explained(learners, name) if name else Catalogue(learners, _BEYOND_THE_REGISTRY), format)
