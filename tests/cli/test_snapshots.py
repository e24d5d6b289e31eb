"""Every report and every --help, word for word. After a deliberate change, read the difference and
renew them: pytest tests/cli/test_snapshots.py --snapshot-update"""

import re
import shlex

import pytest

from mlrun.cli.main import main
from mlrun.support.version import VERSION

COMMANDS = main.list_commands(None)
TRAIN = "train weather.numeric.arff --learner J48 -o weather.model"
COMPARE = "compare iris.arff diabetes.arff --learner OneR --learner naive-bayes --repeats 1"
REPORTS = {
    "associate": ["associate weather.nominal.arff"],
    "cluster": ["cluster iris.arff --class class -k 3"],
    "compare": [COMPARE],
    "convert": ["convert weather.numeric.arff weather.csv"],
    "curve": ["curve learning iris.arff --learner naive-bayes"],
    "describe": ["describe labor.arff"],
    "evaluate": ["evaluate iris.arff --learner J48"],
    "evaluate-gate": ["evaluate diabetes.arff --learner OneR --require accuracy>=0.6"],
    "evaluate-groups": [
        "evaluate sales.csv --learner linear --group shop --time day --validation cv"
    ],
    "evaluate-time": ["evaluate sales.csv --learner zeror --group shop --time day"],
    "experiment": ["experiment study.yaml"],
    "explain": ["explain iris.arff --learner J48"],
    "explain-row": ["explain cpu.arff --learner linear --row 2"],
    "filters": ["filters standardise"],
    "learners": ["learners knn"],
    "outliers": ["outliers iris.arff --class class"],
    "predict": [TRAIN, "predict weather.model weather.numeric.arff"],
    "project": ["project iris.arff --class class"],
    "rank": ["rank weather.nominal.arff"],
    "recommend": ["recommend ratings.csv"],
    "results": [f"{COMPARE} --store runs.sqlite", "results runs.sqlite --metric kappa"],
    "show": [TRAIN, "show weather.model"],
    "train": [TRAIN],
}
FILES = {
    "sales.csv": "day,shop,visitors,takings\n"
    + "".join(
        f"2024-03-{day:02},{'ABCDEF'[shop]},{(n := 40 + (day * 7 + shop * 13) % 23)},"
        f"{3000 * n + 9000 * shop + 700 * (day * day % 11)}\n"
        for day in range(1, 13)
        for shop in range(6)
    ),
    "ratings.csv": "user,item,rating\n"
    + "".join(
        f"u{user},i{item},{1 + (user % 3 + item * item) % 5}\n"
        for user in range(12)
        for item in range(8)
        if (user + item) % 5
    ),
    "study.yaml": "data: [iris.arff]\nlearners: [ZeroR, J48]\nrepeats: 1\n",
}
# What differs from one run, machine or library version to the next.
UNSTEADY = {
    r"[\d.]+ seconds": "... seconds",
    r"[\d,]+ bytes": "... bytes",
    re.escape(f"mlrun {VERSION}"): "mlrun ...",
    r"(?ms)^ *┌.*?┘\n[^\n]*\n": "(a chart)\n",
    r"(?m) +$": "",
}


def steady(text):
    for pattern, replacement in UNSTEADY.items():
        text = re.sub(pattern, replacement, text)
    return text


def test_every_command_has_a_pinned_report():
    assert set(COMMANDS) <= set(REPORTS)


@pytest.mark.parametrize("name", REPORTS)
def test_report(cli, tmp_path, monkeypatch, snapshot, name):
    monkeypatch.setenv("COLUMNS", "80")
    for file, text in FILES.items():
        (tmp_path / file).write_text(text)
    *_, last = (cli(*shlex.split(line)) for line in REPORTS[name])
    assert steady(f"{last.stdout}--- stderr ---\n{last.stderr}") == snapshot


@pytest.mark.parametrize("command", ["", *COMMANDS], ids=lambda command: command or "mlrun")
def test_help(cli, snapshot, command):
    assert cli(*command.split(), "--help").stdout == snapshot
