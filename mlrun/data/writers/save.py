"""Saving a data set in the format that its file name asks for."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np

from mlrun.data.dataset import Dataset
from mlrun.support.errors import MlrunError
from mlrun.support.files import PathLike, atomic_write
from mlrun.support.text import listed

FORMATS = ("arff", "csv", "parquet")


def save(
    dataset: Dataset, path: PathLike, file_format: str | None = None, sparse: bool | None = None
) -> None:
    """Write the file whole or not at all. A name that ends in .gz gets it packed."""
    file_format = file_format or format_of(path)
    if file_format == "parquet":
        from mlrun.data.writers.parquet import write_parquet

        _refuse_weights(dataset, "Parquet")
        with _output(path) as stream:
            write_parquet(dataset.table, stream)
        return
    pieces = written_text(dataset, file_format, sparse)
    with _output(path) as stream:
        stream.writelines(piece.encode(errors="backslashreplace") for piece in pieces)


def format_of(path: PathLike) -> str:
    suffix = Path(os.fspath(path).lower().removesuffix(".gz")).suffix[1:]
    if suffix not in FORMATS:
        raise MlrunError(
            "this name does not say which format to write.",
            "End it in .arff, .csv or .parquet, with .gz after that if you like, or use --to.",
            os.fspath(path),
        )
    return suffix


def written_text(dataset: Dataset, file_format: str, sparse: bool | None = None) -> Iterator[str]:
    """ARFF or CSV, piece by piece. By default ARFF is sparse if the table is."""
    if file_format == "arff":
        from mlrun.data.writers.arff import arff_pieces

        return arff_pieces(dataset, dataset.table.is_sparse if sparse is None else sparse)
    from mlrun.data.writers.csv import table_csv_pieces

    _refuse_weights(dataset, "CSV")
    return table_csv_pieces(dataset.table)


def csv_losses(dataset: Dataset) -> tuple[str, ...]:
    """Sentences on what a reader of this data as CSV could not get back."""
    numbered, unused, blank = [], [], []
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
        if any(label.strip() in ("", "?") for label in labels):
            blank.append(attribute.name)
    losses = (
        (numbered, "CSV has no types, so these labels will read back as numbers"),
        (unused, "CSV does not keep labels that no row has"),
        (blank, "In CSV, a label that is blank or '?' will read back as missing"),
    )
    return tuple(f"{loss}: {listed(names)}." for names, loss in losses if names)


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _refuse_weights(dataset: Dataset, format_name: str) -> None:
    if (dataset.weights != 1).any():
        raise MlrunError(
            f"these rows have weights, which {format_name} cannot hold.",
            "Write ARFF, or add --weights column (a first column) or --weights drop.",
            dataset.origin,
        )


@contextmanager
def _output(path: PathLike) -> Iterator[BinaryIO]:
    with atomic_write(path) as stream:
        if not os.fspath(path).lower().endswith(".gz"):
            yield stream
            return
        import gzip

        # With no name or time in it, the same data gives the same bytes.
        with gzip.GzipFile("", "wb", 4, stream, mtime=0) as packed:
            yield packed  # type: ignore[misc]
