import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from mlrun.api.recommend import recommend

NONE = np.nan


def rows(matrix):
    users, items = np.nonzero(~np.isnan(matrix))
    return pd.DataFrame({"user": users, "item": items, "rating": matrix[users, items]})


def predicted(matrix, pairs, **settings):
    test = pd.DataFrame([(*pair, 1.0) for pair in pairs], columns=["user", "item", "rating"])
    return recommend(rows(matrix), test=test, **settings).predictions["predicted"].tolist()


def random_ratings(users=14, items=12, share=0.5):
    rng = np.random.default_rng(1)
    return np.where(rng.random((users, items)) < share, rng.integers(1, 6, (users, items)), NONE)


def by_the_formula(matrix, user, item, k=None, negative=False, min_common=1, significance=1):
    means = np.nanmean(matrix, axis=1)
    deviations, votes = matrix - means[:, None], []
    for other in np.flatnonzero(~np.isnan(matrix[:, item])):
        common = ~np.isnan(matrix[user] + matrix[other])
        own, theirs = deviations[user, common], deviations[other, common]
        if common.sum() >= min_common and abs(own @ theirs) > 1e-9:
            weight = own @ theirs / np.sqrt((own @ own) * (theirs @ theirs))
            if negative or weight > 0:
                votes.append(
                    (weight * min(common.sum() / significance, 1), deviations[other, item])
                )
    if not votes:
        return means[user]
    weights, offsets = np.array(votes).T
    weights[np.abs(weights) < np.sort(np.abs(weights))[-(k or 99) :][0] - 1e-9] = 0
    return np.clip(means[user] + weights @ offsets / np.abs(weights).sum(), 1, 5)


def test_the_example_worked_by_hand():
    ratings = np.array([[2, NONE, 3, 2, NONE, 1], [1, 5, 4, NONE, NONE, 2]])
    (top,) = recommend(rows(ratings), user=0).users
    assert top.neighbours == [("1", pytest.approx(2 / np.sqrt(12)), 3)]
    assert top.items == [("1", pytest.approx(4), 1)]
    assert predicted(ratings, [(0, 1)]) == pytest.approx([4])


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"negative": True},
        {"k": 2},
        {"k": 3, "negative": True, "significance": 5},
        {"min_common": 4},
    ],
)
@pytest.mark.parametrize("by", ["user", "item"])
def test_predictions_follow_the_formula(settings, by):
    matrix = random_ratings()
    pairs = np.argwhere(np.isnan(matrix))
    seen, asked = (matrix, pairs) if by == "user" else (matrix.T, pairs[:, ::-1])
    expected = [by_the_formula(seen, *pair, **settings) for pair in asked]
    assert_allclose(predicted(matrix, pairs, by=by, **settings), expected)


def test_users_with_little_in_common_leave_nothing_behind_for_the_next():
    matrix = random_ratings(60, 40, 0.06)
    matrix = matrix[~np.isnan(matrix).all(axis=1)][:, ~np.isnan(matrix).all(axis=0)]
    pairs = np.argwhere(np.isnan(matrix))[::7]
    expected = [by_the_formula(matrix, *pair) for pair in pairs]
    assert_allclose(predicted(matrix, pairs, jobs=1), expected)


@pytest.mark.parametrize("by", ["user", "item"])
def test_unknown_users_and_items_get_means(by):
    ratings = np.array([[1, 2, NONE], [5, NONE, 4]])
    assert predicted(ratings, [(9, 0), (1, 9), (9, 9)], by=by) == [3, 4.5, 3]


def test_a_user_who_rates_everything_alike_has_no_neighbours():
    ratings = np.array([[0.1, 0.1, 0.1, NONE], [0.1, 0.1, 0.2, 0.9]])
    assert predicted(ratings, [(0, 3)], negative=True) == pytest.approx([0.1])


@pytest.mark.parametrize("unit", [1e300, 1e-300])
def test_the_unit_of_the_ratings_does_not_matter(unit):
    matrix = random_ratings()
    pairs = np.argwhere(np.isnan(matrix))
    assert_allclose(np.divide(predicted(matrix * unit, pairs), unit), predicted(matrix, pairs))


def test_jobs_do_not_change_the_figures():
    data = rows(random_ratings())
    assert recommend(data, jobs=1).summary == recommend(data, jobs=3).summary


def test_top_items_are_unrated_and_those_with_few_neighbours_come_last():
    matrix = random_ratings()
    unrated = np.flatnonzero(np.isnan(matrix[0]))
    (top,) = recommend(rows(matrix), user=0, top=99, min_neighbours=1).users
    expected = {str(item): by_the_formula(matrix, 0, item) for item in unrated}
    assert {each.item: each.predicted for each in top.items} == pytest.approx(expected)
    vouched = [each.predicted for each in top.items if each.neighbours]
    assert vouched == sorted(vouched, reverse=True)
    (top,) = recommend(rows(matrix), user=0, top=99, min_neighbours=99).users
    neighbours = [each.neighbours for each in top.items]
    assert neighbours == sorted(neighbours, reverse=True)
