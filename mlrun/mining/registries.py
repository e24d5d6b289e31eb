"""The mining methods by name. Apart from them, so that a wrong name is refused without numpy."""

from typing import TYPE_CHECKING

from mlrun.spec.registry import Registry

if TYPE_CHECKING:
    from mlrun.mining.associations.apriori import Apriori
    from mlrun.mining.clusters.clusterer import Clusterer
    from mlrun.mining.outliers.detector import Detector
    from mlrun.mining.ratings.pearson import Pearson

clusterers: Registry["Clusterer"] = Registry(
    "learner", "mlrun.mining.clusters", "cluster --learners"
)
detectors: Registry["Detector"] = Registry(
    "learner", "mlrun.mining.outliers", "outliers --learners"
)
associators: Registry["Apriori"] = Registry("learner", "mlrun.mining.associations")
recommenders: Registry["Pearson"] = Registry("learner", "mlrun.mining.ratings")
