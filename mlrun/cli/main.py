"""The group of commands, and the one place where errors become messages and exit statuses."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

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
        files = Path(__file__).with_name("commands").iterdir()
        return sorted(file.stem for file in files if file.suffix == ".py" and file.name[0] != "_")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        names = self.list_commands(ctx)
        if cmd_name in names:
            return import_module(f"mlrun.cli.commands.{cmd_name}").command
        if ctx.resilient_parsing:
            return None
        suggestion = did_you_mean(cmd_name, names)
        raise click.UsageError(f"there is no command '{cmd_name}'.{suggestion}", ctx)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0].startswith(_WEKA_STARTS):
            ctx.meta["weka"] = args
            return []
        try:
            with file_errors("standard output", "write"):  # in printing the help
                return super().parse_args(ctx, args)
        except BrokenPipeError:
            ctx.exit(BROKEN_PIPE)
        except MlrunError as error:
            say("Error", str(error))
            ctx.exit(BAD_INPUT)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with progress_bar(), protecting_inputs():
                return _run_weka(ctx.meta["weka"]) if "weka" in ctx.meta else super().invoke(ctx)
        except MlrunError as error:
            say("Error", str(error))
        except MemoryError:
            say("Error", OUT_OF_MEMORY)
        except BrokenPipeError:
            ctx.exit(BROKEN_PIPE)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        raise click.exceptions.Exit(BAD_INPUT)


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
