"""CPU time of reasons beside those of LightGBM, and of predicting one row from Python."""

import resource
import subprocess
import sys
import warnings
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from timeit import timeit

import lightgbm
import numpy as np
import pandas as pd

import mlrun
from mlrun.learners.boosting.library import read_trees
from mlrun.saving.model_file import save_model

_ROWS, _COLUMNS, _CALLS = 10_000, 20, 500


def _table() -> pd.DataFrame:
    random = np.random.default_rng(1)
    cells = random.normal(size=(_ROWS, _COLUMNS)).round(3)
    scores = np.sin(cells @ random.normal(size=(_COLUMNS, 5)) / 3).sum(axis=1)
    return pd.DataFrame(cells).add_prefix("x").assign(kind=np.where(scores > 0, "a", "b"))


def _time_reasons(table: pd.DataFrame, folder: Path) -> None:
    """Both explain the very same trees."""
    rows = table.drop(columns="kind")
    settings = {"objective": "binary", "verbose": -1}
    booster = lightgbm.train(settings, lightgbm.Dataset(rows, table["kind"] == "b"), 100)
    trained = mlrun.train(table, "gradient-boosting --rounds 1").trained
    trees = read_trees(booster.model_to_string(), 1, np.zeros(_COLUMNS, bool))
    save_model(replace(trained, model=replace(trained.model, trees=trees)), folder / "b.model")
    rows.to_csv(folder / "rows.csv", index=False)
    command = [sys.executable, "-m", "mlrun", "predict", "b.model", "rows.csv", "--reasons", "3"]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    ours = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    theirs = timeit(lambda: booster.predict(rows, pred_contrib=True), timer=process_time, number=1)
    print(f"Reasons for {_ROWS:,} rows: mlrun predict {ours:.2f} s, LightGBM's call {theirs:.2f} s")


def _time_one_row(table: pd.DataFrame, learner: str) -> None:
    model, frame = mlrun.load_model(mlrun.train(table, learner)), table.iloc[:1, :-1]
    for form, row in {"mapping": frame.iloc[0].to_dict(), "DataFrame": frame}.items():
        model.predict(row)
        seconds = timeit(lambda row=row: model.predict(row), timer=process_time, number=_CALLS)
        print(f"One row, {learner}, as a {form}: {1000 * seconds / _CALLS:.2f} ms")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with TemporaryDirectory() as folder:
        _time_reasons(_table(), Path(folder))
    for learner in ("c45", "logistic", "gradient-boosting --rounds 300"):
        _time_one_row(_table(), learner)
