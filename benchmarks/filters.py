"""Filters and mining, on a small input and on a large one."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import synthetic
from benchmarks.workloads import Workload, command_lines
from benchmarks.workshop import WORK

_COLUMNS = {
    "calendar": "day",
    "hierarchy": "category",
    "target-encode": "product",
    "one-hot": "product",
    "polynomial --degree 3": "",
    "smote": "",
}
"""The column of the orders that each filter gets beside their numbers."""


def workloads() -> Iterator[Workload]:
    yield _filtered(5000, "polynomial --degree 3", "naive-bayes")
    for step in _COLUMNS:
        yield _filtered(100_000, step, "naive-bayes")
    yield _filtered(100_000, "one-hot", "logistic")
    for learner in ("c45", "knn"):
        yield _filtered(10_000, "one-hot", learner)
    yield _pixels()
    yield from _weka_filters()
    yield from _mining()


def _filtered(rows: int, step: str, learner: str) -> Workload:
    data, name = f"@orders-{rows}.csv", step.split()[0]
    unused = ",".join(each for each in ("day", "product", "category") if each != _COLUMNS[step])
    # scikit-learn's GaussianNB takes no sparse rows.
    theirs = "bernoulli" if (name, learner) == ("one-hot", "naive-bayes") else learner
    return command_lines(
        f"{name}, orders-{rows}, {learner}",
        f"evaluate {data} --ignore {unused} --time none --filter '{step}' --learner {learner}",
        python=f"filtered {data} {name} {theirs}",
    )


def _pixels() -> Workload:
    options = ("--filter", "pixels", "--learner", "naive-bayes")
    return Workload(
        "pixels, 5,000 pictures, naive-bayes",
        {
            "mlrun": lambda shop: shop.mlrun("evaluate", _pictures(5000), *options),
            "Python": lambda shop: shop.peer("filtered", _pictures(5000), "pixels", "naive-bayes"),
        },
    )


def _pictures(count: int) -> Path:
    """A folder of class-named folders of grey pictures, 28 pixels a side."""
    from PIL import Image

    folder = WORK / f"synthetic-pictures-{count}"
    if not folder.exists():
        frame = synthetic.table(synthetic.Shape(count, 784, 0, 10, pixels=True))
        labels = frame.pop("class")
        for number, pixels in enumerate(frame.to_numpy(np.uint8)):
            (folder / labels[number]).mkdir(parents=True, exist_ok=True)
            Image.fromarray(pixels.reshape(28, 28)).save(folder / labels[number] / f"{number}.png")
    return folder


def _weka_filters() -> Iterator[Workload]:
    for data, name in (
        ("letter", "supervised.attribute.Discretize"),
        ("mid", "supervised.attribute.AttributeSelection"),
        ("texts-2000", "unsupervised.attribute.StringToWordVector"),
    ):
        line = f"filters.{name} -i @{data}.arff -o filtered.arff -c last"
        yield command_lines(f"{name.rpartition('.')[2]}, {data}", f"weka.{line}", line)
    yield command_lines(
        "rank letter, relieff",
        "rank @letter.arff --method relieff",
        "attributeSelection.ReliefFAttributeEval -M 2000 -i @letter.arff "
        "-s weka.attributeSelection.Ranker",
        prints="Selected attributes",
    )


def _mining() -> Iterator[Workload]:
    for command, learner, data, k in (
        ("cluster", "agglomerative", "gaps-5000", 5),
        ("cluster", "mixture", "mid", 5),
        ("outliers", "isolation-forest", "mid", ""),
    ):
        options = f"-k {k}" if k else ""
        yield command_lines(
            f"{command} {data}, {learner}",
            f"{command} @{data}.csv --class last --learner {learner} {options}",
            python=f"unsupervised {learner} @{data}.csv {k}",
        )
