"""`mlrun show`."""

import click

from mlrun.api.show import show
from mlrun.cli import options, terminal


@click.command("show")
@click.argument("model", type=click.Path())
@options.format_option()
@options.show_model_option
def command(model: str, format: str, show_model: bool) -> None:
    """Print a saved model with its spec, schema, size and training time.

    \b
    Example:
      mlrun show iris.model
    """
    terminal.show(show(model, show_model=show_model), format)
