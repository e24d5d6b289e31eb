"""`mlrun filters`."""

import click

from mlrun.cli import completion, options
from mlrun.cli.early_checks import known_to
from mlrun.cli.terminal import show
from mlrun.filters.filter_registry import filters


@click.command("filters")
@click.argument(
    "name", required=False, callback=known_to(filters), shell_complete=completion.specs(filters)
)
@options.format_option()
def command(name: str | None, format: str) -> None:
    """List the filters, or explain one and its options.

    \b
    Examples:
      mlrun filters
      mlrun filters discretise
    """
    from mlrun.reports.catalogue import Catalogue, explained

    show(explained(filters, name) if name else Catalogue(filters), format)
