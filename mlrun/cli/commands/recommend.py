"""`mlrun recommend`."""

from typing import Any

import click

from mlrun.api.recommend import SCHEME_NAMES, recommend
from mlrun.cli import options
from mlrun.cli.terminal import show
from mlrun.mining.ratings.options import ListOptions, RatingColumns
from mlrun.mining.ratings.pearson import Pearson
from mlrun.spec.requirements import Requirement


@click.command("recommend", cls=options.Command)
@options.data_argument()
@options.declared(Pearson)
@click.option(
    "--learner",
    metavar="LEARNER",
    help="'pearson' and its options, or a YAML file.",
)
@options.format_option()
@options.output_option("--predictions", help="Write each test row's prediction to this CSV file.")
@options.plot_option
@options.require_option
@options.run_options
@options.declared(ListOptions, "Top items")
@options.declared(RatingColumns, "Columns")
@options.validation_options(*SCHEME_NAMES)
@options.reading_options
def command(data: str, format: str, require: list[Requirement], **settings: Any) -> None:
    """Predict ratings from like-minded users, or list a user's top items.

    DATA has a row for each rating: user, item, rating. Without --user, the predictions are
    validated against the mean rating.

    \b
    Examples:
      mlrun recommend ratings.csv
      mlrun recommend ratings.csv --by item -k 40 --test later.csv
      mlrun recommend ratings.csv --user 17 --top 5
    """

    show(recommend(data, **settings), format, require)
