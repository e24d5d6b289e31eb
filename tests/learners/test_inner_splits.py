"""No split inside a learner crosses a group or trains on the future."""

from dataclasses import replace

import numpy as np
import pytest

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.filters.smote import Smote
from mlrun.filters.target_encode import TargetEncode
from mlrun.learners.rules.holdout import Holdout
from mlrun.validation.learner import fit_model, learners
from mlrun.validation.resampling import Split
from tests.tasks import example_learner, fitted, mixed_task, numeric_task

ROWS = 240
TUNED = {"learner": "tuned", "base": "knn", "tune": {"k": [1, 3]}}
SPLITTING = {
    "tuned": TUNED,
    "stacking": {"learner": "stacking", "members": ["knn", "stump"]},
    "auto": "auto",
    "early stopping": "mlp --epochs 3 --validation-percent 30",
    "boosting rounds": "gradient-boosting",
    "selection": {"learner": "knn", "filters": ["select --method forward"]},
    "bagged": {"learner": "bagging", "base": TUNED, "size": 2},
    "boosted": {"learner": "adaboost", "base": TUNED, "rounds": 2},
    "upsampled": {"learner": "filtered", "base": TUNED, "filters": ["upsample"]},
    "imputing": {"learner": "knn", "filters": [{"filter": "impute", "learner": TUNED}]},
}


def with_role(task, role):
    """Groups, or moments, of about four rows, all over the table."""
    units = np.random.default_rng(0).integers(len(task) // 4, size=len(task))
    return replace(task, groups=units) if role == "groups" else replace(task, times=units * 1.0)


def assert_apart(role, trained, tested):
    if role == "groups":
        assert not set(trained) & set(tested)
    else:
        assert trained.max(initial=-np.inf) < tested.min(initial=np.inf)


@pytest.fixture(params=["groups", "times"])
def role(request):
    return request.param


@pytest.fixture
def checked(role, monkeypatch):
    """Checks each split as it is made, and lists them."""
    splits, make = [], Split.__new__

    def spy(cls, *arguments, **keywords):
        splits.append(split := make(cls, *arguments, **keywords))
        assert_apart(role, getattr(split.train, role), getattr(split.test, role))
        return split

    monkeypatch.setattr(Split, "__new__", spy)
    return splits


@pytest.mark.parametrize(
    ("name", "kind"),
    [(name, kind) for name in learners.names() for kind in learners.get(name).tasks],
)
def test_every_learner_splits_by_the_role(name, kind, role, checked):
    task = with_role(mixed_task(kind), role)
    model = fit_model(example_learner(name, kind), task, 1)
    assert np.isfinite(model.predict(task.features)).all()
    assert checked or name not in ("tuned", "stacking", "regression-tree")


@pytest.mark.parametrize("spec", SPLITTING.values(), ids=SPLITTING)
def test_the_role_reaches_splits_within_wrappers_and_filters(spec, role, checked):
    fitted(spec, with_role(mixed_task("classification", ROWS), role))
    assert checked


def test_ripper_prunes_on_other_groups_or_later_rows(role, monkeypatch):
    sides, split = [], Holdout.split

    def spy(holdout, among):
        sides.append([getattr(holdout, role)[rows] for rows in split(holdout, among)])
        return split(holdout, among)

    monkeypatch.setattr(Holdout, "split", spy)
    fitted("ripper", with_role(mixed_task("classification", ROWS), role))
    assert all(map(len, sides[0]))
    for growing, pruning in sides:
        assert_apart(role, growing, pruning)


def with_synthetic_rows(task):
    return Smote(percent=200).fit(task, 1)[1]


def test_ripper_keeps_a_synthetic_row_from_the_side_opposite_its_parents(monkeypatch):
    task, sides, split = (
        with_synthetic_rows(mixed_task("classification", ROWS)),
        [],
        Holdout.split,
    )

    def spy(holdout, among):
        halves = split(holdout, among)
        sources = [np.append(holdout.groups[rows], holdout.partners[rows]) for rows in halves]
        real = [holdout.groups[rows & np.isnan(holdout.partners)] for rows in halves]
        sides.extend(zip(sources, reversed(real), strict=True))
        return halves

    monkeypatch.setattr(Holdout, "split", spy)
    fitted("ripper", task)
    assert sides and not any(np.isin(*pair).any() for pair in sides)


def test_target_encoding_tells_no_row_its_class_through_a_synthetic_one(role):
    """Each real row has its own label, so only its offspring could tell anything of it."""
    task = with_role(mixed_task("classification", ROWS), role)
    name = Attribute("name", "nominal", tuple(map(str, range(ROWS))))
    task = task.with_features(Table([name], np.arange(ROWS)[:, None] * 1.0))
    encoded = TargetEncode().fit(with_synthetic_rows(task), 1)[1].features.values
    assert len(encoded) > ROWS
    np.testing.assert_allclose(np.ptp(encoded, axis=0), 0, atol=1e-12)


def test_an_outside_estimator_validates_on_our_splits(role, checked):
    pytest.importorskip("sklearn")
    model = fitted("sklearn.linear_model.LassoCV", with_role(mixed_task("regression", ROWS), role))
    assert model.fitted.estimator.mse_path_.shape[1] == len(checked) == 5
    assert "warning" not in model.facts()


def test_an_outside_estimator_that_must_draw_its_own_rows_says_so(role):
    pytest.importorskip("sklearn")
    spec, task = "sklearn.linear_model.SGDRegressor --early-stopping true", mixed_task("regression")
    assert "across groups or time" in fitted(spec, with_role(task, role)).facts()["warning"]
    assert "across" not in fitted(spec, task).facts().get("warning", "")


@pytest.mark.parametrize("seed", range(4))
def test_knn_chooses_k_by_predicting_each_row_from_earlier_ones(seed):
    rng = np.random.default_rng(seed)
    x, times = rng.random(80), rng.integers(20, size=80) * 1.0
    y = 3 * x + times / 10 + rng.normal(size=80) / 2
    times[:3] = np.nan
    errors = np.zeros(9)
    for row in np.flatnonzero(times > np.nanmin(times)):
        past = np.flatnonzero(times < times[row])
        nearest = y[past[np.argsort(abs(x[past] - x[row]))]]
        errors += [abs(nearest[:k].mean() - y[row]) for k in range(1, 10)]
    model = fitted("knn -k 9 --choose-k", replace(numeric_task(x, y), times=times))
    assert model.k == errors.argmin() + 1


def test_rows_of_one_moment_are_split_like_any_others():
    task = mixed_task("classification")
    for spec in (TUNED, "ripper", "knn -k 5 --choose-k"):
        timed = fitted(spec, replace(task, times=np.zeros(len(task))))
        assert timed.describe() == fitted(spec, task).describe()
