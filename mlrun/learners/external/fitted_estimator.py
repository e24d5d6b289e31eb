"""A fitted estimator in a model file: stored by skops, and made only of types that we name."""

import io
import re
from typing import Any, Self
from zipfile import ZIP_STORED, ZipFile

from mlrun.learners.external.calls import outside_call
from mlrun.learners.external.index_checks import check_indices
from mlrun.support.errors import MlrunError
from mlrun.support.extras import require_extra
from mlrun.support.stored import stored
from mlrun.support.text import listed

ALLOWED_TYPES = (
    "collections.OrderedDict",
    "collections.defaultdict",
    "lightgbm.basic.Booster",
    "lightgbm.sklearn.LGBMClassifier",
    "lightgbm.sklearn.LGBMRegressor",
    "numpy.dtype",
    "sklearn._loss.loss.HalfTweedieLoss",
    "sklearn._loss.loss.HalfTweedieLossIdentity",
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._SigmoidCalibration",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.gaussian_process._gpc._BinaryGaussianProcessClassifierLaplace",
    "sklearn.gaussian_process.kernels.ConstantKernel",
    "sklearn.gaussian_process.kernels.Product",
    "sklearn.gaussian_process.kernels.RBF",
    "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
    "sklearn.neural_network._stochastic_optimizers.SGDOptimizer",
    "sklearn.tree._tree.Tree",
)
"""Besides those that skops itself trusts: plain data and scikit-learn's own estimators."""


@stored("fitted-estimator")
class FittedEstimator:
    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def to_bytes(self) -> bytes:
        require_extra("sklearn", "skops", "saving an estimator")
        name = type(self.estimator).__name__
        try:
            with outside_call("writing it"):
                from skops.io import dumps

                data = dumps(self.estimator)
            self.from_bytes(data)
        except MlrunError as error:
            raise MlrunError(
                f"{name} cannot be saved, as it could not be loaded again: {error.message}",
                "It can still be evaluated. To keep a model, choose another learner.",
            ) from error
        return data

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        require_extra("sklearn", "skops", "loading an estimator")
        advice = "The file is damaged, or comes from other versions: train the model again."
        with outside_call("loading the estimator", advice) as findings:
            from skops.io import get_untrusted_types, loads

            entries = ZipFile(io.BytesIO(data)).infolist()
            if any(entry.compress_type != ZIP_STORED for entry in entries):
                raise ValueError("it is compressed, so its size is unknown.")
            if others := sorted(set(get_untrusted_types(data=data)) - set(ALLOWED_TYPES)):
                raise MlrunError(
                    f"the estimator holds types that are not allowed: {listed(others)}."
                )
            estimator = loads(data, trusted=list(ALLOWED_TYPES))
            # Its attributes are private to a version, so another may read them wrongly.
            if other := re.search(r"from version (\S+)", str(findings.get("warning"))):
                raise MlrunError(
                    f"only scikit-learn {other[1]}, which fitted the estimator, can read it.",
                    f"Train it again, or: pip install scikit-learn=={other[1]}",
                )
            check_indices(estimator)
        return cls(estimator)
