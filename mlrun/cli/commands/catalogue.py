"""The commands that list what there is: `learners` and `filters`."""

import click

from mlrun.cli import completion, options
from mlrun.cli.command import command
from mlrun.filters.filter import filters as filter_registry
from mlrun.reports.catalogue import Catalogue, explained
from mlrun.reports.report import Report
from mlrun.validation.learner import learners as learner_registry

_ALSO = (
    "Also: any scikit-learn estimator by its path, such as sklearn.ensemble.ExtraTreesClassifier."
)


@command
@click.argument("name", required=False, shell_complete=completion.specs(learner_registry))
@options.format_option()
def learners(name: str | None) -> Report:
    """List the learners, or explain one and its options.

    \b
    Examples:
      mlrun learners
      mlrun learners knn
      mlrun learners J48
    """
    return explained(learner_registry, name) if name else Catalogue(learner_registry, _ALSO)


@command
@click.argument("name", required=False, shell_complete=completion.specs(filter_registry))
@options.format_option()
def filters(name: str | None) -> Report:
    """List the filters, or explain one and its options.

    \b
    Examples:
      mlrun filters
      mlrun filters discretise
    """
    return explained(filter_registry, name) if name else Catalogue(filter_registry)
