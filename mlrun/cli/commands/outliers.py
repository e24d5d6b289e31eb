"""`mlrun outliers`."""

from typing import Any

from mlrun.cli import exploring, options
from mlrun.cli.learner_arguments import learner_command
from mlrun.cli.terminal import show
from mlrun.mining.points.options import OutlierOptions
from mlrun.spec.requirements import Requirement


@learner_command("outliers")
@exploring.method_options("knn")
@options.declared(OutlierOptions)
@options.output_option("--scores", help="Write each row's rank and score to this CSV file.")
@exploring.exploring_options("and to judge the ranking by")
def command(
    arguments: tuple[str, ...],
    learner: str,
    learners: str | None,
    format: str,
    require: list[Requirement],
    **settings: Any,
) -> None:
    """Rank the rows by how unusual they are.

    The learner is knn (the distance to a row's neighbours), lof (the local outlier factor) or
    isolation-forest. Without --class, every column counts.

    \b
    Examples:
      mlrun outliers cpu.arff --top 5
      mlrun outliers diabetes.arff --learner lof -k 30 --class last --scores scores.csv
    """
    from mlrun.api.outliers import outliers
    from mlrun.mining.outliers.detector import detectors

    if learners is not None:
        exploring.show_learners(detectors, learners, format)
        return
    outputs = settings["scores"], settings["plot"]
    data, built = exploring.data_and_method(detectors, learner, arguments, outputs)
    show(outliers(data, built, **settings), format, require)
