import pandas as pd
import pytest

TIMES = [f"{hour:02}:30" for hour in range(24)]
DATES = [f"{year}-03-15" for year in range(1960, 1984)]


def scored(cli, trained, given, status=0):
    for name, cells in (("train.csv", trained), ("new.csv", given)):
        pd.DataFrame({"when": cells, "y": ["a"] * 12 + ["b"] * 12}).to_csv(name, index=False)
    cli("train", "train.csv", "--learner", "c45", "-o", "m")
    return cli("predict", "m", "new.csv", status=status).stderr


@pytest.mark.parametrize(
    ("trained", "given", "message"),
    [
        (TIMES, DATES, "dates here, but times of day"),
        (DATES, TIMES, "times of day here, but dates"),
    ],
)
def test_times_of_day_and_dates_do_not_mix(cli, trained, given, message):
    assert message in scored(cli, trained, given, status=2)


def test_dates_of_another_era_get_a_warning(cli):
    assert "over 30 years outside" in scored(cli, DATES, ["2050-03-15", *DATES[1:]])
    assert not scored(cli, DATES, ["2000-03-15", *DATES[1:]])
