import pickle
from dataclasses import replace
from datetime import datetime, timedelta, timezone

import numpy as np
import pandas as pd
import pytest

import mlrun
from mlrun.data.attribute import Attribute


@pytest.mark.parametrize(("suffix", "repeats"), [("arff", 500), ("csv", 0), ("csv", 500)])
def test_texts_that_recur_after_many_new_ones_are_still_one(tmp_path, suffix, repeats):
    texts = [f"this is the text number {n} of them" for n in [*range(90_000), *range(repeats)]]
    mlrun.convert(pd.DataFrame({"text": texts, "y": 1.5}), file := tmp_path / f"t.{suffix}")
    dataset = mlrun.load(file)
    assert dataset.attributes[0].labels == tuple(texts[:90_000])
    assert dataset.table.column(0).tolist() == [*range(90_000), *range(repeats)]


def test_padded_dates_are_numpys(tmp_path):
    seconds = np.random.default_rng(1).integers(-62_135_596_800, 253_402_300_799, 2000)
    dates = "\n".join(seconds.astype("datetime64[s]").astype(str))
    (file := tmp_path / "t.arff").write_text(f"@relation t\n@attribute d date\n@data\n{dates}\n")
    assert mlrun.load(file).table.column(0).tolist() == (1000 * seconds).tolist()


def test_a_long_column_of_free_text_is_noted_once(tmp_path):
    rows = "".join(f"this is the text number {n} of them,1.5\n" for n in range(30_000))
    (file := tmp_path / "t.csv").write_text(f"text,y\n{rows}")
    assert mlrun.load(file).notes == ("Read as free text: 'text'; --nominal-columns reads labels.",)


def test_texts_that_are_made_on_demand_are_like_any_others(tmp_path):
    (file := tmp_path / "t.csv").write_text("s,y\nb,1\na,2\nb,3\n")
    for use in (lambda same: same, replace, lambda each: pickle.loads(pickle.dumps(each))):
        loaded = mlrun.load(file, string_columns=["s"])
        assert use(loaded.attributes[0]) == Attribute("s", "string", ("b", "a"))


def test_dates_with_words_and_zones_are_pythons(tmp_path):
    rng = np.random.default_rng(1)
    zones = (timezone(timedelta(minutes=15 * n)) for n in rng.integers(-48, 56, 500).tolist())
    moments = [datetime.fromtimestamp(int(rng.integers(4e9)), zone) for zone in zones]
    dates = "".join(f"'{each:%a}, {each.day} {each:%B %Y %I:%M:%S %p %z}'\n" for each in moments)
    header = "@relation t\n@attribute d date 'EEE, d MMMM yyyy h:mm:ss a Z'\n@data\n"
    (file := tmp_path / "t.arff").write_text(header + dates)
    assert mlrun.load(file).table.column(0).tolist() == [1000 * m.timestamp() for m in moments]
