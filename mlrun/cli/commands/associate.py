"""`mlrun associate`."""

from typing import Any

import mlrun
from mlrun.cli import options
from mlrun.cli.learner_arguments import data_and_learner, learner_command, learner_option
from mlrun.mining.associations.apriori import Apriori, associators
from mlrun.mining.associations.options import ShapeOptions
from mlrun.reports.report import Report


@learner_command()
@options.declared(Apriori)
@learner_option("Weka's Apriori with its flags, or a YAML file of options.", associators)
@options.filter_option
@options.format_option()
@options.plot_option
@options.require_option
@options.run_options
@options.declared(ShapeOptions, "Columns")
@options.some_roles("ignore", "id")
@options.reading_options
def associate(arguments: tuple[str, ...], learner: str | None, **settings: Any) -> Report:
    """Find frequent itemsets and association rules.

    DATA is a table of labels, a 0/1 matrix of items, a file with one basket on each line, or
    (basket, item) rows. By default the search is Weka's, for the 10 best rules.

    \b
    Examples:
      mlrun associate weather.nominal.arff
      mlrun associate vote.arff --support 0.4 --lift 1.9
      mlrun associate vote.arff --learner 'Apriori -N 20 -T 1 -C 1.5'
    """
    default = "Apriori" if len(arguments) > 1 else "apriori"  # any other flags are Weka's
    return mlrun.associate(
        *data_and_learner(arguments, learner or default, associators), **settings
    )
