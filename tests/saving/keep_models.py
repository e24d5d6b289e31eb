"""Adds to the current format's folder a model of each learner and filter that it lacks, with what
it predicts. Run before a release: python -m tests.saving.keep_models"""

import json
from pathlib import Path

import mlrun
from mlrun.filters.filter import filters
from mlrun.saving.model_file import FORMAT
from mlrun.validation.learner import learners
from tests.tasks import example_learner

HERE = Path(__file__).parent
_FILTER_OPTIONS = {
    "bag-of-words": "--columns text",
    "drop-incomplete": "--columns duration",
    "remove": "--columns pension",
    "select": "--top 3",
}


def rows():
    """Forty contracts, with the two classes `a` and `b`, a number to predict, and a text."""
    frame = mlrun.load("labor.arff").to_pandas()[:40]
    frame["class"] = frame["class"].cat.rename_categories(["a", "b"])
    frame["text"] = [f"the pension is {pension} for now" for pension in frame.pension]
    return frame


def answers(model):
    table = mlrun.predict(model, rows()[:8])
    return table.filter(regex="^p_" if "p_a" in table else "^predicted").to_numpy().ravel().tolist()


def _recipes():
    # Only the scikit-learn that fitted an estimator can read it.
    for name in sorted(set(learners.names()) - {"estimator"}):
        for kind in learners.get(name).tasks:
            target = "class" if kind == "classification" else "wage-increase-first-year"
            yield (
                f"{name}.{kind}",
                example_learner(name, kind),
                {"class_": target, "ignore": "text"},
            )
    for name in filters.names():
        step = f"{name} {_FILTER_OPTIONS.get(name, '')}"
        unused = () if name == "bag-of-words" else "text"
        yield (
            f"filter.{name}",
            "naive-bayes",
            {"class_": "class", "filters": [step], "ignore": unused},
        )


if __name__ == "__main__":
    folder = HERE / f"format-{FORMAT}"
    folder.mkdir(exist_ok=True)
    record = folder / "predictions.json"
    kept = json.loads(record.read_text()) if record.exists() else {}
    for name, learner, settings in _recipes():
        if name not in kept:
            kept[name] = answers(mlrun.train(rows(), learner, folder / f"{name}.model", **settings))
    lines = (f"{json.dumps(name)}: {json.dumps(numbers)}" for name, numbers in kept.items())
    record.write_text("{\n" + ",\n".join(lines) + "\n}\n")
