"""`mlrun.train(update=MODEL)`: a saved model after more rows."""

from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np

from mlrun.data.checks.groups import stored_hashes
from mlrun.data.dataset import Dataset
from mlrun.data.problem import pose_by_schema
from mlrun.data.read_options import ReadOptions
from mlrun.data.row_hashes import checksum
from mlrun.saving.trained import TrainedModel, damage_reported
from mlrun.support.errors import MlrunError
from mlrun.support.text import listed
from mlrun.support.version import VERSION
from mlrun.validation.baseline import updated_baseline
from mlrun.validation.chronology import latest_time
from mlrun.validation.learner import training_rows


def updated(
    old: TrainedModel, data: Any, reading: ReadOptions, seed: int
) -> tuple[TrainedModel, Dataset]:
    """The new model, and the new rows as they were read."""
    problem = pose_by_schema(data, old.schema, reading)
    task, dataset = problem.task, problem.dataset
    if unseen := task.target.labels[len(old.schema.target.labels) :]:
        raise MlrunError(
            f"'{task.target.name}' has labels that the model lacks: {listed(unseen)}.",
            "An update cannot add a class. Train on all rows.",
            dataset.origin,
        )
    new = training_rows(old.learner, task).labelled()
    weight = old.instances if old.weight is None else old.weight
    started = perf_counter()
    with damage_reported(old.origin):
        model = old.learner.update(old.model, new, weight, seed)
    trained = replace(
        old,
        model=model,
        baseline=updated_baseline(old.baseline, weight, new),
        instances=old.instances + len(task),
        weight=weight + float(new.weights.sum()),
        checksum=checksum(task),
        earlier_checksums=(*old.earlier_checksums, old.checksum),
        training_seconds=old.training_seconds + perf_counter() - started,
        version=VERSION,
        origin="",
    )
    if old.group:
        hashes = np.union1d(old.group_hashes, stored_hashes(dataset, old.group))
        trained = replace(trained, group_hashes=hashes)
    if old.latest_time is not None and (latest := latest_time(task)) is not None:
        trained = replace(trained, latest_time=max(old.latest_time, latest))
    if old.has_learned(task):
        twice = "The model has learned these very rows before, so they now count twice."
        dataset = replace(dataset, warnings=(*dataset.warnings, twice))
    return trained, dataset
