"""A clusterer on the command line: its model, and how many rows each cluster gets."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlrun.api.train import packaged
from mlrun.data.attribute import Attribute
from mlrun.data.dataset import Dataset
from mlrun.data.problem import Problem
from mlrun.data.table import Table, side_by_side
from mlrun.data.task import Task
from mlrun.data.writers.weka_cells import weka_rows
from mlrun.learners.neighbours.k_means import NearestCentre
from mlrun.mining.clusters.agreement import agreement
from mlrun.mining.clusters.clusterer import Partition, clusterers
from mlrun.mining.points.rows import Rows, prepare
from mlrun.mining.points.space import Points
from mlrun.reports.weka_layout import padded
from mlrun.saving.trained import TrainedModel
from mlrun.spec.component import caveats
from mlrun.support.outputs import check_not_a_table, check_outputs
from mlrun.support.text import decimals, one_line
from mlrun.validation.learner import Model, learners
from mlrun.weka.inputs import (
    AS_WRITTEN,
    class_position,
    columns_in,
    dataset_of,
    remarks,
    test_problem,
)
from mlrun.weka.invocation import Invocation, Output, Remark
from mlrun.weka.k_means_text import k_means_text
from mlrun.weka.saved import loaded

PRESETS = clusterers.presets

# A saved clustering is a model that predicts a row's cluster as this learner would a class.
_ASSIGNS_LIKE = {"kmeans": "prototypes", "agglomerative": "knn"}


class _Assigned(NamedTuple):
    dataset: Dataset
    features: Table
    members: np.ndarray


def run(call: Invocation) -> Output:
    call.refuse_together("-c", "-T", "-l")
    call.refuse_together("-l", "-t")
    call.required("-T" if "-l" in call else "-t")
    check_outputs([call.get("-d")], map(call.get, ("-t", "-T", "-l")))
    check_not_a_table(call.get("-d"))
    learner_name = _ASSIGNS_LIKE.get(call.preset.name, "naive-bayes")
    assigned: dict[str, _Assigned] = {}
    judged = ""
    if "-l" in call:
        trained = loaded(call, learner_name)
    else:
        clusterer = clusterers.from_words(call.preset.weka_class, call.own)
        rows = _rows(call, clusterer)
        yield from (Remark("Note", text) for text in caveats(clusterer))
        yield from (each for each in remarks(rows.dataset) if "--class last" not in each.text)
        trained, members = _trained(clusterer, rows, learner_name)
        assigned["training"] = _Assigned(rows.dataset, rows.features, members)
        judged = _classes_to_clusters(rows, members) if rows.target else ""
    if source := call.get("-T"):
        dataset, task, *_ = test_problem(source, trained.schema, call)
        yield from remarks(dataset)
        members = trained.answer(task.features).decisions
        assigned["testing"] = _Assigned(dataset, task.features, members)
    if path := call.get("-d"):
        from mlrun.saving.model_file import save_model

        save_model(trained, path)
    if "-x" in call:
        yield Remark("Note", "-x is ignored: clusterers are not cross-validated.")
    yield _text(call, trained.model, assigned, judged) + "\n"


def _text(call: Invocation, model: Model, assigned: dict[str, _Assigned], judged: str) -> str:
    if judged:
        sizes = _sizes(model, assigned["training"])
        return f"{_heading('training')}{model.describe()}\n\nClustered Instances\n\n{sizes}{judged}"
    if attributes := call.get("-p"):
        dataset, _, members = assigned.get("testing") or assigned["training"]
        return _assignments(dataset.table.select(columns_in(dataset, attributes)), members)
    sections = {"training": ""}
    sections |= {data: f"Clustered Instances\n{_sizes(model, a)}" for data, a in assigned.items()}
    return model.describe() + "".join(_heading(data) + text for data, text in sections.items())


def _rows(call: Invocation, clusterer: Any) -> Rows:
    dataset = dataset_of(call.required("-t"), call)
    position = class_position(dataset, call)
    name = None if position is None else dataset.attributes[position].name
    roles = replace(AS_WRITTEN, time=None, class_=name)
    rows = prepare(dataset, roles, clusterer.filters, 1, clusterer.baskets)
    rows.require_labels("classes to clusters")
    return rows


def _trained(clusterer: Any, rows: Rows, learner_name: str) -> tuple[TrainedModel, np.ndarray]:
    points = Points.of(rows.features, rows.weights, clusterer.normalise)
    (partition,) = clusterer.partitions(points, [clusterer.k])
    name, taken = "cluster", {attribute.name for attribute in rows.dataset.attributes}
    while name in taken:
        name += "_"
    model = partition.assigner or _nearest_centre(points, partition, clusterer)
    count = model.predict(rows.features.take([0])).shape[1]
    target = Attribute(name, "nominal", tuple(map(str, range(count))))
    task = Task(rows.features, target, partition.members, rows.weights)
    table = side_by_side([rows.dataset.table, Table([target], task.outcomes[:, None])])
    problem = Problem(replace(rows.dataset, table=table), task, {})
    return packaged(model, learners.build(learner_name), problem, 1, 0.0), partition.members


def _nearest_centre(points: Points, partition: Partition, clusterer: Any) -> Model:
    """Without centres, a new row joins the cluster of its nearest training row."""
    if partition.centres is None:
        return NearestCentre(
            points.scaling, points.scaling.points(points.source), partition.members, ""
        )
    clusters = np.arange(len(partition.centres))
    text = k_means_text(points, partition, clusterer.starts)
    return NearestCentre(points.scaling, partition.centres, clusters, text)


def _heading(data: str) -> str:
    return f"\n\n=== Clustering stats for {data} data ===\n\n"


def _sizes(model: Any, assigned: _Assigned) -> str:
    _, features, members = assigned
    sizes, total = np.bincount(members), len(members)
    widths = len(str(len(sizes))), len(str(total))
    text = "".join(
        f"{at:>{widths[0]}}      {size:>{widths[1]}} ({decimals(100 * size / total, 0):>3}%)\n"
        for at, size in enumerate(sizes.tolist())
        if size
    )
    if hasattr(model, "log_densities"):
        text += f"\n\nLog likelihood: {decimals(model.log_densities(features).mean(), 5)}\n"
    return text


def _assignments(shown: Table, members: np.ndarray) -> str:
    cells = [f"({row})" for row in weka_rows(shown)] if shown.attributes else [""] * len(members)
    return "".join(map("{} {} {}\n".format, range(len(members)), members.tolist(), cells))


def _classes_to_clusters(rows: Rows, members: np.ndarray) -> str:
    assert rows.target
    labels = list(map(one_line, rows.target.labels))
    found = agreement(members, rows.outcomes, np.ones(len(members)), len(labels))
    counts = found.counts.astype(int).tolist()
    width = 1 + max(len(str(int(found.counts.max()))), len(str(len(counts[0]))))

    def cells(numbers: Iterable[int]) -> str:
        return "".join(f" {number:>{width - 1}}" for number in numbers)

    wrong, rate = found.figures["incorrect"], found.figures["incorrect_rate"]
    lines = [
        f"\n\nClass attribute: {one_line(rows.target.name)}\nClasses to Clusters:\n",
        f"{cells(range(len(counts[0])))}  <-- assigned to cluster",
        *(f"{cells(row)} | {label}" for row, label in zip(counts, labels, strict=True)),
        "",
        *(
            f"Cluster {at} <-- {'No class' if code is None else labels[code]}"
            for at, code in enumerate(found.classes)
        ),
        f"\nIncorrectly clustered instances :\t{wrong}\t{padded(100 * rate, 8, 4)} %\n",
    ]
    return "\n".join(lines)
