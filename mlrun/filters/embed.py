"""Turning texts and pictures into the vectors of a pretrained network."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.per_label import per_label
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.cells import coordinates
from mlrun.filters.column_filter import ColumnFilter
from mlrun.filters.filter import Transform, filters
from mlrun.filters.networks.network import Input, Network, find_network
from mlrun.filters.networks.vectors import vectors_of
from mlrun.filters.replacing import Replacement, replaced
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.stored import stored
from mlrun.support.text import one_line

DEFAULT_NETWORKS = {"text": "Xenova/all-MiniLM-L6-v2", "pictures": "facebook/dinov2-small"}


@stored("embedded-column")
@dataclass(frozen=True)
class EmbeddedColumn(Replacement):
    network: Network
    size: int | None
    width: int

    def table(self, features: Table) -> Table:
        attribute, vectors = features.attributes[self.column], np.empty((0, self.width))
        if attribute.labels:
            vectors = per_label(vectors_of, attribute, self.network, self.size)
        return coordinates(attribute, vectors, features.column(self.column))

    def describe(self) -> str:
        return f"Embedded {one_line(self.name)} as {self.width} numbers with {self.network}."


@filters.register("embed")
@dataclass(frozen=True, kw_only=True)
class Embed(ColumnFilter):
    """Replace each text or picture with its vector from a pretrained network.

    The network is downloaded on first use.
    """

    libraries: ClassVar[tuple[str, ...]] = ("onnxruntime", "torch", "transformers")
    fills_cache: ClassVar[bool] = True

    model: str | None = option(
        None,
        "The network: its name on Hugging Face, or a folder. By default {text} for text, and "
        "{pictures} for pictures.".format_map(DEFAULT_NETWORKS),
    )
    revision: str | None = option(None, "Its commit, tag or branch on Hugging Face.")
    size: int | None = option(
        None,
        "Scale each picture to a square of this side, in place of the network's own sizing.",
        at_least=14,
        at_most=1024,
    )

    def fit(self, train: Task, seed: int) -> tuple[Transform, Task]:
        # Short texts that repeat may have been read as labels, whose codes are then the texts'.
        types = ("string", "picture", "nominal") if self.columns else ("string", "picture")
        attributes = train.features.attributes
        if not (columns := self.chosen(train, types).tolist()):
            raise MlrunError(
                "embed found no text or picture column.",
                "See how each column was read with mlrun describe; --string-columns and "
                "--picture-columns name them.",
            )
        return replaced((self._embedded(at, attributes[at]) for at in columns), train)

    def _embedded(self, column: int, attribute: Attribute) -> EmbeddedColumn:
        if not attribute.labels:
            raise MlrunError(
                f"there is nothing to embed in '{attribute.name}': it is missing in every row.",
                "Leave it out with --ignore.",
            )
        input: Input = "pictures" if attribute.type == "picture" else "text"
        network = find_network(self.model or DEFAULT_NETWORKS[input], input, self.revision).network
        size = self.size if input == "pictures" else None
        width = per_label(vectors_of, attribute, network, size).shape[1]
        return EmbeddedColumn(column, attribute.name, network, size, width)
