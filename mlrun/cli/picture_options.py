"""The options that write a picture or a page."""

from mlrun.cli.options import output_option

plot_option = output_option("--plot", help="Also draw the chart into this .png, .svg or .pdf file.")
html_option = output_option("--html", help="Also write the report as one self-contained web page.")
