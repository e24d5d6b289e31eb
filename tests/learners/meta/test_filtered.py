import numpy as np
from numpy.testing import assert_array_equal

from mlrun.filters.normalise import Normalise
from mlrun.validation.learner import fit_model, learners, predict_variants
from tests.filters.tasks import filtered
from tests.tasks import fitted, sample


def behind(base, *filters):
    return learners.build({"learner": base, "filters": list(filters)})


def test_the_model_is_the_bases_model_of_the_filtered_rows():
    task = sample("iris")
    model = fit_model(behind("naive-bayes", "discretise"), task, 1)
    table = filtered("discretise", task)
    inner = fitted("naive-bayes", task.with_features(table))
    assert_array_equal(model.predict(task.features), inner.predict(table))
    assert model.describe().startswith("Intervals:\n  sepallength  (-inf-5.55]")
    assert model.describe().endswith(inner.describe())
    assert model.explain(task.features.take([0])) == inner.explain(table.take([0]))
    assert model.facts() == inner.facts()


def test_variants_with_equal_filters_fit_them_once(monkeypatch):
    task = sample("iris")
    train, test = task.take(np.arange(0, 150, 2)), task.features.take(np.arange(1, 150, 2))
    variants = [behind("knn", "normalise"), behind("knn", "pca"), behind("knn -k 9", "normalise")]
    alone = [fit_model(variant, train, 1).predict(test) for variant in variants]
    fits, fit = [], Normalise.fit
    monkeypatch.setattr(Normalise, "fit", lambda *given: fits.append(1) or fit(*given))
    np.testing.assert_allclose(
        [each.predicted for each in predict_variants(variants, train, test, 1)], alone
    )
    assert len(fits) == 1


def test_a_search_without_a_learner_uses_what_follows_it():
    task = sample("glass")
    search = {"filter": "select", "method": "forward", "top": 2, "folds": 2}
    named = search | {"learner": behind("naive-bayes", "discretise --bins 2")}
    models = [
        fit_model(behind("naive-bayes", step, "discretise --bins 2"), task, 1).describe()
        for step in (search, named)
    ]
    assert models[0] == models[1]
