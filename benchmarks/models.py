"""Linear, Bayesian and neighbour models, on a small input and on a large one."""

from collections.abc import Iterator

from benchmarks.workloads import Workload, command_lines, evaluation


def workloads() -> Iterator[Workload]:
    yield evaluation("spectra", "LinearRegression", "Weka")
    for data in ("housing", "quantity-5000"):
        yield evaluation(data, "local", "Weka")
    yield evaluation("credit-g", "SMO", "Weka")
    for learner in ("NaiveBayes -K", "NaiveBayes -D", "BayesNet"):
        yield evaluation("gaps-50000", learner, "Weka")
    yield _beside_scikit_learn("spambase", "svm")
    yield _beside_scikit_learn("quantity-5000", "svm")
    yield _beside_scikit_learn("spambase", "mlp")
    yield _beside_scikit_learn("postcodes", "knn", "--filter one-hot")


def _beside_scikit_learn(data: str, learner: str, options: str = "") -> Workload:
    return command_lines(
        f"{data}.csv, {learner} {options}".strip(),
        f"evaluate @{data}.csv --learner {learner} {options}",
        python=f"models @{data}.csv {learner}",
    )
