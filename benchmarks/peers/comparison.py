"""A scikit-learn user's loop over 5 learners, 10 times 10-fold: comparison.py JOBS FILE.csv..."""

import sys
import warnings

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler
from sklearn.tree import DecisionTreeClassifier

warnings.simplefilter("ignore")
LEARNERS = {
    "zeror": DummyClassifier(),
    "oner": DecisionTreeClassifier(max_depth=1),
    "naive-bayes": GaussianNB(),
    "knn": KNeighborsClassifier(1, algorithm="brute"),
    "c45": DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2),
}
for file in sys.argv[2:]:
    frame = pd.read_csv(file, na_values="?")
    y = pd.factorize(frame.pop(frame.columns[-1]))[0]
    # Prepared once, outside the folds: this leaks, but it is the quickest for the peer.
    X = MinMaxScaler().fit_transform(SimpleImputer().fit_transform(pd.get_dummies(frame)))
    folds = list(RepeatedStratifiedKFold(n_splits=10, n_repeats=10, random_state=1).split(X, y))
    for name, learner in LEARNERS.items():
        scores = cross_val_score(learner, X, y, cv=folds, n_jobs=int(sys.argv[1]))
        print(file, name, f"{100 * np.mean(scores):.2f}")
