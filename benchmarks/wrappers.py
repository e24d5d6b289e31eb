"""Schemes of validation and learners that wrap others, comparisons, and model files."""

from collections.abc import Iterator

from benchmarks.workloads import Workload, command_lines

_VISITS = ["visits-400000"]
_RIVALS = "zeror", "oner", "naive-bayes", "knn", "c45"
_MEMBERS = "--members naive-bayes --members logistic"

# By the name of the job in peers/wrappers.py: its data, and the words after `mlrun evaluate DATA`.
_JOBS = {
    "calibrate": (["credit-g", "mid"], "--learner naive-bayes --calibrate"),
    "interval": (["housing", "quantity-50000"], "--learner linear --interval 0.9"),
    "class-transform": (["quantity-50000"], "--learner linear --class-transform log"),
    "row-weights": (_VISITS, "--learner naive-bayes --row-weights weight --ignore subject,day"),
    "forward": (
        _VISITS,
        "--learner naive-bayes --time day --validation forward --ignore subject,weight",
    ),
    "groups": (_VISITS, "--learner naive-bayes --group subject --ignore day,weight"),
    "tuning": (
        ["credit-g", "gaps-5000"],
        "--learner '{learner: knn, tune: {k: [1, 3, 5, 9, 15, 25]}}'",
    ),
    "stacking": (["ties-50000"], f"--learner stacking {_MEMBERS}"),
    "vote": (["mid"], f"--learner vote {_MEMBERS}"),
    "bagging": (["ties-50000"], "--learner bagging --base naive-bayes"),
    "costs": (
        ["mid"],
        "--learner cost-sensitive --base naive-bayes --costs '{c0: {c1: 5}}'",
    ),
    "episodes": (["classes-50000"], "--learner knn --validation episodes"),
}


def workloads() -> Iterator[Workload]:
    for job, (data_sets, options) in _JOBS.items():
        for data in data_sets:
            yield command_lines(
                f"{data}, {job}",
                f"evaluate @{data}.csv {options}",
                python=f"wrappers {job} @{data}.csv",
            )
    yield command_lines(
        "ties-5000, compare",
        "compare @ties-5000.csv " + " ".join(f"--learner {name}" for name in _RIVALS),
        python="comparison 2 @ties-5000.csv",
    )
    # Each model is loaded from the file that the workload before has saved.
    for learner, data, rows in (
        ("knn", "tall", "few"),
        ("random-forest", "ties-50000", "ties-500"),
    ):
        yield command_lines(
            f"{data}, {learner} model, train and save",
            f"train @{data}.csv --learner {learner} -o {learner}.model",
            python=f"saved_model {learner} @{data}.csv {learner}.joblib",
        )
        yield command_lines(
            f"{data}, {learner} model, load and predict",
            f"predict {learner}.model @{rows}.csv",
            python=f"saved_model predict @{rows}.csv {learner}.joblib",
        )
