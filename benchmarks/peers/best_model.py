"""One fit of a peer, and its test error: best_model.py PEER TRAIN.csv TEST.csv TASK."""

import sys
import tempfile

import numpy as np
import pandas as pd

peer, *files, task = sys.argv[1:]
train, test = map(pd.read_csv, files)
target, is_regression = train.columns[-1], task == "regression"
rows, new_rows = train.drop(columns=target), test.drop(columns=target)
nominal = list(rows.select_dtypes(exclude="number"))

if peer == "autogluon":
    from autogluon.tabular import TabularPredictor

    folder = tempfile.TemporaryDirectory()
    kind = "regression" if is_regression else None
    metric = "rmse" if is_regression else "log_loss"
    model = TabularPredictor(target, kind, metric, folder.name, verbosity=0).fit(
        train,
        time_limit=60,
        num_bag_folds=5,
        ag_args_ensemble={"fold_fitting_strategy": "sequential_local"},
        hyperparameters={
            "GBM": [{}, {"extra_trees": True}],
            **{name: {} for name in ("CAT", "XGB", "RF", "XT", "NN_TORCH")},
        },
    )
elif peer == "catboost":
    from catboost import CatBoostClassifier, CatBoostRegressor

    rows, new_rows = (each.fillna(dict.fromkeys(nominal, "?")) for each in (rows, new_rows))
    declared = CatBoostRegressor if is_regression else CatBoostClassifier
    model = declared(cat_features=nominal, verbose=0, allow_writing_files=False)
    model.fit(rows, train[target])
else:
    from lightgbm import LGBMClassifier, LGBMRegressor

    rows, new_rows = (each.astype(dict.fromkeys(nominal, "category")) for each in (rows, new_rows))
    model = (LGBMRegressor if is_regression else LGBMClassifier)(verbose=-1)
    model.fit(rows, train[target])

if is_regression:
    print('"rmse":', np.sqrt(np.mean((model.predict(new_rows) - test[target]) ** 2)))
else:
    is_actual = test[target].to_numpy()[:, None] == np.asarray(model.classes_)
    actual = (np.asarray(model.predict_proba(new_rows)) * is_actual).sum(axis=1)
    print('"log_loss":', -np.log(np.maximum(actual, 1e-15)).mean())
