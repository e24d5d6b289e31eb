"""What the commands that print a comparison share."""

from collections.abc import Sequence

import click

from mlrun.cli import options
from mlrun.cli.terminal import RUNS_FAILED, show
from mlrun.experiments.options import REPEATS, Analysis, Execution
from mlrun.reports.comparison import ComparisonReport
from mlrun.spec.requirements import Requirement
from mlrun.support.errors import MlrunError

analysis_options = options.together(
    options.declared(Analysis),
    options.format_option("markdown", "latex"),
    options.output_option(
        "--per-fold",
        help="Write each fold's figures to this CSV or ARFF file.",
    ),
    options.html_option,
    options.require_option,
)
execution_options = options.together(options.declared(Execution), options.run_options)


def with_experimenter_defaults(command: click.Command) -> click.Command:
    """Put the validation's defaults right in the help, where they are not those of `evaluate`."""
    defaults = {"repeats": REPEATS, "order": "stratified; with a time, time"}
    for option in command.params:
        if isinstance(option, click.Option) and option.name in defaults:
            text = str(option.help).partition(" [default")[0].partition(" By default")[0]
            option.help = f"{text} [default: {defaults[option.name]}]"
    return command


def show_comparison(report: ComparisonReport, format: str, require: Sequence[Requirement]) -> None:
    """A failed run outranks a requirement that is not met, which it may well have caused."""
    try:
        figures = report.figures() if require else {}
        for requirement in require:
            requirement.figure_in(figures)
    except MlrunError:
        show(report, format)  # a misspelt figure must not cost the run
        raise
    try:
        show(report, format, require)
    except click.exceptions.Exit:
        if not report.failures:
            raise
    if report.failures:
        raise click.exceptions.Exit(RUNS_FAILED)
