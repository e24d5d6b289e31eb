"""`mlrun learners`."""

import click

from mlrun.cli import completion, options
from mlrun.cli.terminal import show, write
from mlrun.reports.catalogue import Catalogue, explained
from mlrun.validation.learner import learners
from mlrun.validation.learner_registry import shipped_spec

_BEYOND_THE_REGISTRY = """\
Also: auto, which picks among several learners by inner validation, and any scikit-learn
estimator by its import path, such as sklearn.ensemble.ExtraTreesClassifier."""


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
    if name and (spec := shipped_spec(name)):
        write(spec.read_text(encoding="utf-8"))
    else:
        show(
            explained(learners, name) if name else Catalogue(learners, _BEYOND_THE_REGISTRY), format
        )
