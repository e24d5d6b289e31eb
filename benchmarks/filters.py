"""Filters and mining, on a small input and on a large one."""

from collections.abc import Iterator

from benchmarks.workloads import Workload, command_lines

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
    for rows in (5000, 100_000):
        for step in _COLUMNS:
            yield _filtered(rows, step, "naive-bayes")
    yield _filtered(100_000, "one-hot", "logistic")
    for learner in ("c45", "knn"):
        yield _filtered(10_000, "one-hot", learner)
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


def _weka_filters() -> Iterator[Workload]:
    for data, name in (
        ("mid", "supervised.attribute.Discretize"),
        ("mid", "supervised.instance.Resample"),
        ("mid", "supervised.attribute.AttributeSelection"),
        ("texts-20000", "unsupervised.attribute.StringToWordVector"),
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
    for data in ("credit-g", "letter"):
        yield command_lines(
            f"cluster {data}, agglomerative",
            f"cluster @{data}.csv --class last --learner agglomerative -k 5",
            python=f"unsupervised agglomerative @{data}.csv 5",
        )
    for data in ("credit-g", "mid"):
        yield command_lines(
            f"cluster {data}, mixture",
            f"cluster @{data}.csv --class last --learner mixture -k 5",
            python=f"unsupervised mixture @{data}.csv 5",
        )
        yield command_lines(
            f"outliers {data}, isolation-forest",
            f"outliers @{data}.csv --class last --learner isolation-forest",
            python=f"unsupervised isolation-forest @{data}.csv",
        )
