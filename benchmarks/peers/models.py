"""10-fold cross-validation on both cores, with sparse indicators: models.py FILE.csv LEARNER."""

import sys

import pandas as pd
from sklearn import compose, metrics, model_selection, preprocessing
from sklearn.pipeline import make_pipeline

file, learner = sys.argv[1:]
table = pd.read_csv(file)
features, target = table.iloc[:, :-1], table.iloc[:, -1].to_numpy()
is_regression = target.dtype.kind == "f"
target = preprocessing.scale(target) if is_regression else pd.factorize(target)[0]

scaler = preprocessing.StandardScaler()
if learner == "svm":
    from sklearn.svm import SVC, SVR

    estimator = SVR() if is_regression else SVC()
elif learner == "mlp":
    from sklearn.neural_network import MLPClassifier

    estimator = MLPClassifier(random_state=1)
else:
    from sklearn.neighbors import KNeighborsClassifier

    scaler, estimator = preprocessing.MinMaxScaler(), KNeighborsClassifier(1)

encoder = compose.make_column_transformer(
    (scaler, compose.make_column_selector(dtype_include="number")),
    remainder=preprocessing.OneHotEncoder(handle_unknown="ignore"),
)
folds = model_selection.KFold(10, shuffle=True, random_state=1)
predicted = model_selection.cross_val_predict(
    make_pipeline(encoder, estimator), features, target, cv=folds, n_jobs=-1
)
print((metrics.r2_score if is_regression else metrics.accuracy_score)(target, predicted))
