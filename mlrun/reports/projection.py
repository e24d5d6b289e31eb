"""The result of `project`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlrun.analysis.distributions import Groups, class_groups
from mlrun.filters.filter import Filter
from mlrun.filters.pca import Pca
from mlrun.mining.projections.projection import Projection
from mlrun.mining.projections.quality import Quality
from mlrun.reports.charts.chart import Axis, Chart, Drawable, points_by_class
from mlrun.reports.charts.looks import COLOURS
from mlrun.reports.charts.terminal import as_text
from mlrun.reports.explored import RowsReport, figure_lines
from mlrun.reports.report import joined, records, section, table
from mlrun.support.text import aligned, counted, readable

_MOST_COLUMNS = 30
_MOST_COMPONENTS = 10
_TITLES = {
    "trustworthiness": "Trustworthiness:",
    "continuity": "Continuity:",
    "neighbour_error": "Neighbour error:",
    "distance_correlation": "Correlation of distances:",
    "class_error": "Nearest row of another class:",
    "class_error_before": "The same, before projecting:",
}


class ProjectionReport(RowsReport):
    filters: tuple[Filter, ...]
    pca: Pca
    projection: Projection
    quality: Quality

    @property
    def coordinates(self) -> np.ndarray:
        """A row for each row, and a column for each component."""
        return self.projection.coordinates.values

    @property
    def warnings(self) -> list[str]:
        found, wanted = self.coordinates.shape[1], self.pca.components or 0
        short = f"The rows vary in only {counted(found, 'direction')}, so there are not {wanted:,}."
        return [*self.rows.dataset.warnings, *[short] * (found < wanted)]

    def figures(self) -> dict[str, float]:
        shares = self.projection.components.shares
        explained = {"components": len(shares), "explained_variance": min(float(shares.sum()), 1.0)}
        return explained | self.quality.figures

    def results(self) -> dict[str, np.ndarray]:
        names = (attribute.name for attribute in self.projection.coordinates.attributes)
        return dict(zip(names, self.coordinates.T, strict=True))

    def text(self) -> str:
        names, variances, shares, cumulative = self._variances().values()
        explained = {
            "Component": names,
            "Variance": map(readable, variances),
            "Share": map("{:.2%}".format, shares),
            "Cumulative": map("{:.2%}".format, cumulative),
        }
        size = f"A neighbourhood is the {counted(self.quality.neighbours, 'nearest row')}."
        sample = self._sample_note(self.quality.measured, "These are")
        return joined(
            self._run_information(self.pca, self.filters),
            section("Explained variance", table(explained)),
            self._loadings(),
            section("Scatter", as_text(self.charts())),
            section("What is kept", figure_lines(self.figures(), _TITLES), size, sample),
        )

    def content(self) -> dict[str, Any]:
        components = self.projection.components
        names = components.encoding.names
        loadings = [dict(zip(names, axis, strict=True)) for axis in components.axes.T.tolist()]
        return {
            **self._run_content("projection"),
            "filters": [each.spec() for each in (*self.filters, self.pca)],
            "neighbours": self.quality.neighbours,
            "sample": self._sample_content(self.quality.measured),
            "components": records(self._variances() | {"loadings": loadings}),
        }

    def charts(self) -> list[Drawable]:
        target, outcomes = self.rows.target, self.rows.outcomes
        if target is None or np.isnan(outcomes).all():
            return [scatter("Rows", self.projection, np.zeros(len(outcomes)), [""])]
        labels, codes = Groups(target.labels, outcomes)
        if target.is_numeric:
            labels, codes = class_groups(target, outcomes, len(COLOURS))
        return [scatter(f"Rows by {target.name}", self.projection, codes, labels)]

    def _variances(self) -> dict[str, Any]:
        shares = self.projection.components.shares
        return {
            "name": list(self.results()),
            "variance": self.projection.variances,
            "share": shares,
            "cumulative": shares.cumsum().clip(max=1),
        }

    def _loadings(self) -> str:
        components = self.projection.components
        names, axes = components.encoding.names, components.axes[:, :_MOST_COMPONENTS]
        largest = np.sort(np.argsort(-np.abs(axes).max(axis=1), kind="stable")[:_MOST_COLUMNS])
        rows = [(names[at], *(f"{value:z.4f}" for value in axes[at])) for at in largest]
        heading = ("Attribute", *list(self.results())[:_MOST_COMPONENTS])
        cut = (
            f"These are at most {_MOST_COMPONENTS} components, and the {_MOST_COLUMNS} attributes "
            "that weigh most in them; --format json has all."
        )
        is_cut = len(largest) * axes.shape[1] < components.axes.size
        return section("Loadings", aligned([heading, *rows]), cut * is_cut)


def scatter(title: str, projection: Projection, codes: np.ndarray, labels: Sequence[str]) -> Chart:
    """The first two components; with only one, it is drawn against the rows' order."""
    shares, values = projection.components.shares[:2], projection.coordinates.values
    axes = [Axis(f"pc{at + 1} ({share:.1%})") for at, share in enumerate(shares)]
    second = values[:, 1] if len(shares) > 1 else np.arange(len(values)) + 1.0
    series = points_by_class(values[:, 0], second, codes, labels)
    return Chart(title, series, *[*axes, Axis("row")][:2])
