"""Commands whose unknown options belong to the learner: `--learner knn -k 3`."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import click

from mlrun.cli import completion
from mlrun.cli.command import Command, flags_of, no_such_option
from mlrun.cli.options import Decorator, together
from mlrun.spec.component import UnknownOptionError
from mlrun.spec.options import options_of
from mlrun.spec.registry import Registry
from mlrun.support.errors import did_you_mean
from mlrun.support.files import check_data_exists
from mlrun.validation.learner import learners
from mlrun.validation.learner_registry import DEFAULT_LEARNER

LEARNER_HELP = "A name, a name with its options in one string, or a YAML file."
DEFAULTED_LEARNER_HELP = f"{LEARNER_HELP} By default {DEFAULT_LEARNER}."
_PASSED_ON = "\x01"
"""Hides a word from click's parser."""


class LearnerCommand(Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Click would drop Weka's `--`, and find its own -h or -o inside `-depth`."""
        options = [each for each in self.params if isinstance(each, click.Option)]
        valued = {flag for each in options if not each.is_flag for flag in each.opts}
        marked = []
        for before, word in pairwise(["", *args]):
            is_the_learners = re.fullmatch(r"--|-[A-Za-z][A-Za-z-]+", word) and before not in valued
            marked.append(_PASSED_ON + word if is_the_learners else word)
        single = any("--learner" in each.opts and not each.multiple for each in options)
        if single and args.count("--learner") > 1:
            ctx.fail("This command takes one --learner. For several there is mlrun compare.")
        rest = super().parse_args(ctx, marked)
        words = ctx.params.get("arguments") or ()
        ctx.params["arguments"] = tuple(word.removeprefix(_PASSED_ON) for word in words)
        return rest

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[Any]:
        """The learner's own options too, once it is named."""
        from click.shell_completion import CompletionItem

        offered, name = super().shell_complete(ctx, incomplete), ctx.params.get("learner")
        if incomplete and isinstance(name, str) and (declared := learners.find(name)):
            own = (
                each for each in options_of(declared).values() if each.flag.startswith(incomplete)
            )
            offered += [CompletionItem(each.flag, help=each.help) for each in own]
        return offered


def learner_command(*leading: Decorator) -> Decorator:
    """A command that gets DATA and the learner's options as `arguments`, after any `leading`."""
    return together(
        click.command(cls=LearnerCommand, context_settings={"ignore_unknown_options": True}),
        *leading,
        click.argument("arguments", nargs=-1, metavar="DATA [LEARNER OPTIONS]", type=click.Path()),
    )


def learner_option(
    help: str = DEFAULTED_LEARNER_HELP, registry: Registry[Any] = learners, **attributes: Any
) -> Decorator:
    attributes["shell_complete"] = completion.specs(registry)
    return click.option("--learner", metavar="LEARNER", help=help, **attributes)


def data_and_learner(
    arguments: Sequence[str], spec: str | None, registry: Registry[Any] = learners
) -> tuple[str, Any]:
    """DATA, and the learner with its options. Without a `spec`, there may be no options."""
    data, words = data_and_words(arguments)
    if spec is None and words:
        raise no_such_option(words[0])
    return data, None if spec is None else _built(registry, spec, words)


def data_and_words(arguments: Sequence[str]) -> tuple[str, list[str]]:
    """DATA stands before the learner's options, or after them."""
    words = list(arguments)
    for position in (0, -1) if words else ():
        word = words[position]
        is_option = word.startswith("-") and word != "-"
        is_value = position == -1 and word.replace(".", "").isdigit()
        if not is_option and not is_value:
            check_data_exists(word)
            return words.pop(position), words
    raise click.UsageError("Missing argument 'DATA'.")


def _built(registry: Registry[Any], spec: str, words: Sequence[str]) -> Any:
    """An unknown option may be a slip for one of the command's own."""
    try:
        return registry.build(spec, words)
    except UnknownOptionError as error:
        if f"--{error.key}" in (word.partition("=")[0] for word in words):
            context = click.get_current_context()
            names = [flag[2:] for flag in flags_of(context.command)]
            if "Did you mean" not in error.message:
                error.message += did_you_mean(error.key, names, 0.75).replace(" '", " '--")
            error.advice += f"\n  Nor does the command have it: mlrun {context.info_name} --help"
            if error.key == "costs":
                error.advice += "\n  To decide by costs: --learner cost-sensitive --base auto"
            if context.params.get("filters"):
                error.advice += "\n  A filter's options go in its string: --filter 'select --top 5'"
        raise
