"""Trees, rules and boosting, on a small input and on a large one."""

from collections.abc import Iterator

from benchmarks.workloads import WEKA_CLASSIFIERS, Workload, command_lines, evaluation


def _one_fit(data: str, learner: str) -> Workload:
    """Trains and tests on the same rows, where Weka's cross-validation would take minutes."""
    return command_lines(
        f"{data}.arff, {learner}, one fit",
        f"evaluate @{data}.arff --test @{data}.arff --learner {learner}",
        f"classifiers.{WEKA_CLASSIFIERS[learner]} -t @{data}.arff -T @{data}.arff -v -o",
        prints="Total Number of Instances",
    )


def _boosting(data: str, task: str) -> Workload:
    """LightGBM's defaults are 100 rounds of 31 leaves."""
    return command_lines(
        f"{data}.csv, gradient-boosting, one fit",
        f"evaluate @{data}.csv --test @{data}.csv --learner gradient-boosting"
        " --rounds 100 --leaves 31",
        python=f"best_model lightgbm @{data}.csv @{data}.csv {task}",
    )


def workloads() -> Iterator[Workload]:
    for learner in ("PART", "REPTree", "RandomTree", "RandomForest"):
        yield evaluation("credit-g", learner, "Weka")
    for learner in ("M5P", "regression-tree"):
        yield evaluation("housing", learner, "Weka")
    for data in ("letter", "gaps-5000"):
        yield _one_fit(data, "PART")
    yield _one_fit("mid", "REPTree")
    yield _one_fit("mid", "RandomTree")
    yield evaluation("quantity-50000", "RandomTree", "Weka")
    yield _one_fit("quantity-50000", "REPTree")
    yield _one_fit("gaps-50000", "REPTree")
    yield _one_fit("quantity-50000", "M5P")
    yield _one_fit("classes-5000", "RandomForest")
    yield _boosting("credit-g", "classification")
    yield _boosting("mid", "classification")
    yield _boosting("quantity-50000", "regression")
