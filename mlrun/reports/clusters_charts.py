"""The charts of `cluster`."""

from collections.abc import Sequence

from mlrun.mining.clusters.clustering import Clustering
from mlrun.reports.charts.chart import Axis, Chart, Series, dendrogram

_MOST_TICKS = 12


def sweep(swept: Sequence[Clustering]) -> list[Chart]:
    if not swept:
        return []
    counts = [each.k for each in swept]
    ticks = counts[:: (len(counts) - 1) // _MOST_TICKS + 1]
    axis = Axis("k", (counts[0], counts[-1]) if counts[1:] else None, {k: str(k) for k in ticks})
    titles = {"within_error": "Within-cluster error", "silhouette": "Silhouette"}
    return [
        Chart(title, [Series("", counts, [each.summary[name] for each in swept], "marked")], axis)
        for name, title in titles.items()
    ]


def tree(clustering: Clustering) -> list[Chart]:
    merges = clustering.partition.merges
    if merges is None:
        return []
    return [dendrogram("The last merges", merges, clustering.leaf_names, "distance")]


def scatter(clustering: Clustering) -> Chart:
    """On the principal components of the space in which the clusters were found."""
    from mlrun.filters.pca import Pca
    from mlrun.mining.projections.projection import projected
    from mlrun.reports.projection import scatter as plane

    points, members = clustering.points, clustering.partition.members
    projection = projected(points.table, points.weights, Pca(components=2, standardise=False))
    labels = [f"cluster {at}" for at in range(len(clustering.profile.sizes))]
    return plane("Clusters", projection, members, labels)
