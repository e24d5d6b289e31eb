"""`mlrun associate`."""

from typing import Any

import click

from mlrun.api.associate import associate
from mlrun.cli import options
from mlrun.cli.learner_arguments import build_with_words, data_and_words, learner_command
from mlrun.cli.terminal import show
from mlrun.data.roles import Roles
from mlrun.mining.associations.apriori import Apriori, associators
from mlrun.mining.associations.options import ShapeOptions
from mlrun.spec.options import options_of
from mlrun.spec.requirements import Requirement


@learner_command("associate")
@options.declared(Apriori)
@click.option(
    "--learner",
    metavar="LEARNER",
    help="Weka's Apriori with its flags, or a YAML file of options.",
)
@options.filter_option
@options.format_option()
@options.plot_option
@options.require_option
@options.run_options
@options.declared(ShapeOptions, "Columns")
@options.declared([options_of(Roles)["ignore"], options_of(Roles)["id"]], "Columns")
@options.reading_options
def command(
    arguments: tuple[str, ...],
    learner: str | None,
    format: str,
    require: list[Requirement],
    **settings: Any,
) -> None:
    """Find frequent itemsets and association rules.

    DATA is a table of labels, a 0/1 matrix of items, a file with one basket on each line, or
    (basket, item) rows. By default the search is Weka's, for the 10 best rules.

    \b
    Examples:
      mlrun associate weather.nominal.arff
      mlrun associate vote.arff --support 0.4 --lift 1.9
      mlrun associate vote.arff --learner 'Apriori -N 20 -T 1 -C 1.5'
    """
    data, words = data_and_words(arguments)
    built = build_with_words(associators, learner or ("Apriori" if words else "apriori"), words)

    show(associate(data, built, **settings), format, require)
