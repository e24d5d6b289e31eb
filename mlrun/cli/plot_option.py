"""`--plot`, apart from the other options so that a command without it loads no chart module."""

from mlrun.cli.options import output_option
from mlrun.reports.charts.formats import picture_format

plot_option = output_option(
    "--plot",
    help="Also draw the chart into this .png, .svg or .pdf file.",
    check_name=picture_format,
)
