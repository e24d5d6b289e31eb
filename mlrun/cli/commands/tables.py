"""The commands on a table itself: `describe` and `convert`."""

from typing import Any

import click

import mlrun
from mlrun.cli import options
from mlrun.cli.command import command
from mlrun.cli.terminal import say, write
from mlrun.data.writers.write_options import ConvertOptions, WriteOptions
from mlrun.reports.report import Report
from mlrun.support.text import counted


@command
@options.data_argument()
@options.format_option("yaml")
@options.html_option
@options.require_option
@options.jobs_option
@options.role_options
@options.reading_options
def describe(**settings: Any) -> Report:
    """Show what a data set's columns hold, and what is amiss.

    DATA is an ARFF, CSV, Excel or Parquet file, a folder of texts, or - for standard input.

    \b
    Examples:
      mlrun describe labor.arff
      mlrun describe iris.csv --format csv
      mlrun describe iris.csv --format yaml > plan.yaml
      mlrun describe diabetes.arff --require 'duplicate_rows<=0'
    """
    return mlrun.describe(**settings)


@command
@options.data_argument("IN")
@click.argument("output", metavar="OUT", type=click.Path(), required=False)
@options.file_option("-o", "--output", "named", help="OUT, as an option.")
@options.declared(ConvertOptions)
@options.filter_option
@options.run_options
@options.some_roles("class", "task", "ignore", "id")
@options.reading_options
def convert(data: str, output: str | None, named: str | None, **settings: Any) -> None:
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
    from mlrun.data.writers.save import written_text

    if (output is None) == (named is None):
        raise click.UsageError("name one file to write, as OUT or with -o.")
    output = output or named or ""
    is_piped = output == "-"
    if is_piped and settings["to"] not in ("arff", "csv"):
        raise click.UsageError("standard output needs --to arff or --to csv.")
    writing = WriteOptions(to=settings["to"], sparse=settings["sparse"]).for_file(output)

    dataset = mlrun.convert(data, None if is_piped else output, **settings)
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
