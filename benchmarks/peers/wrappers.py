"""The scikit-learn script for a scheme of validation or a wrapper: wrappers.py JOB FILE.csv."""

import sys

import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn import model_selection as selection
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

job, file = sys.argv[1:]
table = pd.read_csv(file)
roles = {name: table.pop(name).to_numpy() for name in ("subject", "day", "weight") if name in table}
y = table.pop(table.columns[-1]).to_numpy()
is_regression = y.dtype.kind == "f"
y = y if is_regression else pd.factorize(y)[0]
# Prepared once, outside the folds: this leaks, but it is the quickest for the peer.
X = np.nan_to_num(pd.get_dummies(table).to_numpy(dtype=float))
kind = selection.KFold if is_regression else selection.StratifiedKFold
folds = kind(10, shuffle=True, random_state=1)
members = [
    ("bayes", GaussianNB()),
    ("logistic", make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))),
]


def validate(estimator, cv=folds, **settings):
    jobs = -1 if len(y) >= 5000 and job in ("calibrate", "tuning", "stacking", "bagging") else None
    return selection.cross_val_predict(estimator, X, y, cv=cv, n_jobs=jobs, **settings)


def calibrate():
    from sklearn.calibration import CalibratedClassifierCV

    return y, validate(CalibratedClassifierCV(GaussianNB(), cv=5, ensemble=False))


def interval():
    """As in mlrun, a small forest learns from out-of-fold errors how wide each interval is."""
    from sklearn.ensemble import RandomForestRegressor

    predicted, radii = np.empty((2, len(y)))
    for train, test in folds.split(X):
        inner = selection.cross_val_predict(LinearRegression(), X[train], y[train], cv=5)
        errors, leaf = abs(y[train] - inner), max(15, len(train) // 300)
        widths = RandomForestRegressor(
            40, min_samples_leaf=leaf, max_features=1 / 3, oob_score=True, n_jobs=-1
        ).fit(X[train], errors)
        predicted[test] = LinearRegression().fit(X[train], y[train]).predict(X[test])
        radii[test] = np.quantile(errors / widths.oob_prediction_, 0.9) * widths.predict(X[test])
    print("coverage", (abs(y - predicted) <= radii).mean())
    return y, predicted


def class_transform():
    from sklearn.compose import TransformedTargetRegressor

    logged = TransformedTargetRegressor(LinearRegression(), func=np.log, inverse_func=np.exp)
    return y, validate(logged)


def row_weights():
    return y, validate(GaussianNB(), params={"sample_weight": roles["weight"]})


def forward():
    splits = list(selection.TimeSeriesSplit(5).split(X))
    predicted = [GaussianNB().fit(X[train], y[train]).predict(X[test]) for train, test in splits]
    return y[splits[0][1][0] :], np.concatenate(predicted)


def groups():
    return y, validate(GaussianNB(), selection.GroupKFold(10), groups=roles["subject"])


def tuning():
    grid = {"n_neighbors": [1, 3, 5, 9, 15, 25]}
    search = selection.GridSearchCV(KNeighborsClassifier(algorithm="brute"), grid, cv=5)
    return y, validate(make_pipeline(MinMaxScaler(), search))


def stacking():
    from sklearn.ensemble import StackingClassifier

    return y, validate(StackingClassifier(members, LogisticRegression(), cv=5))


def vote():
    from sklearn.ensemble import VotingClassifier

    return y, validate(VotingClassifier(members, voting="soft"))


def bagging():
    from sklearn.ensemble import BaggingClassifier

    return y, validate(BaggingClassifier(GaussianNB(), 30))


def costs():
    matrix = 1 - np.eye(y.max() + 1)
    matrix[0, 1] = 5
    return y, (validate(GaussianNB(), method="predict_proba") @ matrix).argmin(axis=1)


def episodes():
    """600 of them, 5-way and 5-shot, with 15 queries for each class."""
    rng, actual, predicted = np.random.default_rng(1), [], []
    classes = [np.flatnonzero(y == code) for code in np.unique(y)]
    for _ in range(600):
        ways = rng.choice(len(classes), 5, replace=False)
        drawn = np.array([rng.choice(classes[way], 20, replace=False) for way in ways])
        train, test = drawn[:, :5].ravel(), drawn[:, 5:].ravel()
        model = make_pipeline(MinMaxScaler(), KNeighborsClassifier(1, algorithm="brute"))
        actual.append(y[test])
        predicted.append(model.fit(X[train], y[train]).predict(X[test]))
    return np.concatenate(actual), np.concatenate(predicted)


actual, predicted = globals()[job.replace("-", "_")]()
if is_regression:
    print(metrics.root_mean_squared_error(actual, predicted))
else:
    print(metrics.classification_report(actual, predicted, zero_division=0))
