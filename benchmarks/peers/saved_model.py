"""A scikit-learn model kept with joblib: saved_model.py LEARNER|predict FILE.csv MODEL."""

import sys

import joblib
import pandas as pd

job, file, model_file = sys.argv[1:]
table = pd.read_csv(file)
target = table.pop(table.columns[-1])
features = pd.get_dummies(table).to_numpy(dtype=float)
if job == "predict":
    pd.Series(joblib.load(model_file).predict(features)).to_csv(sys.stdout)
elif job == "knn":
    from sklearn.neighbors import KNeighborsClassifier

    joblib.dump(KNeighborsClassifier(algorithm="brute").fit(features, target), model_file)
else:
    from sklearn.ensemble import RandomForestClassifier

    joblib.dump(RandomForestClassifier(n_jobs=-1).fit(features, target), model_file)
