"""`mlrun convert`."""

from typing import Any

import click

from mlrun.api.convert import convert
from mlrun.cli import options
from mlrun.cli.terminal import say, write
from mlrun.data.roles import Roles
from mlrun.data.writers.save import written_text
from mlrun.data.writers.write_options import ConvertOptions, WriteOptions
from mlrun.spec.options import options_of
from mlrun.support.outputs import check_outputs
from mlrun.support.text import counted


@click.command("convert", cls=options.Command)
@options.data_argument("IN")
@click.argument("output", metavar="OUT", type=click.Path(), required=False)
@click.option(
    "-o", "--output", "named", metavar="FILE", type=click.Path(), help="OUT, as an option."
)
@options.declared(ConvertOptions)
@options.filter_option
@options.run_options
@options.declared(
    [options_of(Roles)[name] for name in ("class", "task", "ignore", "id")], "Columns"
)
@options.reading_options
def command(data: str, output: str | None, named: str | None, **settings: Any) -> None:
    """Write a data set as ARFF, CSV or Parquet, filtered if asked.

    IN is any data that mlrun reads, or - for standard input. OUT ends in .arff, .csv or .parquet,
    perhaps with .gz after it, or is - for standard output. Filters leave the class alone;
    with --class none they act on every column.

    \b
    Examples:
      mlrun convert iris.csv flowers.arff
      mlrun convert labor.arff labor.csv --filter impute --filter one-hot
      mlrun convert iris.arff - --to csv
    """
    if (output is None) == (named is None):
        raise click.UsageError("name one file to write, as OUT or with -o.")
    output = output or named or ""
    is_piped = output == "-"
    if is_piped and settings["to"] not in ("arff", "csv"):
        raise click.UsageError("standard output needs --to arff or --to csv.")
    writing = WriteOptions(to=settings["to"], sparse=settings["sparse"]).for_file(output)
    check_outputs([output], [data])

    dataset = convert(data, None if is_piped else output, **settings)
    if is_piped:
        for piece in written_text(dataset, writing):
            write(piece, settings["to"])
    for note in dataset.notes:
        say("Note", note)
    for warning in dataset.warnings:
        say("Warning", warning)
    if not is_piped:
        size = f"{counted(len(dataset), 'row')} and {counted(len(dataset.attributes), 'column')}"
        say("Written", f"{size}, to {output}.")
