"""`mlrun recommend`."""

from typing import Any

import mlrun
from mlrun.api.recommend import SCHEME_NAMES
from mlrun.cli import options
from mlrun.cli.command import command
from mlrun.cli.learner_arguments import learner_option
from mlrun.mining.ratings.options import ListOptions, RatingColumns
from mlrun.mining.ratings.pearson import Pearson, recommenders
from mlrun.reports.report import Report


@command
@options.data_argument()
@options.declared(Pearson)
@learner_option("'pearson' and its options, or a YAML file.", recommenders)
@options.format_option()
@options.predictions_option
@options.plot_option
@options.require_option
@options.run_options
@options.declared(ListOptions, "Top items")
@options.declared(RatingColumns, "Columns")
@options.validation_options(*SCHEME_NAMES)
@options.reading_options
def recommend(**settings: Any) -> Report:
    """Predict ratings from like-minded users, or list a user's top items.

    DATA has a row for each rating: user, item, rating. Without --user, the predictions are
    validated against the mean rating.

    \b
    Examples:
      mlrun recommend ratings.csv
      mlrun recommend ratings.csv --by item -k 40 --test later.csv
      mlrun recommend ratings.csv --user 17 --top 5
    """
    return mlrun.recommend(**settings)
