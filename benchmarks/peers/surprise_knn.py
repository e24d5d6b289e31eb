"""Surprise's KNNWithMeans with Pearson weights, 10-fold: surprise_knn.py RATINGS.csv."""

import sys

import pandas as pd
from surprise import Dataset, KNNWithMeans, Reader
from surprise.model_selection import KFold, cross_validate

ratings = pd.read_csv(sys.argv[1])
scale = ratings["rating"].min(), ratings["rating"].max()
data = Dataset.load_from_df(ratings[["user", "item", "rating"]], Reader(rating_scale=scale))
learner = KNNWithMeans(sim_options={"name": "pearson"}, verbose=False)
scores = cross_validate(learner, data, cv=KFold(10, random_state=1), n_jobs=-1)
print(f"mae {scores['test_mae'].mean():.4f} rmse {scores['test_rmse'].mean():.4f}")
