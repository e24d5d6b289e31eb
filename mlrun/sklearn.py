"""Any learner as a scikit-learn estimator, for its pipelines and searches."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from mlrun.api.settings import Settings
from mlrun.data.attribute import Attribute
from mlrun.data.checks.drift import profiles_of
from mlrun.data.dataset import Dataset
from mlrun.data.load import load, read_as
from mlrun.data.matching import match_rows
from mlrun.data.problem import plan_of
from mlrun.data.read_options import ReadOptions
from mlrun.data.reading.schema import Profile, Schema
from mlrun.data.reading.stated import stated_by
from mlrun.data.table import Table
from mlrun.data.task import NO_CLASS, Task
from mlrun.spec.registry import Spec
from mlrun.support.errors import MlrunError
from mlrun.support.extras import require_extra
from mlrun.support.threads import using_jobs
from mlrun.validation.answers import Answers
from mlrun.validation.learner import fit_model
from mlrun.validation.learner_registry import DEFAULT_LEARNER

require_extra("sklearn", "sklearn", "mlrun.sklearn")

from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin  # noqa: E402
from sklearn.utils import check_array, check_consistent_length, check_random_state  # noqa: E402
from sklearn.utils.multiclass import check_classification_targets  # noqa: E402
from sklearn.utils.validation import (  # noqa: E402
    _check_sample_weight,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

__all__ = ["Classifier", "Regressor"]


class EstimatorError(MlrunError, ValueError):
    """scikit-learn's callers expect a ValueError."""


class _Estimator(BaseEstimator):
    def __init__(
        self,
        spec: Spec = DEFAULT_LEARNER,
        *,
        random_state: Any = 1,
        n_jobs: int | None = None,
        **options: Any,
    ) -> None:
        self.spec, self.random_state, self.n_jobs = spec, random_state, n_jobs
        self._options = options

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return super().get_params(deep) | self._options

    def set_params(self, **params: Any) -> Self:
        """Any name but the constructor's own is an option of the learner, which `fit` checks."""
        own = {name: params.pop(name) for name in self._get_param_names() if name in params}
        self._options = self._options | params
        return super().set_params(**own)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _fit(
        self, X: Any, target: Attribute, outcomes: np.ndarray, weights: Any, groups: Any
    ) -> Self:
        with self._running():
            learner = Settings(self._options).take_learner(self.spec)
            features = self._training_features(X)
            check_consistent_length(features.cells, outcomes, groups)
            weights = _check_sample_weight(weights, outcomes, dtype=float, ensure_non_negative=True)
            codes = None if groups is None else np.unique(groups, return_inverse=True)[1]
            seed = self.random_state
            if not isinstance(seed, int | np.integer):
                seed = check_random_state(seed).randint(2**31)
            task = Task(features, target, outcomes, weights.copy(), codes)
            self.model_ = fit_model(learner, task, int(seed))
        return self

    def _answer(self, X: Any) -> Answers:
        check_is_fitted(self, "model_")
        with self._running():
            if self._schema is None:
                return self.model_.answer(self._numbers(X, reset=False))
            validate_data(self, X, reset=False, skip_check_array=True)
            dataset = read_as(self._named(X), stated_by(ReadOptions(), self._schema))
            return self.model_.answer(match_rows(_whole(dataset), self._schema).features)

    def _training_features(self, X: Any) -> Table:
        """A DataFrame that has labels, texts or dates is read as `mlrun.train` would read it."""
        self._schema: Schema | None = None
        if not isinstance(X, pd.DataFrame) or all(each.kind in "fiu" for each in X.dtypes):
            return self._numbers(X, reset=True)
        validate_data(self, X, skip_check_array=True)
        dataset = _whole(load(self._named(X)))
        # Texts may be made on demand, which cannot be pickled.
        table = Table(list(map(replace, dataset.attributes)), dataset.table.cells)
        target = replace(NO_CLASS, name=max(self._names(), key=len) + " class")
        profiles = (*profiles_of(table), Profile())
        self._schema = Schema(table.attributes, target, plan_of(dataset), profiles)
        return table

    def _numbers(self, X: Any, reset: bool) -> Table:
        cells = validate_data(
            self, X, reset=reset, accept_sparse="csr", dtype=float, ensure_all_finite="allow-nan",
            copy=True, order="F",
        )  # fmt: skip
        if not isinstance(cells, np.ndarray):
            from scipy.sparse import csr_array

            cells = csr_array(cells)
            cells.sum_duplicates()
            cells.indices, cells.indptr = cells.indices.astype("i4"), cells.indptr.astype("i4")
        return Table([Attribute(n, number=at + 1) for at, n in enumerate(self._names())], cells)

    def _names(self) -> list[str]:
        unnamed = (f"x{at}" for at in range(self.n_features_in_))
        return list(getattr(self, "feature_names_in_", unnamed))

    def _named(self, X: Any) -> pd.DataFrame:
        return pd.DataFrame(X).set_axis(self._names(), axis=1).reset_index(drop=True)

    @contextmanager
    def _running(self) -> Iterator[None]:
        """As in scikit-learn, `n_jobs` is 1 by default, and -1 means all cores."""
        jobs = self.n_jobs or 1
        try:
            with using_jobs(jobs if jobs > 0 else None):
                yield
        except MlrunError as error:
            raise EstimatorError(error.message, error.advice, error.where) from None


class Classifier(ClassifierMixin, _Estimator):
    """`spec` is a learner as `mlrun.evaluate` takes it, such as "J48". Further keywords are its
    options, as in `Classifier("knn", k=3)`. `model_.describe()` gives the fitted model's text."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """A learner's own inner splits keep `groups` whole."""
        y = _checked_target(y, None)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        target = Attribute("class", "nominal", tuple(map(str, self.classes_)))
        return self._fit(X, target, codes, sample_weight, groups)

    def predict(self, X: Any) -> np.ndarray:
        """The most probable class, unless the spec has a threshold or costs."""
        decisions = self._answer(X).decisions
        return self.classes_[decisions]

    def predict_proba(self, X: Any) -> np.ndarray:
        return self._answer(X).predicted


class Regressor(RegressorMixin, _Estimator):
    """As `Classifier`, for a quantity."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """A learner's own inner splits keep `groups` whole."""
        return self._fit(X, Attribute("class"), _checked_target(y, float), sample_weight, groups)

    def predict(self, X: Any) -> np.ndarray:
        return self._answer(X).predicted


def _checked_target(y: Any, dtype: type | None) -> np.ndarray:
    y = column_or_1d(y, warn=True)
    return check_array(y, dtype=dtype, ensure_2d=False, input_name="y", copy=True)


def _whole(dataset: Dataset) -> Dataset:
    """scikit-learn pairs the rows with `y` by position, so none may be left out."""
    for number in dataset.plan.leave_out:
        raise MlrunError(f"row {number} of X is a total or a remark.", "Drop it from X and y.")
    return dataset
