"""The group of commands, and the one place where errors become messages and exit statuses."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import click

from mlrun.cli.commands import MODULE_OF
from mlrun.cli.terminal import (
    BAD_INPUT,
    BROKEN_PIPE,
    INTERRUPTED,
    OUT_OF_MEMORY,
    progress_bar,
    say,
    write,
)
from mlrun.support.errors import MlrunError, did_you_mean
from mlrun.support.files import file_errors
from mlrun.support.outputs import protecting_inputs
from mlrun.support.version import VERSION

_UNCOMPILED = "kernels run as plain Python, which is slow; reinstall with a C compiler"
# A class, or one of the options of Java that may come before it.
_WEKA_STARTS = ("weka.", "-cp", "-classpath", "--class-path", "--add-opens", "-X", "-D", "-server")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(MODULE_OF)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in MODULE_OF:
            return getattr(import_module(f"mlrun.cli.commands.{MODULE_OF[cmd_name]}"), cmd_name)
        if ctx.resilient_parsing:
            return None
        suggestion = did_you_mean(cmd_name, MODULE_OF)
        raise click.UsageError(f"there is no command '{cmd_name}'.{suggestion}", ctx)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0].startswith(_WEKA_STARTS):
            ctx.meta["weka"] = args
            return []
        with _errors_as_exits(), file_errors("standard output", "write"):  # in printing the help
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _errors_as_exits(), progress_bar(), protecting_inputs():
            return _run_weka(ctx.meta["weka"]) if "weka" in ctx.meta else super().invoke(ctx)


@contextmanager
def _errors_as_exits() -> Iterator[None]:
    try:
        yield
    except (MlrunError, MemoryError) as error:
        say("Error", OUT_OF_MEMORY if isinstance(error, MemoryError) else str(error))
        raise click.exceptions.Exit(BAD_INPUT) from None
    except BrokenPipeError:
        raise click.exceptions.Exit(BROKEN_PIPE) from None
    except KeyboardInterrupt:
        raise click.exceptions.Exit(INTERRUPTED) from None


def _run_weka(words: list[str]) -> None:
    from mlrun.weka.command import run

    for piece in run(words):
        if isinstance(piece, str):
            write(piece)
        else:
            say(*piece)


def kernels_are_compiled() -> bool:
    kernel = find_spec("mlrun.support.random_kernel")
    return not (kernel and str(kernel.origin).endswith(".py"))


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(
    VERSION,
    message=f"mlrun %(version)s ({'compiled kernels' if kernels_are_compiled() else _UNCOMPILED})",
)
def main() -> None:
    """Run machine-learning experiments in the Weka style.

    \b
    Examples:
      mlrun evaluate iris.arff --learner knn -k 3
      mlrun compare iris.arff vote.arff --learner J48 --learner naive-bayes
      mlrun weka.classifiers.trees.J48 -t iris.arff

    Exit status: 0 done, 1 a --require not met, 2 bad usage or input, 3 some runs failed.
    """
    if not kernels_are_compiled():
        say("Note", f"{_UNCOMPILED}.")
