"""The result of `cluster`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mlrun.data.retyping import as_texts
from mlrun.mining.clusters.clusterer import Clusterer
from mlrun.mining.clusters.clustering import Clustering
from mlrun.reports import clusters_charts, clusters_text
from mlrun.reports.charts.chart import Chart
from mlrun.reports.charts.terminal import as_text
from mlrun.reports.explored import RowsReport
from mlrun.reports.newick import newick
from mlrun.reports.report import columns_of, joined, records, section, whole_where_possible
from mlrun.support.text import counted

_MOST_ROWS_IN_PRINTED_TREE = 200


class ClusterReport(RowsReport):
    clusterer: Clusterer
    clustering: Clustering
    """Of a sweep, the best."""
    sweep: Sequence[Clustering]

    @property
    def assignments(self) -> np.ndarray:
        """Each row's cluster, from 0."""
        return self.clustering.partition.members

    @property
    def newick(self) -> str:
        """The tree in the Newick format; empty if the learner builds none."""
        if not self.clusterer.builds_tree:
            return ""
        partition = self.clustering.partition
        merges = np.empty((0, 4)) if partition.merges is None else partition.merges
        return newick(merges, self.clustering.leaf_names, partition.branches)

    @property
    def warnings(self) -> list[str]:
        warnings, clustering = list(self.rows.dataset.warnings), self.clustering
        if (found := len(clustering.profile.sizes)) < clustering.k:
            warnings.append(
                f"Found {counted(found, 'cluster')} and not {clustering.k:,}: too few rows differ, "
                "or a cluster lost all its rows."
            )
        if not clustering.partition.converged:
            warnings.append("Rows were still moving after the last pass; raise --max-passes.")
        return warnings

    def figures(self) -> dict[str, float]:
        passes = self.clustering.partition.passes
        return self.clustering.summary | ({} if passes is None else {"iterations": passes})

    def results(self) -> dict[str, np.ndarray]:
        return {"cluster": self.assignments}

    def columns(self) -> Mapping[str, Any]:
        return self._sweep_columns() if self.sweep else self.row_columns()

    def text(self) -> str:
        clustering, mixture = self.clustering, self.clustering.partition.assigner
        sample = self._sample_note(len(clustering.queries), "The silhouette is")
        return joined(
            self._run_information(self.clusterer),
            self._sweep_text(),
            self._tree_text(),
            section("Mixture", mixture.describe())
            if mixture
            else clusters_text.centres(clustering),
            clusters_text.sizes(clustering),
            clusters_text.summary(self.figures(), sample),
            clusters_text.classes_to_clusters(clustering),
        )

    def content(self) -> dict[str, Any]:
        content = {
            **self._run_content("clustering"),
            "learner": self.clusterer.spec(),
            "sample": self._sample_content(len(self.clustering.queries)),
            "clusters": self._clusters(),
        }
        if (agreement := self.clustering.agreement) and self.rows.target:
            labels = self.rows.target.labels
            content["classes_to_clusters"] = {
                "labels": labels,
                "counts": whole_where_possible(agreement.counts),
                "classes": [None if code is None else labels[code] for code in agreement.classes],
            }
        if self.sweep:
            content["sweep"] = records(self._sweep_columns())
        if (merges := self.clustering.partition.merges) is not None:
            content["merges"] = [
                [int(first), int(second), height, int(rows)]
                for first, second, height, rows in merges.tolist()
            ]
            content["newick"] = self.newick
        return content

    def charts(self) -> list[Chart]:
        drawn = clusters_charts.sweep(self.sweep) + clusters_charts.tree(self.clustering)
        return drawn or [clusters_charts.scatter(self.clustering)]

    def _clusters(self) -> list[dict[str, Any]]:
        clustering, centres = self.clustering, self.clustering.centres
        cells = {
            a.name: values
            if a.type == "numeric"
            else [each or None for each in as_texts(a, values)]
            for a, values in zip(centres.attributes, centres.values.T, strict=True)
        }
        columns = {
            "cluster": range(len(centres)),
            "size": whole_where_possible(clustering.profile.sizes),
            "within_error": clustering.profile.errors,
            "silhouette": clustering.cluster_silhouettes,
            "centre": records(cells),
        }
        return records(columns)

    def _sweep_columns(self) -> dict[str, Any]:
        return columns_of([{"k": each.k, **each.summary} for each in self.sweep])

    def _sweep_text(self) -> str:
        if not self.sweep:
            return ""
        charts = as_text(clusters_charts.sweep(self.sweep))
        return section("Sweep over k", charts, clusters_text.sweep(self.sweep, self.clustering))

    def _tree_text(self) -> str:
        if self.clustering.partition.merges is None:
            return ""
        drawn = section("Dendrogram", as_text(clusters_charts.tree(self.clustering)))
        if self.clustering.partition.branches is None:
            return drawn
        is_short = len(self.assignments) <= _MOST_ROWS_IN_PRINTED_TREE
        text = self.newick if is_short else "The tree is long; --newick FILE writes it."
        return joined(drawn, section("Tree in the Newick format", text))
