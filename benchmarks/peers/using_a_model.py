"""What a user writes with scikit-learn to use and examine a model: using_a_model.py JOB FILE.csv
KIND [MODEL]. The kinds are tree, linear, bayes and boosting. `train` writes the MODEL."""

import json
import pickle
import sys
from pathlib import Path

import numpy as np
import pandas as pd

job, file, kind, *saved = sys.argv[1:]
table = pd.read_csv(file)
features, target = pd.get_dummies(table.iloc[:, :-1], dtype=float), table.iloc[:, -1].to_numpy()
is_quantity = target.dtype.kind == "f"
if not is_quantity:
    target, labels = pd.factorize(target)


def estimator():
    """Imports only what is used, as a script for one learner would."""
    if kind == "tree":
        from sklearn.tree import DecisionTreeClassifier

        return DecisionTreeClassifier(criterion="entropy")
    if kind == "linear":
        from sklearn.linear_model import LinearRegression

        return LinearRegression()
    if kind == "bayes":
        from sklearn.naive_bayes import GaussianNB

        return GaussianNB()
    from lightgbm import LGBMRegressor

    return LGBMRegressor(verbose=-1)


def trained():
    return pickle.loads(Path(saved[0]).read_bytes())


def write_answers(predicted, **more):
    if is_quantity:
        columns = {"actual": target, "predicted": predicted}
    else:
        columns = {"actual": labels[target], "predicted": labels[predicted.argmax(axis=1)]}
        columns |= dict(zip(labels, predicted.T, strict=True))
    pd.DataFrame(columns | more).to_csv("peer-predictions.csv")


def held_out():
    from sklearn.model_selection import cross_val_predict

    return cross_val_predict(
        estimator(), features.to_numpy(), target, cv=10, method="predict_proba"
    )


if job == "train":
    Path(saved[0]).write_bytes(pickle.dumps(estimator().fit(features, target)))
elif job == "predict":
    write_answers(trained().predict(features) if is_quantity else trained().predict_proba(features))
elif job == "interval":  # of one width, which is the least that a conformal interval takes
    predicted = trained().predict(features)
    write_answers(predicted, lower=predicted - 1.645, upper=predicted + 1.645)
elif job == "reasons":
    parts = trained().predict(features, pred_contrib=True)
    largest = np.argsort(-np.abs(parts[:, :-1]), axis=1)[:, :3]
    names, sizes = features.columns.to_numpy()[largest], np.take_along_axis(parts, largest, 1)
    reasons = {f"reason_{at}": names[:, at] for at in range(3)}
    write_answers(parts.sum(axis=1), **reasons, **{f"size_{at}": sizes[:, at] for at in range(3)})
elif job == "frame":
    print(trained().predict_proba(features))
elif job == "rows":
    model = trained()
    for row in table.iloc[:2000, :-1].to_dict("records"):
        model.predict_proba(
            pd.get_dummies(pd.DataFrame([row])).reindex(columns=features.columns, fill_value=0)
        )
elif job == "predictions":
    write_answers(held_out())
elif job == "json":
    from sklearn.metrics import classification_report, roc_auc_score

    shares = held_out()
    report = classification_report(target, shares.argmax(axis=1), output_dict=True)
    areas = [roc_auc_score(target == code, shares[:, code]) for code in range(len(labels))]
    print(json.dumps(report | {"roc_areas": areas}))
elif job in ("page", "roc"):
    from sklearn.metrics import precision_recall_curve, roc_curve

    shares = held_out()
    for curve in (roc_curve, precision_recall_curve) if job == "page" else (roc_curve,):
        points = [curve(target == code, shares[:, code])[:2] for code in range(len(labels))]
        if job == "page":
            from matplotlib.figure import Figure

            axes = Figure().subplots()
            for x, y in points:
                axes.plot(x, y)
            axes.figure.savefig("peer-curve.svg")
elif job == "learning":
    from sklearn.model_selection import learning_curve

    sizes = [0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0]
    print(learning_curve(estimator(), features.to_numpy(), target, train_sizes=sizes, cv=10))
elif job == "importance":
    from sklearn.inspection import permutation_importance
    from sklearn.model_selection import StratifiedKFold

    cells = features.to_numpy()
    for train, test in StratifiedKFold(10).split(cells, target):
        model = estimator().fit(cells[train], target[train])
        print(permutation_importance(model, cells[test][:500], target[test][:500]).importances_mean)
elif job == "scores":
    from sklearn.model_selection import cross_val_score

    print(cross_val_score(estimator(), features, target, cv=10))
