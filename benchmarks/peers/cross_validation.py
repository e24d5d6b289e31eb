"""The scikit-learn script that a user would write: cross_validation.py FILE.csv LEARNER [loo]."""

import sys
from importlib import import_module

import pandas as pd
from sklearn import metrics, model_selection
from sklearn.pipeline import make_pipeline

# The module and class, the settings, the scaler, and whether folds run in parallel on large data.
LEARNERS = {
    "knn": ("neighbors.KNeighbors*", {"n_neighbors": 3, "algorithm": "brute"}, "MinMax", False),
    "naive-bayes": ("naive_bayes.GaussianNB", {}, "", False),
    "multinomial": ("naive_bayes.MultinomialNB", {}, "", False),
    "c45": ("tree.DecisionTree*", {"criterion": "entropy"}, "", True),
    "regression-tree": ("tree.DecisionTree*", {}, "", True),
    "random-forest": ("ensemble.RandomForest*", {}, "", True),
    "logistic": ("linear_model.LogisticRegression", {"max_iter": 1000}, "Standard", True),
    "linear": ("linear_model.LinearRegression", {}, "", False),
}


def build(path, **settings):
    """Imports only what is used, as a script for one learner would."""
    module, _, name = path.rpartition(".")
    return getattr(import_module(f"sklearn.{module}"), name)(**settings)


file, learner, *scheme = sys.argv[1:]
table = pd.read_csv(file)
features, target = table.iloc[:, :-1], table.iloc[:, -1].to_numpy()
is_regression = target.dtype.kind == "f"
if not is_regression:
    target = pd.factorize(target)[0]  # scikit-learn is several times slower on labels as text
path, settings, scaler, parallel = LEARNERS[learner]
steps = [build(path.replace("*", "Regressor" if is_regression else "Classifier"), **settings)]
if scaler:
    steps.insert(0, build(f"preprocessing.{scaler}Scaler"))
if "text" in features:
    features = features["text"]
    vectoriser = "CountVectorizer" if learner == "multinomial" else "TfidfVectorizer"
    steps = [build(f"feature_extraction.text.{vectoriser}"), steps[-1]]
else:
    features = pd.get_dummies(features).to_numpy(dtype=float)
    if pd.isna(features).any():
        steps.insert(0, build("impute.SimpleImputer"))

if scheme:
    folds = model_selection.LeaveOneOut()
else:
    kind = model_selection.KFold if is_regression else model_selection.StratifiedKFold
    folds = kind(10, shuffle=True, random_state=1)
jobs = -1 if parallel and len(table) >= 5000 else None
pipeline = make_pipeline(*steps)
predicted = model_selection.cross_val_predict(pipeline, features, target, cv=folds, n_jobs=jobs)
if is_regression:
    print(metrics.root_mean_squared_error(target, predicted))
else:
    print(metrics.classification_report(target, predicted, zero_division=0))
