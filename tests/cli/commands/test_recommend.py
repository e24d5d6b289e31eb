import csv
from pathlib import Path

import numpy as np
import pytest

TWO_USERS = "user,item,rating\nA,1,2\nA,3,3\nA,4,2\nA,6,1\nB,1,1\nB,2,5\nB,3,4\nB,6,2\n"


@pytest.fixture
def ratings(cli):
    """Two camps of opposite taste."""
    rows = [(u, i, 3 + (-1) ** (u + i) * (1 + i % 3 / 2)) for u in range(12) for i in range(10)]
    Path("r.csv").write_text("user,item,rating\n" + "".join("{},{},{}\n".format(*r) for r in rows))
    return "r.csv"


def test_by_default_it_cross_validates_beside_the_mean(cli_json, ratings):
    report = cli_json("recommend", ratings, "--predictions", "p.csv")
    summary = report["summary"]
    assert (report["validation"]["folds"], summary["instances"]) == (10, 120)
    assert summary["mae"] < summary["baseline_mae"] / 4 == report["baseline"]["mae"] / 4
    rows = list(csv.DictReader(Path("p.csv").read_text().splitlines()))
    assert list(rows[0]) == ["row", "user", "item", "fold", "actual", "predicted"]
    errors = np.array([float(row["actual"]) - float(row["predicted"]) for row in rows])
    assert summary["rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)))


def test_a_holdout_and_requirements(cli, ratings):
    result = cli("recommend", ratings, "--train-percent", 75, "--require", "mae<0.01", status=1)
    assert "=== Error on test split ===" in result.stdout
    assert "Ratings scored          30\n" in result.stdout
    assert result.stderr.startswith("Not met: mae<0.01")


def test_top_items_from_a_pipe(cli):
    assert cli("recommend", "-", "--user", "A", input=TWO_USERS).stdout.endswith(
        "=== Top items for A ===\n\n"
        "From 4 ratings with a mean of 2.\n\n"
        "Rank  Predicted  Neighbours  Item\n"
        "   1     4.0000           1  2\n\n"
        "Weight  In common  Neighbour\n"
        "0.5774          3  B\n"
    )
    table = cli("recommend", "-", "--user", "A,B", "--format", "csv", input=TWO_USERS).stdout
    assert table == "user,rank,item,predicted,neighbours\nA,1,2,4,1\nB,1,4,3,1\n"


def test_the_recommender_is_not_among_the_learners(cli):
    assert "pearson" not in cli("learners").stdout
