"""Saving a data set in the format that its file name asks for."""

from collections.abc import Iterator

import numpy as np

from mlrun.data.dataset import Dataset
from mlrun.data.writers.write_options import WriteOptions
from mlrun.support.errors import MlrunError
from mlrun.support.files import PathLike
from mlrun.support.outputs import packed_write, write_text
from mlrun.support.text import listed


def save(dataset: Dataset, path: PathLike, options: WriteOptions | None = None) -> None:
    """Write the file whole or not at all. A name that ends in .gz gets it packed."""
    options = (options or WriteOptions()).for_file(path)
    if options.to == "parquet":
        from mlrun.data.writers.parquet import write_parquet

        _refuse_weights(dataset)
        with packed_write(path) as stream:
            write_parquet(dataset.table, stream)
        return
    write_text(path, written_text(dataset, options))


def written_text(dataset: Dataset, options: WriteOptions) -> Iterator[str]:
    """ARFF or CSV, piece by piece."""
    if options.to == "arff":
        from mlrun.data.writers.arff import arff_pieces

        if names := [f"'{each.name}'" for each in dataset.attributes if each.type == "picture"]:
            raise MlrunError(
                f"ARFF has no type for the pictures in {listed(names)}.",
                "Add --filter embed or --filter pixels, or write their paths to CSV or Parquet.",
            )
        sparse = dataset.table.is_sparse if options.sparse is None else options.sparse
        return arff_pieces(dataset, sparse)
    from mlrun.data.writers.csv import table_csv_pieces

    _refuse_weights(dataset)
    return table_csv_pieces(dataset.table)


def csv_losses(dataset: Dataset) -> tuple[str, ...]:
    """Sentences on what a reader of this data as CSV could not get back."""
    from mlrun.data.reading.values.missing import MISSING_AMONG_LABELS

    markers = {"", *MISSING_AMONG_LABELS}
    numbered, unused, blank, padded = [], [], [], []
    for column, attribute in enumerate(dataset.attributes):
        if attribute.is_numeric or not attribute.labels:
            continue
        cells = dataset.table.column(column)
        used = np.flatnonzero(np.bincount(cells[cells >= 0].astype(np.intp)))
        labels = [attribute.labels[code] for code in used.tolist()]
        if labels and all(map(_is_number, labels)):
            numbered.append(attribute.name)
        if attribute.is_nominal and len(labels) < len(attribute.labels):
            unused.append(attribute.name)
        if any(label.strip() in markers for label in labels):
            blank.append(attribute.name)
        if attribute.is_nominal and any(label != label.strip() for label in labels):
            padded.append(attribute.name)
    losses = (
        (numbered, "CSV has no types, so these labels will read back as numbers"),
        (unused, "CSV does not keep labels that no row has"),
        (blank, "In CSV, a label that is blank, ?, NA or the like may read back as missing"),
        (padded, "In CSV, spaces round a label are dropped on reading"),
    )
    return tuple(f"{loss}: {listed(names)}." for names, loss in losses if names)


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _refuse_weights(dataset: Dataset) -> None:
    if (dataset.weights != 1).any():
        raise MlrunError(
            "these rows have weights, which only ARFF can hold.",
            "Write ARFF, or add --weights column (a first column) or --weights drop.",
            dataset.origin,
        )
