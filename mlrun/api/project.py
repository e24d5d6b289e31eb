"""`mlrun.project`."""

from typing import Any

from mlrun.api.exploring import Exploration
from mlrun.api.outputs import Outputs
from mlrun.api.settings import Settings
from mlrun.mining.points.options import ProjectOptions
from mlrun.mining.projections.projection import pca_for, projected
from mlrun.mining.projections.quality import quality
from mlrun.reports.projection import ProjectionReport
from mlrun.support.files import PathLike
from mlrun.support.threads import using_jobs


def project(
    data: Any, *, coordinates: PathLike | None = None, plot: PathLike | None = None, **settings: Any
) -> ProjectionReport:
    """Project the rows of a path, a Dataset or a DataFrame onto their principal components.

    The settings are the command's options, such as `class_="last"` or `components=3`.
    """
    outputs, given = Outputs(data, settings, rows=coordinates, plot=plot), Settings(settings)
    plan, options = Exploration(given), given.take(ProjectOptions)
    given.refuse_rest()
    pca, seed = pca_for(options), plan.run.seed
    with using_jobs(plan.run.jobs):
        rows = plan.rows(data, plan.filters)
        projection = projected(rows.features, rows.weights, pca)
        classes = rows.outcomes if rows.target and rows.target.is_nominal else None
        kept = quality(projection, classes, options, seed)
        report = ProjectionReport(rows, seed, plan.filters, pca, projection, kept)
        outputs.write(report)
    return report
