"""What a user of scikit-learn would write for `mlrun cluster`, `outliers` and `project`.

Usage: unsupervised.py kmeans|agglomerative|mixture|knn|lof|isolation-forest|pca FILE.csv [K]
The last column is the class. Measures that need every distance take a sample of large data.
"""

import sys

import numpy as np
import pandas as pd

method, path, *rest = sys.argv[1:]
frame = pd.read_csv(path, na_values="?")
classes = frame.pop(frame.columns[-1])
numbers, labels = frame.select_dtypes("number"), frame.select_dtypes(exclude="number")
numbers = numbers.fillna(numbers.mean()).to_numpy(float)
indicators = numbers[:, :0]
if labels.shape[1]:
    indicators = pd.get_dummies(labels.fillna(labels.mode().iloc[0])).to_numpy(float)

if method == "pca":
    from scipy.spatial.distance import pdist
    from sklearn.decomposition import PCA
    from sklearn.manifold import trustworthiness
    from sklearn.preprocessing import scale

    rows = np.hstack([scale(numbers), indicators])
    pca = PCA(2)
    plane = pca.fit_transform(rows)
    some = np.random.default_rng(1).permutation(len(rows))[:10_000]
    rows, plane = rows[some], plane[some]
    print(pca.explained_variance_ratio_, pca.components_)
    print(trustworthiness(rows, plane), trustworthiness(plane, rows))
    print(np.corrcoef(pdist(rows), pdist(plane))[0, 1])
    sys.exit()

from sklearn import metrics  # noqa: E402
from sklearn.preprocessing import minmax_scale  # noqa: E402

rows = np.hstack([minmax_scale(numbers), indicators / np.sqrt(2)])
if method in ("kmeans", "agglomerative", "mixture"):
    from sklearn.cluster import AgglomerativeClustering, KMeans

    k = int(rest[0])
    if method == "mixture":
        from sklearn.mixture import GaussianMixture

        model = GaussianMixture(k, covariance_type="diag", tol=1e-4, random_state=1)
    elif method == "kmeans":
        model = KMeans(k, n_init=10, random_state=1)
    else:
        model = AgglomerativeClustering(k)
    members = model.fit_predict(rows)
    sample = None if len(rows) <= 20_000 else 14_000  # as many pairs as mlrun's sample of 100,000
    print(getattr(model, "inertia_", ""), metrics.davies_bouldin_score(rows, members))
    print(metrics.silhouette_score(rows, members, sample_size=sample, random_state=1))
    print(metrics.rand_score(classes, members), metrics.adjusted_rand_score(classes, members))
else:
    if method == "isolation-forest":
        from sklearn.ensemble import IsolationForest

        scores = -IsolationForest(random_state=1).fit(rows).score_samples(rows)
    elif method == "lof":
        from sklearn.neighbors import LocalOutlierFactor

        scores = -LocalOutlierFactor(algorithm="brute").fit(rows).negative_outlier_factor_
    else:
        from sklearn.neighbors import NearestNeighbors

        scores = NearestNeighbors(algorithm="brute").fit(rows).kneighbors()[0][:, -1]
    rarest = classes.value_counts().index[-1]
    print(np.argsort(-scores)[:10], metrics.roc_auc_score(classes == rarest, scores))
