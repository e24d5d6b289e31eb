"""`mlrun predict`."""

from typing import Any

import click

from mlrun.analysis.options import PredictOptions
from mlrun.api.predict import Predictor
from mlrun.cli import options
from mlrun.cli.terminal import say, write
from mlrun.spec.options import options_of
from mlrun.support.outputs import check_csv_name, check_outputs, write_text
from mlrun.validation.run_options import RunOptions


@click.command("predict", cls=options.Command)
@click.argument("model", type=click.Path())
@options.data_argument()
@options.output_option("-o", "--output", help="Write to this file, not to standard output.")
@options.declared(PredictOptions)
@options.declared([options_of(RunOptions)["jobs"]])
@options.reading_options
def command(model: str, data: str, output: str | None, **settings: Any) -> None:
    """Apply a saved model to new rows, and write its predictions as CSV.

    Columns are matched by name, and the class column may be absent.

    \b
    Examples:
      mlrun predict iris.model iris.csv --reasons 2
      cat new.csv | mlrun predict iris.model - -o predictions.csv
    """
    check_outputs([output], [model, data])
    check_csv_name(output)

    predictor = Predictor(model, data, **settings)
    if output is None:
        for piece in predictor.csv():
            write(piece, "csv")
    else:
        write_text(output, predictor.csv())
    for remark, kind in predictor.remarks.items():
        say(kind, remark)
