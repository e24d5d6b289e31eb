from itertools import combinations

import numpy as np
import pytest

from mlrun.api.associate import associate
from mlrun.data.attribute import Attribute
from mlrun.data.dataset import Dataset
from mlrun.data.table import Table
from mlrun.mining.associations import itemsets, rules
from mlrun.support.errors import MlrunError


def matrix(present, weights=None):
    attributes = [Attribute(chr(ord("a") + at)) for at in range(present.shape[1])]
    weights = np.ones(len(present)) if weights is None else weights
    return Dataset("made", Table(attributes, present.astype(float)), weights)


def random_baskets(seed, rows=150, items=7):
    rng = np.random.default_rng(seed)
    return rng.random((rows, items)) < rng.uniform(0.15, 0.8, items)


def counted_by_hand(present, weights, support):
    names = [chr(ord("a") + at) for at in range(present.shape[1])]
    counts = {
        tuple(names[at] for at in chosen): weights[present[:, chosen].all(axis=1)].sum()
        for size in range(1, len(names) + 1)
        for chosen in combinations(range(len(names)), size)
    }
    return {items: count for items, count in counts.items() if count >= support * weights.sum()}


def lines(report):
    return report.text().partition("Best rules found:\n\n")[2].splitlines()


@pytest.mark.parametrize("support", [0.011, 0.21])
@pytest.mark.parametrize("weighted", [False, True])
def test_itemsets_and_rules_are_those_of_brute_force(support, weighted):
    present = random_baskets(int(100 * support))
    weights = np.random.default_rng(2).integers(9, size=150) / 4 if weighted else np.ones(150)
    counts = counted_by_hand(present, weights, support)
    report = associate(matrix(present, weights), support=support, confidence=0.6, itemsets=True)
    assert [(tuple(each["items"]), each["count"]) for each in report.itemsets] == [*counts.items()]
    expected = {
        (premise, consequent): count / counts[premise] / counts[consequent] * weights.sum()
        for items, count in counts.items()
        for size in range(1, len(items))
        for premise in combinations(items, size)
        for consequent in [tuple(item for item in items if item not in premise)]
        if count / counts[premise] >= 0.6
    }
    found = {(tuple(r["premise"]), tuple(r["consequent"])): r["lift"] for r in report.rules}
    assert len(expected) > 5
    assert found == pytest.approx(expected)


@pytest.mark.parametrize("bound", [{"confidence": 0.3}, {"lift": 1}, {"leverage": 0}])
def test_the_best_few_are_the_head_of_all(bound):
    data = matrix(random_baskets(3, rows=12, items=9))
    everything = associate(data, support=0.1, **bound).rules
    assert associate(data, support=0.1, rules=7, **bound).rules == everything[:7]


def test_the_default_search_gives_wekas_lines():
    report = associate("weather.nominal.arff")
    assert "Minimum support: 0.15 (2 instances)\n" in report.text()
    assert (report.summary["cycles"], report.to_dict()["itemsets_by_size"]) == (17, [12, 47, 39, 6])
    assert lines(report)[0] == (
        " 1. outlook=overcast 4 ==> play=yes 4    <conf:(1)> lift:(1.56) lev:(0.1) [1] conv:(1.43)"
    )
    assert lines(report)[9] == (
        "10. temperature=hot play=no 2 ==> outlook=sunny 2    "
        "<conf:(1)> lift:(2.8) lev:(0.09) [1] conv:(1.29)"
    )


