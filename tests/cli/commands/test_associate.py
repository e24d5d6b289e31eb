from pathlib import Path

import pytest

LINES = "bread,milk\nbread,jam,tea\nmilk\nbread,jam\n"


def test_piped_baskets_give_rules_as_csv(cli):
    assert cli("associate", "-", "--support", 0.5, "--format", "csv", input=LINES).stdout == (
        "rank,premise,consequent,premise_count,consequent_count,count,"
        "support,confidence,lift,leverage,conviction\n"
        "1,jam,bread,2,3,2,0.5,1,1.3333333333333333,0.125,0.5\n"
    )


def test_itemsets_can_be_listed(cli):
    arguments = "associate", "-", "--support", 0.5, "--itemsets"
    assert "Large Itemsets L(2):\nbread, jam 2\n" in cli(*arguments, input=LINES).stdout
    assert cli(*arguments, "--format", "csv", input=LINES).stdout.endswith('"bread, jam",2,2,0.5\n')


def test_options_override_the_preset(cli_json):
    report = cli_json("associate", "vote.arff", "--learner", "Apriori -N 20 -C 0.5", "--rules", 3)
    assert (len(report["rules"]), report["learner"]["bound"]) == (3, 0.5)
    assert len(cli_json("associate", "vote.arff", "-N", 4)["rules"]) == 4


def test_requirements_see_counts_and_the_weakest_rule(cli):
    cli("associate", "vote.arff", "--require", "rules>=10", "--require", "confidence>0.9")
    assert (
        "Not met: lift>2" in cli("associate", "vote.arff", "--require", "lift>2", status=1).stderr
    )


def test_a_misspelt_option_gets_a_suggestion(cli):
    assert (
        "Did you mean 'support'?" in cli("associate", "vote.arff", "--suport", 1, status=2).stderr
    )


def test_the_plot_shows_support_against_confidence(cli):
    pytest.importorskip("matplotlib")
    cli("associate", "vote.arff", "--plot", "rules.svg")
    picture = Path("rules.svg").read_text()
    assert all(text in picture for text in ("10 rules of vote", "Support", "Confidence"))
