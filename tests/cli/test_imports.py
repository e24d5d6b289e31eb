"""What the process loads: numpy alone for a small run."""

import re
import shlex

import pytest

HEAVY = {"numpy", "pandas", "scipy", "sklearn", "matplotlib", "plotext", "rich", "yaml", "dask"}


def run_logging_imports(process, line):
    running = process(*shlex.split(line), python=["-X", "importtime"])
    log = running.communicate()[1]
    return running.returncode, HEAVY & set(re.findall(r"\| +(\w+)$", log, re.MULTILINE))


@pytest.mark.parametrize("learner", ["knn -k 3", "naive-bayes", "J48", "logistic", "random-forest"])
def test_evaluating_an_arff_file_imports_only_numpy(process, learner):
    status, heavy = run_logging_imports(process, f"evaluate iris.arff --learner {learner}")
    assert (status, heavy) == (0, {"numpy"})


@pytest.mark.parametrize("line", ["--help", "evaluate --help"])
def test_help_imports_no_library_that_only_some_runs_need(process, line):
    status, heavy = run_logging_imports(process, line)
    assert status == 0
    assert heavy <= {"numpy", "yaml"}
