"""The workloads of the commands other than a plain `evaluate`."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

from benchmarks import synthetic
from benchmarks.workloads import Maker, Workload, command_lines, words
from benchmarks.workshop import HERE, WORK, Workshop

_COMPARED = [
    *("iris", "labor", "vote", "glass", "diabetes", "credit-g", "soybean", "breast-cancer"),
    *("ionosphere", "segment-challenge"),
]
_RIVALS = [f"--learner={name}" for name in ("zeror", "oner", "naive-bayes", "knn", "c45")]
_CLASSIFIERS = (
    *("oner", "id3", "stump", "ripper", "bayes-net", "perceptron", "mlp", "SMO"),
    *("gradient-boosting", "ib2", "ib3", "enn", "prototypes", "local", "bagging", "adaboost"),
)
_REGRESSORS = ("lasso", "elastic-net", "mlp", "gradient-boosting", "local")
_COMMANDS = (
    *("describe {}", "convert {} copy.csv", "rank {}", "cluster {} -k 5", "outliers {}"),
    *("project {}", "associate {} --filter discretise", "train {} --learner c45 -o tree.model"),
    *("curve roc {} --learner naive-bayes", "explain {} --learner naive-bayes"),
    "compare {} --learner oner --learner naive-bayes --repeats 1",
)


def other_commands() -> Iterator[Workload]:
    yield _comparison()
    yield from _texts_and_tuning()
    yield from _sparse_words()
    yield from _one_tree()
    yield from _mining()
    yield from _slow_in_weka()


def reading() -> Iterator[Workload]:
    script = "import sys, mlrun; mlrun.load(sys.argv[1])"
    for data in ("iris", "tall", "wide", "nominal", "codes", "events", "genes"):
        for file in (f"{data}.arff", f"{data}.csv"):
            workload = command_lines(f"load {file}", "", python=f"tables read @{data}.csv")
            workload.contestants["mlrun"] = lambda shop, file=file: [
                *(shop.python, "-c", script),
                *words(shop, f"@{file}"),
            ]
            yield workload


def default_learner() -> Iterator[Workload]:
    """mlrun alone. `benchmarks.best_model` times it beside its peers."""
    yield command_lines("auto, iris, 10-fold", "evaluate @iris.arff")
    for data in ("mid", "tall", "classes-5000", "labels-50000", "texts-10000"):
        yield command_lines(f"auto, {data}, one fit", f"train @{data}.arff -o auto.model")


def growth() -> Iterator[Workload]:
    """mlrun alone, on ten times the rows at each step. One fit stands for a learner."""
    fit = "evaluate {} --validation holdout --hide-model --learner "
    classifiers = [*map(fit.__add__, _CLASSIFIERS), *_COMMANDS]
    for lines, shapes in (
        (classifiers, ("classes", "labels", "gaps", "ties")),
        (map(fit.__add__, _REGRESSORS), ("quantity",)),
    ):
        for line, shape, rows in product(lines, shapes, (5000, 50_000)):
            name = line.removeprefix(fit).replace(" {}", "")
            yield command_lines(f"{name}, {shape}-{rows}", line.format(f"@{shape}-{rows}.arff"))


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
    bag = "--learner NaiveBayesMultinomial --filter bag-of-words"
    yield command_lines(
        "evaluate ReutersCorn, bag of words",
        f"evaluate @ReutersCorn-train.arff --test @ReutersCorn-test.arff {bag}",
        "classifiers.meta.FilteredClassifier -t @ReutersCorn-train.arff -T @ReutersCorn-test.arff "
        "-v -o -F weka.filters.unsupervised.attribute.StringToWordVector "
        "-W weka.classifiers.bayes.NaiveBayesMultinomial",
        prints="Correctly",
    )
    for data in ("texts-2000", "texts-20000"):
        yield command_lines(
            f"evaluate {data}, bag of words",
            f"evaluate @{data}.csv {bag}",
            python=f"cross_validation @{data}.csv multinomial",
        )
        yield command_lines(
            f"evaluate {data}, logistic on words",
            f"evaluate @{data}.csv --learner logistic --filter bag-of-words",
            python=f"cross_validation @{data}.csv logistic",
        )
    for name, k in (("k = 25", "k: 25"), ("k from 1 to 25", "k: {from: 1, to: 25}")):
        spec = f"'{{learner: knn, tune: {{{k}}}}}'"
        yield command_lines(
            f"evaluate letter, tuning {name}", f"evaluate @letter.arff --learner {spec}"
        )
    yield command_lines(
        "rank spambase",
        "rank @spambase.arff",
        "attributeSelection.InfoGainAttributeEval -i @spambase.arff "
        "-s weka.attributeSelection.Ranker",
        prints="Ranked attributes",
    )
    yield command_lines("evaluate mid, naive-bayes", "evaluate @mid.arff --learner naive-bayes")
    for command in ("evaluate", "explain", "curve roc", "curve learning"):
        page = " --html page.html" if command == "evaluate" else ""
        yield command_lines(
            f"{command} mid, naive-bayes{page}", f"{command} @mid.arff --learner naive-bayes{page}"
        )


def _sparse_words() -> Iterator[Workload]:
    """10,000 rows by nearly 50,000 words, which would take 4 GB as a dense table."""
    sparse = "@words.csv --filter 'bag-of-words --words all'"
    for learner in ("c45", "ripper", "oner"):
        peer = "cross_validation @words.csv c45" if learner == "c45" else ""
        line = f"evaluate {sparse} --learner {learner}"
        yield command_lines(f"evaluate sparse words, {learner}", line, python=peer)
    for command in ("cluster -k 5", "project"):
        yield command_lines(f"{command}, sparse words", f"{command} {sparse} --class last")


def _one_tree() -> Iterator[Workload]:
    yield command_lines("train mid, c45", "train @mid.csv --learner c45 -o tree.model")
    yield command_lines(
        "predict tall, c45",
        "predict tree.model @tall.csv -o predictions.csv",
        python="tables copy @tall.csv",
    )


def tables() -> Iterator[Workload]:
    """Describing, checking and writing a table, and Weka's command form."""
    for data in ("credit-g", "mid", "tall", "genes", "codes"):
        yield command_lines(
            f"describe {data}", f"describe @{data}.csv", python=f"tables describe @{data}.csv"
        )
    for data in ("credit-g", "mid", "events"):
        yield command_lines(
            f"convert {data}", f"convert @{data}.csv copy.arff", python=f"tables copy @{data}.csv"
        )
    for data in ("mid", "events", "genes", "texts-20000", "supermarket"):
        yield command_lines(
            f"describe {data}.arff",
            f"describe @{data}.arff",
            f"core.Instances @{data}.arff",
            prints="Num Instances",
        )
    for data in ("credit-g", "mid"):
        for name, line, prints in (
            ("NaiveBayes -p", "classifiers.bayes.NaiveBayes -t {0} -T {0} -p 1-3", "inst#"),
            ("Normalize", "filters.unsupervised.attribute.Normalize -i {0} -o copy.arff", ""),
        ):
            line = line.format(f"@{data}.arff")
            yield command_lines(f"{name}, {data}.arff", f"weka.{line}", line, prints=prints)
    contestants: dict[str, Maker] = {
        "mlrun": lambda shop: shop.mlrun("describe", _text_folder()),
        "Python": lambda shop: shop.peer("tables", "folder", _text_folder()),
    }
    yield Workload("describe a folder of 20,000 texts", contestants)


