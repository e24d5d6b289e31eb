"""`mlrun.cluster`."""

from dataclasses import replace
from typing import Any

from mlrun.api.exploring import Exploration
from mlrun.api.outputs import Outputs
from mlrun.api.settings import Settings
from mlrun.mining.clusters.clusterer import clusterers
from mlrun.mining.clusters.clustering import best_of, clusterings
from mlrun.mining.points.distances import query_rows
from mlrun.mining.points.options import ClusterOptions, swept_counts
from mlrun.reports.clusters import ClusterReport
from mlrun.spec.registry import Spec
from mlrun.support.errors import MlrunError
from mlrun.support.files import PathLike
from mlrun.support.outputs import write_text
from mlrun.support.threads import using_jobs


def cluster(
    data: Any,
    learner: Spec = "kmeans",
    *,
    assignments: PathLike | None = None,
    newick: PathLike | None = None,
    plot: PathLike | None = None,
    **settings: Any,
) -> ClusterReport:
    """Cluster the rows of a path, a Dataset or a DataFrame.

    The settings are the command's options, such as `class_="last"` or `sweep=range(2, 11)`, and
    the learner's own, such as `k=3`.
    """
    outputs = Outputs(data, learner, settings, rows=assignments, plot=plot, others=[newick])
    given = Settings(settings)
    plan, options = Exploration(given), given.take(ClusterOptions)
    swept = swept_counts(options.sweep)
    clusterer = plan.method(clusterers.build(learner), given.take_rest())
    if newick is not None and not clusterer.builds_tree:
        raise MlrunError(
            f"{clusterer.name} builds no tree for --newick.",
            "Use --learner neighbour-joining or agglomerative.",
        )
    with using_jobs(plan.run.jobs):
        rows = plan.rows(data, clusterer.filters, clusterer.baskets)
        queries = query_rows(rows.weights, options.sample, plan.run.seed)
        found = clusterings(clusterer, rows, swept or [clusterer.k], queries)
        best = best_of(found)
        chosen = replace(clusterer, k=best.k)
        report = ClusterReport(rows, plan.run.seed, chosen, best, found if swept else [])
        outputs.write(report)
        if newick is not None:
            write_text(newick, [report.newick, "\n"])
    return report
