"""Commands whose unknown options belong to the learner: `--learner knn -k 3`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from mlrun.cli.options import Command, Decorator, together
from mlrun.spec.component import UnknownOptionError
from mlrun.support.errors import did_you_mean

if TYPE_CHECKING:
    from mlrun.spec.registry import Registry

LEARNER_HELP = "A name, a name with its options in one string, or a YAML file."


def learner_command(name: str) -> Decorator:
    """A command that gets DATA and the learner's options as `arguments`."""
    return together(
        click.command(name, cls=Command, context_settings={"ignore_unknown_options": True}),
        click.argument("arguments", nargs=-1, metavar="DATA [LEARNER OPTIONS]", type=click.Path()),
    )


def learner_option(help: str = LEARNER_HELP, **attributes: Any) -> Decorator:
    return click.option(
        "--learner", metavar="LEARNER", help=help, shell_complete=_learner_names, **attributes
    )


def data_and_words(arguments: Sequence[str]) -> tuple[str, list[str]]:
    """DATA stands before the learner's options, or after them."""
    words = list(arguments)
    for position in (0, -1) if words else ():
        word = words[position]
        is_option = word.startswith("-") and word != "-"
        is_value = position == -1 and word.replace(".", "").isdigit()
        if not is_option and not is_value:
            return words.pop(position), words
    raise click.UsageError("Missing argument 'DATA'.")


def build_with_words(registry: "Registry[Any]", spec: str, words: Sequence[str]) -> Any:
    """An unknown option may be a slip for one of the command's own."""
    try:
        return registry.build(spec, words)
    except UnknownOptionError as error:
        if f"--{error.key}" in (word.partition("=")[0] for word in words):
            parameters = click.get_current_context().command.params
            flags = [flag for parameter in parameters for flag in parameter.opts]
            if "Did you mean" not in error.message:
                error.message += did_you_mean(f"--{error.key}", flags)
        raise


def _learner_names(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    from mlrun.validation.learner import learners

    names = [*learners.names(), *(preset.short_name for preset in learners.presets)]
    return [name for name in names if name.startswith(typed)] or [CompletionItem(typed, "file")]
