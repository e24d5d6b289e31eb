import numpy as np
import pandas as pd
import pytest

import mlrun
from mlrun.data.repeats import copied_share


def noise(rows):
    values = np.random.default_rng(1).normal(size=(rows, 3)).round(3)
    return pd.DataFrame(values, columns=["a", "b", "y"])


@pytest.mark.parametrize("rows", [50, 20_000])
def test_the_share_of_copies(rows):
    assert copied_share(mlrun.load(noise(rows)).table) == 0
    twice = mlrun.load(pd.concat([noise(rows)] * 2)).table
    assert copied_share(twice) == pytest.approx(0.5, abs=0.01)


def test_rows_of_a_few_values_repeat_by_nature():
    assert copied_share(mlrun.load(noise(900).round()).table) == 0
    assert copied_share(mlrun.load("vote.arff").table) == 0


def test_copies_get_a_warning_only_where_rows_are_split(cli):
    pd.concat([noise(50)] * 2).to_csv("twice.csv", index=False)
    command = "evaluate", "twice.csv", "--learner", "knn"
    assert "About 50% of the rows repeat" in cli(*command).stderr
    assert "repeat" not in cli(*command, "--validation", "training").stderr


def test_of_nested_subjects_the_coarsest_is_the_group_and_must_not_be_tested_on(cli):
    frame = noise(120).assign(sample_id=np.arange(120) // 2, patient_nbr=np.arange(120) // 6)
    frame["y"] += 9 * frame.a[frame.patient_nbr].to_numpy()
    frame.to_csv("d.csv", index=False)
    command = "evaluate", "d.csv", "--class", "y", "--learner", "knn"
    assert "keeping 20 groups whole" in cli(*command).stdout
    assert "same groups of 'patient_nbr'" in cli(*command, "--test", "d.csv", status=2).stderr
