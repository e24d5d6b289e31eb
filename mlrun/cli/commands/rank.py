"""`mlrun rank`."""

from typing import Any

import click

from mlrun.api.rank import rank
from mlrun.cli import options
from mlrun.cli.learner_arguments import (
    LEARNER_HELP,
    build_with_words,
    data_and_words,
    learner_command,
    learner_option,
)
from mlrun.cli.terminal import show
from mlrun.filters.select import Select
from mlrun.spec.options import options_of
from mlrun.support.errors import did_you_mean
from mlrun.validation.learner import learners


@learner_command("rank")
@options.declared(each for each in options_of(Select).values() if each.name != "learner")
@learner_option(f"What a search tries the columns with. {LEARNER_HELP}")
@options.filter_option
@options.format_option()
@options.run_options
@options.role_options
@options.reading_options
def command(arguments: tuple[str, ...], learner: str | None, format: str, **settings: Any) -> None:
    """Rank the attributes, or search for the set with which a learner does best.

    It looks at all rows. To validate a learner with its choice of attributes, use
    `mlrun evaluate --filter select`, which chooses anew in each training fold.

    \b
    Examples:
      mlrun rank vote.arff --method gain-ratio --top 5
      mlrun rank diabetes.arff --method forward --learner knn -k 5
    """
    data, words = data_and_words(arguments)
    if words and not learner:
        flags = options.flags_of(click.get_current_context().command)
        suggestion = did_you_mean(words[0], flags)
        raise click.UsageError(f"'{words[0]}' is no option of rank.{suggestion}")
    built = build_with_words(learners, learner, words) if learner else None

    show(rank(data, learner=built, **settings), format)
