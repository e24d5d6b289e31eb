"""Predicting, explaining and describing, on a small input and on a large one."""

import subprocess
from collections.abc import Iterator

import mlrun
from benchmarks.workloads import Workload, command_lines, words
from benchmarks.workshop import WORK, Workshop

# For each kind of the peer's models: our learner, and the data that both are trained on.
_MODELS = {
    "tree": ("c45", "mid"),
    "linear": ("linear --interval 0.9", "quantity-5000"),
    "boosting": ("gradient-boosting --rounds 100", "quantity-50000"),
}
_START = "import sys, pandas, mlrun; table = pandas.read_csv(sys.argv[1]); "
_FRAME = _START + "print(mlrun.load_model(sys.argv[2]).predict(table.iloc[:, :-1]))"
_ROWS = _START + (
    "model = mlrun.load_model(sys.argv[2]); "
    "[model.predict(row) for row in table.iloc[:2000, :-1].to_dict('records')]"
)
_SCORES = _START + (
    "from sklearn.model_selection import cross_val_score; "
    "print(cross_val_score(mlrun.sklearn.Classifier(sys.argv[2]), table.iloc[:, :-1], "
    "pandas.factorize(table.iloc[:, -1])[0], cv=10))"
)


def workloads() -> Iterator[Workload]:
    yield from _predicting()
    yield from _examining()
    for data in ("mid", "tall"):
        yield command_lines(
            f"describe {data}", f"describe @{data}.csv", python=f"tables describe @{data}.csv"
        )


def _predicting() -> Iterator[Workload]:
    for data in ("mid", "tall"):
        yield _with_model(f"predict {data}, c45", "tree", "predict", data)
    yield _with_model("predict quantity-50000, intervals", "linear", "interval", "quantity-50000")
    for data in ("quantity-5000", "quantity-50000"):
        name = f"predict {data}, 3 reasons from 100 boosted trees"
        yield _with_model(name, "boosting", "reasons", data, options="--reasons 3")
    yield _with_model("load_model, a DataFrame of tall", "tree", "frame", "tall", script=_FRAME)
    yield _with_model("load_model, 2,000 single rows", "tree", "rows", "mid", script=_ROWS)


def _examining() -> Iterator[Workload]:
    jobs = {
        "evaluate --predictions predictions.csv": "predictions",
        "evaluate --format json": "json",
        "evaluate --html page.html": "page",
        "curve roc": "roc",
        "curve learning": "learning",
        "explain": "importance",
    }
    on_small_data = ("evaluate --html page.html", "explain")
    for data, commands in (("credit-g", on_small_data), ("mid", jobs)):
        for command in commands:
            yield command_lines(
                f"{' '.join(command.split()[:2])}, {data}",
                f"{command} @{data}.csv --learner naive-bayes",
                python=f"using_a_model {jobs[command]} @{data}.csv bayes",
            )
        workload = command_lines(
            f"cross_val_score, {data}", "", python=f"using_a_model scores @{data}.csv bayes"
        )
        workload.contestants["mlrun"] = lambda shop, data=data: [
            *(shop.python, "-c", _SCORES),
            *(shop.data(data, "csv"), "naive-bayes"),
        ]
        yield workload


def _with_model(
    name: str, kind: str, job: str, data: str, options: str = "", script: str = ""
) -> Workload:
    """Each side's model is trained once, outside the timing. Ours is used by `mlrun predict`, or
    else by the `script`."""
    learner, training = _MODELS[kind]

    def ours(shop: Workshop) -> list[object]:
        model, rows = WORK / f"handed-{kind}.model", shop.data(data, "csv")
        if not model.exists():
            mlrun.train(shop.data(training, "csv"), learner, model)
        if script:
            return [shop.python, "-c", script, rows, model]
        return shop.mlrun("predict", model, rows, "-o", "predictions.csv", *words(shop, options))

    def theirs(shop: Workshop) -> list[object]:
        model = WORK / f"handed-{kind}.pickle"
        if not model.exists():
            command = shop.peer("using_a_model", "train", shop.data(training, "csv"), kind, model)
            subprocess.run(list(map(str, command)), check=True)
        return shop.peer("using_a_model", job, shop.data(data, "csv"), kind, model)

    return Workload(name, {"mlrun": ours, "Python": theirs}, "")
