"""`mlrun results`."""

from typing import Any

import click

from mlrun.api.results import results
from mlrun.cli import options
from mlrun.cli.comparing import analysis_options, show_comparison
from mlrun.spec.requirements import Requirement


@click.command("results", cls=options.Command)
@click.argument("store", type=click.Path())
@analysis_options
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
def command(store: str, format: str, require: list[Requirement], **settings: Any) -> None:
    """Analyse a store of results again, without running anything.

    It shows the latest experiment, joined with all others that were validated in the same way.

    \b
    Examples:
      mlrun results runs.sqlite --metric roc_area --baseline c45
      mlrun results runs.sqlite --format latex --per-fold folds.arff
    """
    show_comparison(results(store, **settings), format, require)
