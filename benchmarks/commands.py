"""The workloads of the commands other than a plain `evaluate`."""

import shlex
from collections.abc import Iterator

from benchmarks.workloads import Maker, Workload
from benchmarks.workshop import HERE, Workshop

_COMPARED = [
    *("iris", "labor", "vote", "glass", "diabetes", "credit-g", "soybean", "breast-cancer"),
    *("ionosphere", "segment-challenge"),
]
_RIVALS = [f"--learner={name}" for name in ("zeror", "oner", "naive-bayes", "knn", "c45")]


def _words(shop: Workshop, line: str) -> list[object]:
    """`@iris.csv` stands for that data set's file in that format."""
    return [
        shop.data(*word[1:].rsplit(".", 1)) if word.startswith("@") else word
        for word in shlex.split(line)
    ]


def _workload(
    name: str, mlrun: str, weka: str = "", python: str = "", prints: str = ""
) -> Workload:
    contestants: dict[str, Maker] = {"mlrun": lambda shop: shop.mlrun(*_words(shop, mlrun))}
    if weka:
        contestants["Weka"] = lambda shop: shop.weka(*_words(shop, weka))
    if python:
        contestants["Python"] = lambda shop: shop.peer(*_words(shop, python))
    return Workload(name, contestants, prints)


def other_commands() -> Iterator[Workload]:
    yield _comparison()
    yield from _texts_and_tuning()
    yield from _tables()
    yield from _mining()


def _comparison() -> Workload:
    def files(shop: Workshop, suffix: str) -> list[object]:
        return [shop.data(name, suffix) for name in _COMPARED]

    driver = HERE / "peers/Experimenter.java"
    contestants: dict[str, Maker] = {
        "mlrun": lambda shop: shop.mlrun("compare", *files(shop, "arff"), *_RIVALS),
        "Weka": lambda shop: shop.java(driver, "experiment.csv", *files(shop, "arff")),
        "Python": lambda shop: shop.peer("comparison", 2, *files(shop, "csv")),
    }
    return Workload("compare, 5 learners on 10 sets, 10 times 10-fold", contestants, "")


def _texts_and_tuning() -> Iterator[Workload]:
    words = "--learner NaiveBayesMultinomial --filter bag-of-words"
    yield _workload(
        "evaluate ReutersCorn, bag of words",
        f"evaluate @ReutersCorn-train.arff --test @ReutersCorn-test.arff {words}",
        "classifiers.meta.FilteredClassifier -t @ReutersCorn-train.arff -T @ReutersCorn-test.arff "
        "-v -o -F weka.filters.unsupervised.attribute.StringToWordVector "
        "-W weka.classifiers.bayes.NaiveBayesMultinomial",
        prints="Correctly",
    )
    for data in ("texts-2000", "texts-20000"):
        yield _workload(
            f"evaluate {data}, bag of words",
            f"evaluate @{data}.csv {words}",
            python=f"cross_validation @{data}.csv multinomial",
        )
    for name, k in (("k = 25", "k: 25"), ("k from 1 to 25", "k: {from: 1, to: 25}")):
        spec = f"'{{learner: knn, tune: {{{k}}}}}'"
        yield _workload(
            f"evaluate letter, tuning {name}", f"evaluate @letter.arff --learner {spec}"
        )
    yield _workload(
        "rank spambase",
        "rank @spambase.arff",
        "attributeSelection.InfoGainAttributeEval -i @spambase.arff "
        "-s weka.attributeSelection.Ranker",
        prints="Ranked attributes",
    )
    yield _workload("evaluate mid, naive-bayes", "evaluate @mid.arff --learner naive-bayes")
    for command in ("evaluate", "explain", "curve roc", "curve learning"):
        page = " --html page.html" if command == "evaluate" else ""
        yield _workload(
            f"{command} mid, naive-bayes{page}", f"{command} @mid.arff --learner naive-bayes{page}"
        )


def _tables() -> Iterator[Workload]:
    yield _workload("train mid, c45", "train @mid.csv --learner c45 -o tree.model")
    yield _workload(
        "predict tall, c45",
        "predict tree.model @tall.csv -o predictions.csv",
        python="tables copy @tall.csv",
    )
    for data in ("credit-g", "mid", "tall"):
        yield _workload(
            f"describe {data}", f"describe @{data}.csv", python=f"tables describe @{data}.csv"
        )
        yield _workload(
            f"convert {data}", f"convert @{data}.csv copy.arff", python=f"tables copy @{data}.csv"
        )


def _mining() -> Iterator[Workload]:
    yield _workload(
        "associate supermarket",
        "associate @supermarket.arff",
        "associations.FPGrowth -t @supermarket.arff",  # faster here than its Apriori
        prints="bread and cake",
    )
    yield _workload(
        "recommend filmtrust", "recommend @filmtrust.csv", python="surprise_knn @filmtrust.csv"
    )
    yield _workload(
        "recommend 3.25 million ratings", "recommend @ratings.csv --train-percent 96.923"
    )
    for data, k in (("iris", 3), ("letter", 26), ("mid", 5)):
        if data != "letter":  # Weka tries every matching of 26 classes to clusters
            yield _workload(
                f"cluster {data}, SimpleKMeans",
                f"cluster @{data}.arff --class last --learner 'SimpleKMeans -N {k}'",
                f"clusterers.SimpleKMeans -N {k} -t @{data}.arff -c last",
                prints="Incorrectly clustered",
            )
        for name, ours, theirs in (
            ("kmeans", f"cluster -k {k}", f"kmeans @{data}.csv {k}"),
            ("lof", "outliers --learner lof", f"lof @{data}.csv"),
            ("pca", "project", f"pca @{data}.csv"),
        ):
            command, *options = ours.split()
            yield _workload(
                f"{command} {data}, {name}",
                f"{command} @{data}.arff --class last {' '.join(options)}",
                python=f"unsupervised {theirs}",
            )
