"""Weka's clusterers as presets."""

import re

from mlrun.mining.points.options import MOST_CLUSTERS
from mlrun.spec.presets import Preset, Settings, any_value, one_of


def _distance(text: str) -> Settings | None:
    found = re.fullmatch(r"\S*EuclideanDistance( -D)?(?: -R first-last)?", text)
    return found and {"normalise": not found[1]}


# The Explorer's copied command has these, and they matter only with canopies.
_FOR_CANOPIES = ("-max-candidates", "-periodic-pruning", "-min-density", "-t1", "-t2")
_LINKAGES = ("single", "complete", "average", "centroid", "ward")

PRESETS = (
    Preset(
        "weka.clusterers.SimpleKMeans",
        "kmeans",
        {"starts": "random", "restarts": 1, "seed": 10, "baskets": False},
        {
            "-N": "k",
            "-S": "seed",
            "-I": "max-passes",
            "-A": _distance,
            "-init": one_of({"0": {}}),
            "-O": {},
            **dict.fromkeys(_FOR_CANOPIES, any_value),
        },
    ),
    Preset(
        "weka.clusterers.EM",
        "mixture",
        {
            "max-k": MOST_CLUSTERS,
            "evidence": 0.0,
            "tolerance": 1e-6,
            "min-deviation": 0.0,
            "max-passes": 100,
            "seed": 100,
            "baskets": False,
        },
        {
            "-N": lambda count: {} if count == "-1" else {"k": count},
            "-max": lambda count: {} if count == "-1" else {"max-k": count},
            "-X": "folds",
            "-K": "restarts",
            "-I": "max-passes",
            "-S": "seed",
            "-ll-iter": "tolerance",
            "-ll-cv": one_of({"1e-6": {}}),
            "-M": one_of({"1e-6": {}}),
        },
        differs="the draws of the starts and the folds, and so the clusters found",
    ),
    Preset(
        "weka.clusterers.HierarchicalClusterer",
        "agglomerative",
        {"linkage": "single", "baskets": False},
        {
            "-N": "k",
            "-L": one_of({name.upper(): {"linkage": name} for name in _LINKAGES}),
            "-A": _distance,
            "-P": {},
        },
        differs="ties, missing cells and Ward's linkage",
    ),
)
