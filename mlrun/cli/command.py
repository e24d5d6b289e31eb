"""What every command does around its own work: its help, its report and its exit status."""

from collections.abc import Callable
from inspect import cleandoc
from typing import Any

import click

from mlrun.cli.options import OutputOption
from mlrun.cli.terminal import show
from mlrun.support.errors import did_you_mean
from mlrun.support.files import STANDARD_STREAM
from mlrun.support.threads import using_jobs


class Command(click.Command):
    """--format and --require concern the report, so the command's function does not get them."""

    def invoke(self, ctx: click.Context) -> Any:
        format = ctx.params.pop("format", "text")
        ctx.meta["require"] = ctx.params.pop("require", ())
        outputs = [each for each in self.params if isinstance(each, OutputOption)]
        piped = [each for each in outputs if ctx.params[str(each.name)] == STANDARD_STREAM]
        if piped and format != "text":
            ctx.fail(f"standard output takes the report, so give {piped[0].opts[0]} a file.")
        with using_jobs(ctx.params.get("jobs")):  # printing a report may fit the model of all rows
            if (report := super().invoke(ctx)) is not None:
                show(report, format, ctx.meta["require"])

    def get_short_help_str(self, limit: int = 45) -> str:
        """The whole first paragraph, which click would cut off."""
        return " ".join(cleandoc(self.help or "").partition("\n\n")[0].split())

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                sections.setdefault(getattr(parameter, "section", "Options"), []).append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records, col_max=24)


def command(function: Callable[..., Any]) -> Command:
    return click.command(cls=Command)(function)


def flags_of(command: click.Command) -> list[str]:
    return [flag for parameter in command.params for flag in parameter.opts]


def no_such_option(flag: str, advice: str = "") -> click.UsageError:
    context = click.get_current_context()
    if not flag.startswith("-"):
        return click.UsageError(f"this command takes one DATA, and '{flag}' is a second.", context)
    suggestion = did_you_mean(flag, flags_of(context.command))
    return click.UsageError(f"there is no option {flag}.{suggestion}\n  {advice}".strip(), context)
