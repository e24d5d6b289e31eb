"""`mlrun filters`."""

import click

from mlrun.cli import completion, options
from mlrun.cli.terminal import show
from mlrun.filters.filter import filters
from mlrun.reports.catalogue import Catalogue, explained


@click.command("filters")
@click.argument("name", required=False, shell_complete=completion.specs(filters))
@options.format_option()
def command(name: str | None, format: str) -> None:
    """List the filters, or explain one and its options.

    \b
    Examples:
      mlrun filters
      mlrun filters discretise
    """
    show(explained(filters, name) if name else Catalogue(filters), format)
