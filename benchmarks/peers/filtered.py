"""The pipeline that a user of scikit-learn would write: filtered.py FILE.csv FILTER LEARNER.

The file has the columns of `synthetic.orders`. For `pixels` it is a folder of class-named folders.
"""

import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import metrics, model_selection, preprocessing
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline

LEARNERS = {
    "logistic": ("linear_model", "LogisticRegression", {"max_iter": 1000}),
    "naive-bayes": ("naive_bayes", "GaussianNB", {}),
    "bernoulli": ("naive_bayes", "BernoulliNB", {}),
    "c45": ("tree", "DecisionTreeClassifier", {"criterion": "entropy"}),
    "knn": ("neighbors", "KNeighborsClassifier", {"n_neighbors": 1}),
}


def beside_numbers(encoder, columns):
    return make_column_transformer((encoder, columns), ("passthrough", numbers))


def smote(rows, classes):
    """The steps of imbalanced-learn's SMOTE."""
    from sklearn.neighbors import NearestNeighbors

    rng, sizes = np.random.default_rng(1), np.bincount(classes)
    rare, count = rows[classes == sizes.argmin()], np.ptp(sizes)
    near = NearestNeighbors(n_neighbors=5).fit(rare).kneighbors(return_distance=False)
    parents = rng.integers(len(rare), size=count)
    partners = near[parents, rng.integers(5, size=count)]
    made = rare[parents] + rng.random((count, 1)) * (rare[partners] - rare[parents])
    return np.vstack([rows, made]), np.append(classes, np.full(count, sizes.argmin()))


file, method, learner = sys.argv[1:]
module, name, settings = LEARNERS[learner]
steps = [getattr(import_module(f"sklearn.{module}"), name)(**settings)]
if method == "pixels":
    from PIL import Image

    paths = sorted(Path(file).glob("*/*.png"))
    features = np.array([np.ravel(Image.open(path)) / 255 for path in paths])
    target = pd.factorize(np.array([path.parent.name for path in paths]))[0]
else:
    table = pd.read_csv(file)
    target = pd.factorize(table.pop("class"))[0]
    numbers = table.select_dtypes("number").columns.tolist()
    features = table[numbers].to_numpy()

if method == "one-hot":
    features = table
    steps.insert(
        0, beside_numbers(preprocessing.OneHotEncoder(handle_unknown="ignore"), ["product"])
    )
elif method == "target-encode":
    features = table
    steps.insert(0, beside_numbers(preprocessing.TargetEncoder(), ["product"]))
elif method == "hierarchy":
    levels = table["category"].str.split("/", expand=True).add_prefix("level")
    features = np.column_stack([features, preprocessing.OrdinalEncoder().fit_transform(levels)])
elif method == "calendar":
    day = pd.to_datetime(table["day"]).dt
    features = np.column_stack([features, day.weekday, day.month, day.day, day.dayofyear])
elif method == "polynomial":
    steps.insert(0, preprocessing.PolynomialFeatures(3, include_bias=False))

folds = model_selection.StratifiedKFold(10, shuffle=True, random_state=1)
pipeline = make_pipeline(*steps)
if method == "smote":
    predicted = np.empty_like(target)
    for train, test in folds.split(features, target):
        pipeline.fit(*smote(features[train], target[train]))
        predicted[test] = pipeline.predict(features[test])
else:
    jobs = -1 if learner in ("logistic", "c45") and len(target) >= 50_000 else None
    predicted = model_selection.cross_val_predict(pipeline, features, target, cv=folds, n_jobs=jobs)
print(metrics.classification_report(target, predicted, zero_division=0))
