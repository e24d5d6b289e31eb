"""`mlrun.outliers`."""

from typing import Any

from mlrun.api.exploring import Exploration
from mlrun.api.outputs import Outputs
from mlrun.api.settings import Settings
from mlrun.mining.outliers.detection import detect
from mlrun.mining.outliers.detector import detectors
from mlrun.mining.points.options import OutlierOptions
from mlrun.reports.outliers import OutlierReport
from mlrun.spec.registry import Spec
from mlrun.support.files import PathLike
from mlrun.support.threads import using_jobs


def outliers(
    data: Any,
    learner: Spec = "knn",
    *,
    scores: PathLike | None = None,
    plot: PathLike | None = None,
    **settings: Any,
) -> OutlierReport:
    """Rank the rows of a path, a Dataset or a DataFrame by how unusual they are.

    The settings are the command's options, such as `class_="fraud"` or `top=20`, and the
    learner's own, such as `k=10`.
    """
    outputs, given = Outputs(data, learner, settings, rows=scores, plot=plot), Settings(settings)
    plan, options = Exploration(given), given.take(OutlierOptions)
    detector = plan.method(detectors.build(learner), given.take_rest())
    with using_jobs(plan.run.jobs):
        rows = plan.rows(data, detector.filters, detector.baskets)
        detection = detect(detector, rows, options.positive, plan.run.seed)
        report = OutlierReport(rows, plan.run.seed, detector, detection, options.top)
        outputs.write(report)
    return report