@pytest.mark.parametrize(
    ("flags", "cycles", "last"),
    [
        (
            "-T 1 -N 3",
            11,
            "3. play=yes 9 ==> windy=FALSE 6    "
            "conf:(0.67) < lift:(1.17)> lev:(0.06) [0] conv:(0.96)",
        ),
        (
            "-T 2 -C 0.1 -N 4",
            14,
            "4. play=no 5 ==> humidity=high 4    "
            "conf:(0.8) lift:(1.6) < lev:(0.11) [1]> conv:(1.25)",
        ),
        (
            "-T 3 -C 1.2 -N 4",
            14,
            "4. humidity=normal 7 ==> play=yes 6    "
            "conf:(0.86) lift:(1.33) lev:(0.11) [1] < conv:(1.25)>",
        ),
        (
            "-U 0.25 -N 12 -D 0.03",
            28,
            "12. outlook=sunny play=yes 2 ==> humidity=normal 2    "
            "<conf:(1)> lift:(2) lev:(0.07) [1] conv:(1)",
        ),
        (
            "-Z -N 3 -S -1.0 -c -1",
            17,
            "3. temperature=cool windy=FALSE 2 ==> humidity=normal 2    "
            "<conf:(1)> lift:(2) lev:(0.07) [1] conv:(1)",
        ),
        (
            "-N 1000 -M 0.01",
            19,
            "336. outlook=rainy temperature=cool windy=FALSE 1 ==> humidity=normal play=yes 1    "
            "<conf:(1)> lift:(2.33) lev:(0.04) [0] conv:(0.57)",
        ),
    ],
)
def test_wekas_flags_give_wekas_rules(flags, cycles, last):
    report = associate("weather.nominal.arff", f"weka.associations.Apriori {flags}")
    assert (report.summary["cycles"], lines(report)[-1]) == (cycles, last)


def test_a_given_support_is_never_rounded_down():
    assert associate("weather.nominal.arff", support=0.3).summary["min_count"] == 5
    data = matrix(np.arange(100)[:, None] < [7, 7])
    assert associate(data, support=0.07).summary["rules"] == 2


def test_a_row_of_weight_three_is_three_baskets():
    present, copies = random_baskets(4, rows=30), np.arange(30) % 4
    weighted = associate(matrix(present, copies.astype(float)), confidence=0.5)
    assert weighted.rules == associate(matrix(present.repeat(copies, 0)), confidence=0.5).rules


def test_consequents_and_sizes_can_be_confined():
    everything = associate("vote.arff", support=0.4).rules
    confined = associate("vote.arff", support=0.4, consequent="class", max_size=3).rules
    wanted = [r for r in everything if r["consequent"] == ["Class=democrat"]]
    assert [r["premise"] for r in confined] == [
        r["premise"] for r in wanted if len(r["premise"]) < 3
    ]
    with pytest.raises(MlrunError, match=r"no item or column 'clas'\. Did you mean 'Class'"):
        associate("vote.arff", consequent="clas")


def test_too_many_itemsets_are_refused_and_the_advice_works():
    data = matrix(np.ones((3, 25), dtype=bool))
    with pytest.raises(MlrunError) as refusal:
        associate(data)
    assert str(refusal.value) == (
        "a support of 0.95 (3 baskets) gives more than 2,000,000 frequent itemsets.\n"
        "  Keep to short rules with --max-size 3."
    )
    assert associate(data, max_size=3).summary["itemsets"] == 25 + 300 + 2300


@pytest.mark.parametrize(
    ("module", "limit", "settings", "message"),
    [
        (itemsets, "MOST_ITEMSETS", {"support": 0.04}, "100 frequent itemsets.\n  Raise --support"),
        (itemsets, "MOST_ITEMSETS", {"rules": 500}, "with --lowest-support 0.4, which gives"),
        (rules, "MOST_RULES", {"support": 0.3}, "100 rules.\n.*--rules 100 lists only the best"),
        (rules, "MOST_CANDIDATES", {"support": 0.3, "lift": 9}, "100 candidate rules"),
    ],
)
def test_each_limit_has_its_advice(monkeypatch, module, limit, settings, message):
    monkeypatch.setattr(module, limit, 100)
    with pytest.raises(MlrunError, match=message.replace("0.4", r"0.4\d?")):
        associate("vote.arff", **settings)


def test_no_rules_is_a_result_with_a_warning():
    report = associate("weather.nominal.arff", support=0.9)
    assert report.render("csv").count("\n") == 1
    assert report.text().endswith("No rules found.")
    assert report.warnings == [
        "Found no rules at a support of 0.9. For more, lower --support or --confidence. "
        "The commonest item has a support of 0.6429."
    ]


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        ("Apriori -C 1.5", "confidence is never above 1"),
        ("Apriori -U 0.05", "'highest-support' is below 'lowest-support'"),
        ("Apriori -A", "Apriori's flag -A is not supported"),
    ],
)
def test_impossible_settings_are_refused(learner, message):
    with pytest.raises(MlrunError, match=message):
        associate("vote.arff", learner)
