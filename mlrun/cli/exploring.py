"""The options that `cluster`, `outliers` and `project` share."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from mlrun.cli import completion, options
from mlrun.cli.learner_arguments import LEARNER_HELP, build_with_words, data_and_words
from mlrun.cli.terminal import show
from mlrun.data.roles import Roles
from mlrun.reports.catalogue import Catalogue, explained
from mlrun.reports.report import Report
from mlrun.spec.options import options_of
from mlrun.spec.registry import Registry
from mlrun.spec.requirements import Requirement
from mlrun.support.outputs import check_outputs


def exploring_options(class_use: str) -> options.Decorator:
    """`class_use` says what the command does with a class."""
    roles = options_of(Roles)
    help = f"A column to set aside, {class_use}: a name, a number from 1, first or last."
    offered = [roles["class"]._replace(help=help)]
    offered += [roles[name] for name in ("task", "ignore", "id", "row-weights")]
    return options.together(
        options.filter_option,
        options.format_option(),
        options.plot_option,
        options.require_option,
        options.run_options,
        options.declared(offered, "Columns"),
        options.reading_options,
    )


def method_options(registry: Registry[Any], default: str) -> options.Decorator:
    return options.together(
        click.option(
            "--learner",
            metavar="LEARNER",
            default=default,
            shell_complete=completion.specs(registry),
            help=f"{LEARNER_HELP} [default: {default}]",
        ),
        click.option(
            "--learners",
            metavar="[NAME]",
            is_flag=False,
            flag_value="",
            help="List this command's learners, or explain one and its options.",
        ),
    )


def run_method(
    function: Callable[..., Report],
    registry: Registry[Any],
    table: str | None,
    arguments: Sequence[str],
    learner: str,
    learners: str | None,
    format: str,
    require: Sequence[Requirement],
    **settings: Any,
) -> None:
    """Run the API function, which may write the file `table`, or list its learners."""
    if learners is not None:
        show(explained(registry, learners) if learners else Catalogue(registry), format)
        return
    data, words = data_and_words(arguments)
    check_outputs([table, settings["plot"]], [learner])
    built = build_with_words(registry, learner, words)
    show(function(data, built, **settings), format, require)
