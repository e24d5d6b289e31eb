"""Finding an experiment's data sets, and describing each one for the store."""

import glob
import hashlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from mlrun.data.row_hashes import with_picture_contents
from mlrun.data.task import Task
from mlrun.experiments.layout import Source
from mlrun.spec.options import option_name
from mlrun.spec.placed import Placed, place_of
from mlrun.support.errors import MlrunError, located
from mlrun.support.files import as_path
from mlrun.validation.evaluation import Setup


def data_entries(data: Any) -> list[Placed]:
    """A mapping for each data set, with its `file` and its own settings. Patterns are expanded."""
    entries = [entry for each in as_list(data) for entry in _expanded(as_entry(each))]
    if not entries:
        raise MlrunError("an experiment needs a data set.", "Name one or more files.")
    return entries


def as_list(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [] if given is None else [given]


def as_entry(given: Any) -> Placed:
    entry = normalised(given if isinstance(given, Mapping) else {"file": given})
    if entry.get("file") is None:
        raise MlrunError(
            "this data set has no 'file'.",
            "Write a path, or a mapping such as {file: iris.arff, class: class}.",
            entry.first_place,
        )
    return entry


def normalised(settings: Mapping[str, Any]) -> Placed:
    """The given settings, with their keys spelt one way so that one layer can override another."""
    spelt = Placed({option_name(k): value for k, value in settings.items() if value is not None})
    spelt.places = {option_name(key): place_of(settings, key) for key in settings}
    return spelt


def _expanded(entry: Placed) -> Iterator[Placed]:
    pattern = entry["file"]
    if not isinstance(pattern, str) or not glob.has_magic(pattern) or os.path.lexists(pattern):
        yield entry
        return
    files = sorted(glob.glob(os.path.expanduser(pattern), recursive=True))  # noqa: PTH111, PTH207
    if not files:
        raise MlrunError(f"no file matches '{pattern}'.", where=place_of(entry, "file"))
    for file in files:
        one = Placed(entry)
        one["file"] = file
        yield one


def source_of(setup: Setup, name: str | None, settings: dict[str, Any]) -> Source:
    dataset, task, scheme = setup.problem.dataset, setup.problem.task, setup.scheme
    repeats = getattr(scheme, "repeats", 1)
    with located(dataset.origin):
        setup.require_memory_for_predictions()
        if scheme.name != "prequential":
            next(setup.splits())  # a split that cannot be made is no learner's failure
    tested = setup.tested.dataset
    file = Path(dataset.origin.removesuffix(".gz"))
    return Source(
        name=name or (file.stem if file.suffix else dataset.name or "data"),
        file=dataset.origin,
        key=_content_key(task, *([setup.test.task] if setup.test else [])),
        class_name=task.target.name,
        labels=list(setup.tested.task.target.labels),
        validation=scheme.spec(),
        seed=setup.seed,
        # The .632+ estimate needs a fit on all rows besides.
        folds=scheme.split_count(task) // repeats + (scheme.name == "bootstrap"),
        # Copies among the training rows say nothing of a test file's rows.
        grouped=bool(setup.problem.group) if setup.test else task.groups is not None,
        costs=None if setup.costs is None else setup.costs.tolist(),
        settings=settings,
        notes=list(dict.fromkeys([*dataset.notes, *tested.notes])),
        warnings=setup.warnings,
        paths=[str(as_path(each.origin).absolute()) for each in (dataset, tested)],
        optimistic=setup.is_optimistic,
    )


def _content_key(*tasks: Task) -> str:
    content = hashlib.sha256()
    for task in tasks:
        cells = with_picture_contents(task.features).cells
        sparse = task.features.is_sparse
        arrays = [cells.indptr, cells.indices, cells.data] if sparse else list(cells.T)
        arrays += [task.outcomes, task.weights, *([] if task.groups is None else [task.groups])]
        if task.times is not None:
            content.update(b"times")  # or they could pass for groups
            arrays.append(task.times)
        schema = task.features.attributes, task.target, len(task), sparse, len(arrays)
        content.update(ascii(schema).encode())
        for array in arrays:
            content.update(np.ascontiguousarray(array, "<f8").data)
    return content.hexdigest()[:32]
