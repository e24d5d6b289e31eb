"""`mlrun outliers`."""

from typing import Any

from mlrun.api.outliers import outliers
from mlrun.cli import exploring, options
from mlrun.cli.learner_arguments import learner_command
from mlrun.mining.outliers.detector import detectors
from mlrun.mining.points.options import OutlierOptions


@learner_command("outliers")
@exploring.method_options(detectors, "knn")
@options.declared(OutlierOptions)
@options.output_option("--scores", help="Write each row's rank and score to this CSV file.")
@exploring.exploring_options("and to judge the ranking by")
def command(**given: Any) -> None:
    """Rank the rows by how unusual they are.

    The learner is knn (the distance to a row's neighbours), lof (the local outlier factor) or
    isolation-forest. Without --class, every column counts.

    \b
    Examples:
      mlrun outliers cpu.arff --top 5
      mlrun outliers diabetes.arff --learner lof -k 30 --class last --scores scores.csv
    """
    exploring.run_method(outliers, detectors, given["scores"], **given)
