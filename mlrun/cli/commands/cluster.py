"""`mlrun cluster`."""

from typing import Any

from mlrun.api.cluster import cluster
from mlrun.cli import exploring, options
from mlrun.cli.learner_arguments import learner_command
from mlrun.mining.clusters.clusterer import clusterers
from mlrun.mining.points.options import ClusterOptions


@learner_command("cluster")
@exploring.method_options(clusterers, "kmeans")
@options.declared(ClusterOptions)
@options.output_option("--assignments", help="Write each row's cluster to this CSV file.")
@options.output_option("--newick", help="Write the tree to this file, in the Newick format.")
@exploring.exploring_options("and to compare the clusters with")
def command(**given: Any) -> None:
    """Group similar rows, by k-means, a mixture or a tree.

    -k is the number of clusters, 2 by default. Without --class, every column counts.

    \b
    Examples:
      mlrun cluster iris.arff -k 3 --class last
      mlrun cluster iris.arff --ignore last --sweep 2-8 --assignments clusters.csv
      mlrun cluster glass.arff --learner agglomerative --linkage average --plot tree.png
    """
    exploring.run_method(cluster, clusterers, given["assignments"], **given)
