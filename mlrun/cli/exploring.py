"""The options that `cluster`, `outliers` and `project` share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from mlrun.cli import options
from mlrun.cli.learner_arguments import LEARNER_HELP, build_with_words, data_and_words
from mlrun.cli.picture_options import plot_option
from mlrun.cli.terminal import show
from mlrun.data.roles import Roles
from mlrun.spec.options import options_of
from mlrun.support.files import check_outputs

if TYPE_CHECKING:
    from mlrun.spec.registry import Registry


def exploring_options(class_use: str) -> options.Decorator:
    """`class_use` says what the command does with a class."""
    roles = options_of(Roles)
    help = f"A column to set aside, {class_use}: a name, a number from 1, first or last."
    offered = [roles["class"]._replace(help=help), roles["task"], roles["ignore"], roles["id"]]
    return options.together(
        options.filter_option,
        options.format_option(),
        plot_option,
        options.require_option,
        options.run_options,
        options.declared(offered, "Columns"),
        options.reading_options,
    )


def method_options(default: str) -> options.Decorator:
    return options.together(
        click.option(
            "--learner",
            metavar="LEARNER",
            default=default,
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


def show_learners(registry: "Registry[Any]", name: str, format: str) -> None:
    from mlrun.reports.catalogue import Catalogue, explained

    show(explained(registry, name) if name else Catalogue(registry), format)


def data_and_method(
    registry: "Registry[Any]", learner: str, arguments: Sequence[str], outputs: Sequence[str | None]
) -> tuple[str, Any]:
    data, words = data_and_words(arguments)
    check_outputs(outputs, [learner])
    return data, build_with_words(registry, learner, words)