def _text_folder() -> Path:
    folder = WORK / "synthetic-texts"
    if not folder.exists():
        for row, text, label in synthetic.texts(20_000).itertuples():
            (folder / label).mkdir(parents=True, exist_ok=True)
            (folder / label / f"{row}.txt").write_text(text)
    return folder


def _slow_in_weka() -> Iterator[Workload]:
    """One fit each, since ten folds would take Weka many minutes."""
    yield command_lines(
        "evaluate quantity-5000, SMOreg, holdout",
        "evaluate @quantity-5000.arff --learner SMOreg --validation holdout",
        "classifiers.functions.SMOreg -t @quantity-5000.arff -split-percentage 66 -v -o",
        prints="Correlation",
    )
    yield command_lines(
        "cluster spambase, EM",
        "cluster @spambase.arff --class last --learner 'EM -max 4'",
        "clusterers.EM -max 4 -t @spambase.arff -c last",
        prints="Log likelihood",
    )
    for evaluator, search, ours in (
        ("CfsSubsetEval", "BestFirst", "cfs"),
        ("ReliefFAttributeEval", "Ranker", "relieff --samples all"),
    ):
        yield command_lines(
            f"rank spambase, {evaluator}",
            f"rank @spambase.arff --method {ours}",
            f"attributeSelection.{evaluator} -i @spambase.arff -s weka.attributeSelection.{search}",
            prints="Selected attributes",
        )


def _mining() -> Iterator[Workload]:
    yield command_lines(
        "associate supermarket",
        "associate @supermarket.arff",
        "associations.FPGrowth -t @supermarket.arff",  # faster here than its Apriori
        prints="bread and cake",
    )
    yield command_lines(
        "recommend filmtrust", "recommend @filmtrust.csv", python="surprise_knn @filmtrust.csv"
    )
    yield command_lines(
        "recommend 3.25 million ratings", "recommend @ratings.csv --train-percent 96.923"
    )
    for data, k in (("iris", 3), ("letter", 26), ("mid", 5)):
        if data != "letter":  # Weka tries every matching of 26 classes to clusters
            yield command_lines(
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
            yield command_lines(
                f"{command} {data}, {name}",
                f"{command} @{data}.arff --class last {' '.join(options)}",
                python=f"unsupervised {theirs}",
            )
