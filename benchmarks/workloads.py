"""What is timed. A workload gives, for each contestant, a way to make its command."""

import shlex
from collections.abc import Callable, Iterator
from typing import NamedTuple

from benchmarks.workshop import SYNTHETIC, Workshop

Maker = Callable[[Workshop], list[object]]

WEKA_CLASSIFIERS = {
    "knn": "lazy.IBk -K 3",
    "naive-bayes": "bayes.NaiveBayes",
    "c45": "trees.J48",
    "logistic": "functions.Logistic",
    "random-forest": "trees.RandomForest",
    "zeror": "rules.ZeroR",
    "oner": "rules.OneR",
    "id3": "trees.J48 -U",
    "stump": "trees.DecisionStump",
    "ripper": "rules.JRip",
    "bayes-net": "bayes.BayesNet -D -Q weka.classifiers.bayes.net.search.local.TAN",
    "BayesNet": "bayes.BayesNet -D",  # with its ADTree, Weka takes minutes
    "NaiveBayes -K": "bayes.NaiveBayes -K",
    "NaiveBayes -D": "bayes.NaiveBayes -D",
    "perceptron": "functions.VotedPerceptron",
    "MultilayerPerceptron": "functions.MultilayerPerceptron",
    "mlp": "functions.MultilayerPerceptron",
    "SMO": "functions.SMO",
    "gradient-boosting": "meta.LogitBoost -I 100",
    "ib2": "lazy.IBk",
    "ib3": "lazy.IBk",
    "enn": "lazy.IBk",
    "prototypes": "lazy.IBk",
    "PART": "rules.PART",
    "REPTree": "trees.REPTree",
    "RandomTree": "trees.RandomTree",
    "RandomForest": "trees.RandomForest",
    "M5P": "trees.M5P",
    "Bagging": "meta.Bagging",
    "AdaBoostM1": "meta.AdaBoostM1",
    "LinearRegression": "functions.LinearRegression",
    "lasso": "functions.LinearRegression",
    "elastic-net": "functions.LinearRegression",
    "regression-tree": "trees.REPTree",
    "local": "lazy.LWL -K 40 -W weka.classifiers.functions.LinearRegression",
}
"""Weka's counterpart of each learner, or the nearest that it ships."""

_MAIN_FIVE = tuple(WEKA_CLASSIFIERS)[:5]
_REGRESSORS = tuple(WEKA_CLASSIFIERS)[-5:]
_OPTIONS = {"knn": "knn -k 3", "local": "local -k 40 --base linear"}


class Workload(NamedTuple):
    name: str
    contestants: dict[str, Maker]
    """mlrun first."""
    weka_prints: str = "Total Number of Instances"


def words(shop: Workshop, line: str) -> list[object]:
    """`@iris.csv` stands for that data set's file in that format."""
    return [
        shop.data(*word[1:].rsplit(".", 1)) if word.startswith("@") else word
        for word in shlex.split(line)
    ]


def command_lines(
    name: str, mlrun: str, weka: str = "", python: str = "", prints: str = ""
) -> Workload:
    """The words after `mlrun`, after `java weka.`, and those that start a script in `peers/`."""
    contestants: dict[str, Maker] = {"mlrun": lambda shop: shop.mlrun(*words(shop, mlrun))}
    if weka:
        contestants["Weka"] = lambda shop: shop.weka(*words(shop, weka))
    if python:
        contestants["Python"] = lambda shop: shop.peer(*words(shop, python))
    return Workload(name, contestants, prints)


def evaluation(
    data: str, learner: str, peers: str = "both", suffix: str = "arff", loo_rows: int = 0
) -> Workload:
    ours = ["--learner", _OPTIONS.get(learner, learner), *["--validation", "loo"] * bool(loo_rows)]
    contestants: dict[str, Maker] = {
        "mlrun": lambda shop: shop.mlrun("evaluate", shop.data(data, suffix), *ours)
    }
    if peers != "scikit-learn":
        classifier, *flags = WEKA_CLASSIFIERS[learner].split()
        quiet = ["-v", "-o", "-x", loo_rows or 10]
        contestants["Weka"] = lambda shop: shop.weka(
            f"classifiers.{classifier}", "-t", shop.data(data), *quiet, *flags
        )
    if peers != "Weka":
        contestants["scikit-learn"] = lambda shop: shop.peer(
            "cross_validation", shop.data(data, "csv"), learner, *["loo"] * bool(loo_rows)
        )
    scheme = ", leave-one-out" if loo_rows else ""
    return Workload(f"{data}.{suffix}, {learner}{scheme}", contestants)


def main_job() -> Iterator[Workload]:
    for data in ("iris", "credit-g", "spambase", "letter"):
        for learner in _MAIN_FIVE:
            if (data, learner) != ("letter", "logistic"):
                yield evaluation(data, learner)
    for learner in ("knn", "c45"):
        yield evaluation("diabetes", learner, loo_rows=768)
    # Weka takes ten times as long as scikit-learn on these, or more.
    yield evaluation("mid", "knn", "scikit-learn")
    yield evaluation("mid", "c45", "scikit-learn")
    yield evaluation("mid", "logistic", "scikit-learn", "csv")
    yield evaluation("wide", "knn", "scikit-learn")
    yield evaluation("tall", "naive-bayes", "scikit-learn")
    yield evaluation("tall", "naive-bayes", "scikit-learn", "csv")


def other_learners() -> Iterator[Workload]:
    for learner in WEKA_CLASSIFIERS:
        if learner not in (*_MAIN_FIVE, "M5P"):
            yield evaluation("housing" if learner in _REGRESSORS else "spambase", learner, "Weka")
    for learner in ("M5P", "REPTree", "RandomTree", "RandomForest"):
        yield evaluation("cal.housing", learner, "Weka")


def from_python() -> Iterator[Workload]:
    """The same work by `mlrun.evaluate` in a script, on a DataFrame as the peer has it."""
    script = (
        "import sys, pandas, mlrun; "
        "print(mlrun.evaluate(pandas.read_csv(sys.argv[1]), sys.argv[2]))"
    )
    for data, learners in (("credit-g", _MAIN_FIVE), ("mid", _MAIN_FIVE[:4])):
        for learner in learners:
            workload = evaluation(data, learner, "scikit-learn", "csv")
            spec = _OPTIONS.get(learner, learner)
            workload.contestants["mlrun"] = lambda shop, data=data, spec=spec: [
                shop.python,
                "-c",
                script,
                shop.data(data, "csv"),
                spec,
            ]
            yield workload


def shapes() -> Iterator[Workload]:
    for data, shape in SYNTHETIC.items():
        if "-" in data:
            regressors = ("knn", "linear", "regression-tree", "random-forest")
            for learner in _MAIN_FIVE if shape.classes else regressors:
                yield evaluation(data, learner, "scikit-learn")


def pixels() -> Iterator[Workload]:
    for learner in _MAIN_FIVE:
        yield evaluation("pixels", learner, "scikit-learn")
