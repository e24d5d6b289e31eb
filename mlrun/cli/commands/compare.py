"""`mlrun compare`."""

from typing import Any

import click

from mlrun.api.compare import compare
from mlrun.cli import options
from mlrun.cli.comparing import (
    analysis_options,
    execution_options,
    show_comparison,
    with_experimenter_defaults,
)
from mlrun.cli.learner_arguments import LEARNER_HELP, learner_option
from mlrun.spec.requirements import Requirement
from mlrun.support.errors import did_you_mean


class _CompareCommand(options.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            flags = options.flags_of(self)
            raise click.UsageError(
                f"there is no option {error.option_name}.{did_you_mean(error.option_name, flags)}"
                "\n  A learner's options go in one string with its name: --learner 'knn -k 3'.",
                ctx,
            ) from None


@with_experimenter_defaults
@click.command("compare", cls=_CompareCommand)
@click.argument("data", nargs=-1, required=True, type=click.Path())
@learner_option(f"{LEARNER_HELP} Repeatable.", multiple=True)
@click.option(
    "--model",
    "models",
    multiple=True,
    type=click.Path(),
    metavar="FILE",
    help="A saved model to score on DATA, or beside learners on --test. Repeatable.",
)
@options.filter_option
@analysis_options
@options.costs_option
@execution_options
@options.shorthand_options
@options.role_options
@options.validation_options()
@options.reading_options
def command(
    data: tuple[str, ...],
    learner: tuple[str, ...],
    format: str,
    require: list[Requirement],
    **settings: Any,
) -> None:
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
    show_comparison(compare(data, learner, **settings), format, require)
