"""The sections of the text report of `cluster`. Weka's lines keep Weka's wording."""

from collections.abc import Mapping, Sequence

import numpy as np

from mlrun.learners.columns import cell_text
from mlrun.mining.clusters.clustering import Clustering
from mlrun.reports.explored import figure_lines
from mlrun.reports.report import section
from mlrun.support.text import aligned, decimals, one_line, readable

_MOST_ATTRIBUTES = 100
_MOST_COLUMNS = 30
_MOST_CLASSES = 200
_REST = "--format json has them all."
_TITLES = {
    "iterations": "Number of iterations:",
    "within_error": "Within cluster sum of squared errors:",
    "silhouette": "Silhouette:",
    "davies_bouldin": "Davies-Bouldin index:",
    "log_likelihood": "Log likelihood:",
    "rand": "Rand index:",
    "adjusted_rand": "Adjusted Rand index:",
}
_SWEPT = ("within_error", "silhouette", "davies_bouldin", "incorrect_rate", "adjusted_rand")


def centres(clustering: Clustering) -> str:
    table, sizes = clustering.centres, clustering.profile.sizes
    values = np.vstack([clustering.overall_centre.values, table.values[:_MOST_COLUMNS]])
    rows = [
        ("Attribute", "Full Data", *range(len(values) - 1)),
        ("", *(f"({readable(size)})" for size in [sizes.sum(), *sizes[:_MOST_COLUMNS]])),
    ]
    for attribute, cells in zip(table.attributes[:_MOST_ATTRIBUTES], values.T, strict=False):
        texts = (
            readable(cell) if attribute.type == "numeric" else cell_text(attribute, cell)
            for cell in cells
        )
        rows.append((attribute.name, *texts))
    is_cut = len(table.attributes) > _MOST_ATTRIBUTES or len(table) > _MOST_COLUMNS
    cut = f"These are at most {_MOST_ATTRIBUTES} attributes and {_MOST_COLUMNS} clusters; {_REST}"
    return section("Cluster centres", aligned(rows), cut * is_cut)


def sizes(clustering: Clustering) -> str:
    profile = clustering.profile
    figures = zip(profile.sizes, profile.errors, clustering.cluster_silhouettes, strict=True)
    total = profile.sizes.sum()
    rows = [
        (at, readable(size), f"{size / total * 100:.0f} %", readable(error), decimals(silhouette))
        for at, (size, error, silhouette) in enumerate(figures)
    ]
    heading = ("Cluster", "Size", "Share", "Error", "Silhouette")
    return section("Clustered Instances", aligned([heading, *rows], ">"))


def summary(figures: Mapping[str, float], note: str) -> str:
    return section("Summary", figure_lines(figures, _TITLES), note)


def classes_to_clusters(clustering: Clustering) -> str:
    agreement, target = clustering.agreement, clustering.rows.target
    if agreement is None or target is None:
        return ""
    counts, labels = agreement.counts, target.labels
    if counts.shape[0] > _MOST_CLASSES or counts.shape[1] > _MOST_COLUMNS:
        matrix = f"The counts are too many to show; {_REST}"
    else:
        rows = [
            (*map(readable, row), f"| {label}") for row, label in zip(counts, labels, strict=True)
        ]
        heading = (*range(counts.shape[1]), "<-- assigned to cluster")
        matrix = aligned([heading, *rows], ">" * counts.shape[1] + "<")
    pairs = "\n".join(
        f"Cluster {at} <-- {'No class' if code is None else one_line(labels[code])}"
        for at, code in enumerate(agreement.classes)
    )
    wrong, rate = agreement.figures["incorrect"], agreement.figures["incorrect_rate"]
    verdict = f"Incorrectly clustered instances :  {readable(wrong)}  {decimals(100 * rate)} %"
    if unknown := clustering.rows.weights @ np.isnan(clustering.rows.outcomes):
        verdict += f"\nIgnored class unknown instances :  {readable(unknown)}"
    title = f"Class attribute: {one_line(target.name)}"
    return section("Classes to Clusters", title, matrix, pairs, verdict)


def sweep(swept: Sequence[Clustering], best: Clustering) -> str:
    names = [name for name in _SWEPT if name in best.summary]
    rows = [
        (each.k, *(readable(each.summary[name]) for name in names), "*" * (each is best))
        for each in swept
    ]
    choice = f"* has the highest silhouette. The rest of this report is for k = {best.k}."
    return f"{aligned([('k', *names, ''), *rows], '>')}\n\n{choice}"
