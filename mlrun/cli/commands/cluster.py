"""`mlrun cluster`."""

from typing import Any

from mlrun.cli import exploring, options
from mlrun.cli.learner_arguments import learner_command
from mlrun.cli.terminal import show
from mlrun.mining.points.options import ClusterOptions
from mlrun.spec.requirements import Requirement


@learner_command("cluster")
@exploring.method_options("kmeans")
@options.declared(ClusterOptions)
@options.output_option("--assignments", help="Write each row's cluster to this CSV file.")
@exploring.exploring_options("and to compare the clusters with")
def command(
    arguments: tuple[str, ...],
    learner: str,
    learners: str | None,
    format: str,
    require: list[Requirement],
    **settings: Any,
) -> None:
    """Group similar rows, by k-means or by merging the nearest.

    -k is the number of clusters, 2 by default. Without --class, every column counts.

    \b
    Examples:
      mlrun cluster iris.arff -k 3 --class last
      mlrun cluster iris.arff --ignore last --sweep 2-8 --assignments clusters.csv
      mlrun cluster glass.arff --learner agglomerative --linkage average --plot tree.png
    """
    from mlrun.api.cluster import cluster
    from mlrun.mining.clusters.clusterer import clusterers

    if learners is not None:
        exploring.show_learners(clusterers, learners, format)
        return
    outputs = settings["assignments"], settings["plot"]
    data, built = exploring.data_and_method(clusterers, learner, arguments, outputs)
    show(cluster(data, built, **settings), format, require)
