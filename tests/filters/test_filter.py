"""The contract that every registered filter keeps."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlrun.data.attribute import Attribute
from mlrun.data.reading.schema import Schema
from mlrun.data.table import Table
from mlrun.filters.filter import filters
from mlrun.saving.model_file import load_model, save_model
from mlrun.saving.trained import TrainedModel
from mlrun.support.errors import MlrunError
from mlrun.validation.baseline import baseline
from mlrun.validation.learner import fit_model, learners
from tests.filters.tasks import NAN, fit, task_of
from tests.networks import stripes, text_network
from tests.tasks import as_sparse

NEEDED = {
    "remove": "--columns x",
    "select": "--top 2",
    "chain": "--filters impute --filters shuffle",
    "drop-matching": "--column colour --labels blue --drop-labels",
    "fold": "--invert",
    "hierarchy": "--parents '{red: warm}'",
}
VARIANTS = [
    "bag-of-words --weighting tf-idf --stop-words english --words 3",
    "discretise --method width",
    "discretise --method frequency --bins 3",
    "impute --learner knn",
    "one-hot --no-merge-binary",
    "one-hot --nominal",
    "bag-of-words --vocabulary by-class --words 3 --idf --same-length",
    "pca --no-standardise --components 2",
    "select --method cfs",
    "select --method relieff --top 2",
    "select --method gain-ratio --top 2",
    "select --method correlation --top 2",
    "select --method forward --learner naive-bayes --folds 2",
    "select --method backward --learner naive-bayes --folds 2",
    "select --method genetic --learner naive-bayes --folds 2 --population 3 --generations 2",
]
SUPERVISED = ("select", "balance", "downsample", "upsample", "target-encode", "fold", "smote")
ROWS = 40
PICTURES = []


@pytest.fixture(params=[f"{n} {NEEDED.get(n, '')}".strip() for n in filters.names()] + VARIANTS)
def spec(request, files):
    return f"embed --model {files / 'net'}" if request.param == "embed" else request.param


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    text_network(folder / "net")
    PICTURES[:] = map(str, sorted(stripes(folder / "pictures", ROWS // 2).glob("*/*")))
    return folder


def mixed(spec, rows=ROWS, **changed):
    rng = np.random.default_rng(3)
    classes = (np.arange(rows) % 3 == 0).astype(int)
    columns = {
        "x": rng.normal(size=rows) + 3 * classes,
        "count": rng.poisson(0.7, rows) + 2.0 * classes,
        "gaps": np.where(np.arange(rows) % 5 == 4, NAN, rng.normal(size=rows).round()),
        "colour": [["red", "green", "blue", None][at % 7 % 4] for at in range(rows)],
        "flag": ["no", "yes"] * (rows // 2) + ["no"] * (rows % 2),
    }
    if not spec.startswith("select"):
        words = ["the", "corn", "wheat", "oil", "price", "rose", "fell"]
        columns["text"] = [" ".join(rng.choice(words, 4)) + f" only{at}" for at in range(rows)]
    task = task_of(columns | changed, ["ab"[code] for code in classes], 1 + rng.random(rows))
    if spec == "calendar":
        dated = [Attribute("x", "date"), *task.features.attributes[1:]]
        return task.with_features(Table(dated, task.features.values))
    if spec == "pixels":
        pictured = [*task.features.attributes[:-1], Attribute("photo", "picture", tuple(PICTURES))]
        return task.with_features(Table(pictured, task.features.values))
    return task


def same(first, second):
    assert first.attributes == second.attributes
    assert_allclose(first.values, second.values, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("form", [lambda task: task, as_sparse], ids=["dense", "sparse"])
def test_a_row_is_transformed_whatever_the_others_are(spec, form):
    task = form(mixed(spec))
    transform, _ = fit(spec, task.take(np.arange(30)))
    together = transform.apply(task.features)
    assert len(together) == ROWS
    for rows in ([4], [39, 3, 3], []):
        own = Table(task.features.attributes, task.features.take(rows).cells)
        same(transform.apply(own), together.take(rows))
        same(transform.apply(task.features.take(rows)), together.take(rows))


def test_nothing_is_learned_from_the_rows_beside_the_training_rows(spec):
    task = mixed(spec)
    view = task.take([*range(25, 0, -1), 3, 3])
    alone = view.with_features(Table(view.features.attributes, view.features.cells))
    same(fit(spec, view)[0].apply(task.features), fit(spec, alone)[0].apply(task.features))


def test_training_rows_are_transformed_like_any_others(spec):
    task = replace(mixed(spec), groups=np.arange(ROWS))
    transform, trained = fit(spec, task)
    if spec not in ("target-encode", "smote"):  # which hide a row's own class, and make new rows
        same(trained.features, transform.apply(task.features.take(trained.groups)))
    assert_array_equal(trained.outcomes, task.outcomes[trained.groups])


def test_sparse_data_gives_the_same_values_and_is_left_unchanged(spec):
    spec = "standardise --centre" if spec == "standardise" else spec
    task = mixed(spec)
    sparse = as_sparse(task)
    before = sparse.features.cells.copy()
    same(fit(spec, sparse)[1].features, fit(spec, task)[1].features)
    assert_array_equal(sparse.features.cells.toarray(), before.toarray())
    assert_array_equal(task.features.values, before.toarray())


def test_the_same_seed_gives_the_same_result(spec):
    (one, first), (other, second) = (fit(spec, mixed(spec), seed=7) for _ in range(2))
    assert_array_equal(first.features.values, second.features.values)
    assert_array_equal(first.weights, second.weights)
    assert one.describe() == other.describe() != ""


def test_the_spec_and_the_words_build_an_equal_filter(spec):
    built = filters.build(spec)
    assert filters.build(built.spec()) == built == filters.build(str(built))


def test_a_transform_holds_no_training_text(spec):
    text = mixed("").features.attributes[-1].labels[0]
    assert text.encode() not in pickle.dumps(fit(spec, mixed(spec))[0])


def test_only_supervised_filters_need_a_class(spec):
    task = replace(mixed(spec), outcomes=np.full(ROWS, NAN))
    if spec.startswith(SUPERVISED):
        with pytest.raises(MlrunError, match="needs a class, and no row has one"):
            fit(spec, task)
    else:
        assert len(fit(spec, task)[1]) >= 20


DEGENERATE = {
    "one row": lambda spec: mixed(spec).take([0]),
    "one class": lambda spec: replace(mixed(spec), outcomes=np.zeros(ROWS)),
    "some unlabelled": lambda spec: replace(mixed(spec), outcomes=np.resize([0, 1, NAN], ROWS)),
    "constant": lambda spec: mixed(spec, x=np.full(ROWS, 0.1), count=np.zeros(ROWS)),
    "all missing": lambda spec: mixed(spec, x=np.full(ROWS, NAN)),
    "huge": lambda spec: mixed(spec, x=np.resize([1.7e308, -1.7e308, 1e300], ROWS)),
    "tiny": lambda spec: mixed(spec, x=np.resize([1e-300, 3e-300, 5e-324], ROWS)),
    "zero weights": lambda spec: mixed(spec).with_weights(np.resize([0.0, 1e-9], ROWS)),
    "no predictors": lambda spec: mixed(spec).with_features(Table([], np.empty((ROWS, 0)))),
}
REFUSALS = {
    ("huge", "impute"): "too wide to measure in",
    ("one row", "select"): "cannot be split again",
    ("one row", "fold"): "cannot fill 10 folds",
    ("no predictors", "drop-matching"): "there is no column 'colour'",
    ("all missing", "drop-incomplete"): "leaves no training row",
    ("no predictors", "bag-of-words"): "found no text column",
    ("no predictors", "hierarchy"): "found no column of labels",
    ("no predictors", "calendar"): "found no date column",
    ("no predictors", "embed"): "found no text or picture column",
    ("no predictors", "pixels"): "found no picture column",
    ("no predictors", "remove"): "there is no column 'x'",
}


@pytest.mark.parametrize("case", DEGENERATE)
def test_degenerate_data_gives_a_result_or_a_clear_error(spec, case):
    task = DEGENERATE[case](spec)
    try:
        transform, trained = fit(spec, task)
    except MlrunError as error:
        assert REFUSALS[case, spec.split()[0]] in str(error)
        return
    assert transform.describe()
    assert not np.isinf(trained.features.values).any()
    assert np.isfinite(trained.weights).all()
    if case != "no predictors":
        assert not np.isinf(transform.apply(mixed(spec).features).values).any()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("normalize", "normalise"), ("discretize", "discretise"), ("standardize", "standardise")],
)
def test_an_american_spelling_means_our_filter_and_not_wekas(typed, meant):
    assert filters.build(typed) == filters.build(meant) != filters.build(typed.capitalize())


def test_a_transform_survives_a_model_file(spec, tmp_path):
    task = mixed(spec)
    learner = learners.build({"learner": "zeror", "filters": [spec]})
    model, schema = fit_model(learner, task, 1), Schema(task.features.attributes, task.target)
    trained = TrainedModel(learner, model, schema, baseline(task), "data", len(task), 0, 1, 0.0)
    save_model(trained, tmp_path / "saved")
    loaded = load_model(tmp_path / "saved").model.chain
    same(loaded.apply(task.features), model.chain.apply(task.features))
    assert loaded.describe() == model.chain.describe()
