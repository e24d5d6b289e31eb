import signal
import subprocess

import psutil
import pytest

import mlrun
from mlrun import MlrunError
from mlrun.support.progress import reporting_to
from tests.experiments.unruly import Unruly, eventually

SCRIPT = "import mlrun; from tests.experiments.unruly import Unruly; "


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_each_failure_stays_with_its_learner(tmp_path, capfd):
    acts = ["raise", "die", "hold the GIL", "dawdle", "print"]
    learners = [*(Unruly(act=act) for act in acts), Unruly(act="die once", file=f"{tmp_path}/a")]
    counts, before = [], psutil.Process().children()
    with reporting_to(lambda _label, done, total: counts.append((done, total))):
        report = mlrun.compare("iris.arff", learners, timeout=0.5, repeats=3, jobs=1)
    assert [failure["reason"] for failure in report.failures] == [
        "ValueError: no luck",
        "its process was ended by signal 9 (Killed), perhaps for lack of memory.",
        "it passed the timeout of 0.5 seconds.",
        "it passed the timeout of 0.5 seconds.",
    ]
    assert [each["mean"] for each in report.results[-2:]] == pytest.approx([1 / 3] * 2)
    assert counts[-1] == (180, 180)
    assert capfd.readouterr().out == ""
    assert psutil.Process().children() == before


def test_a_learners_own_processes_neither_hold_up_the_run_nor_outlive_it(tmp_path):
    acts = ["fork and wait", "fork and die", "exit"]
    learners = [Unruly(act=act, file=str(tmp_path)) for act in acts]
    report = mlrun.compare("iris.arff", learners, timeout=1, repeats=1, jobs=1)
    assert [failure["reason"] for failure in report.failures] == [
        "it passed the timeout of 1 second.",
        "its process ended with status 7.",
        "SystemExit: enough",
    ]
    children = [int(marker.name) for marker in tmp_path.iterdir()]
    assert len(children) == 3
    assert eventually(lambda: all(map(has_ended, children)), 20)


def test_a_frozen_worker_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr("mlrun.experiments.worker._SECONDS_BETWEEN_LOOKS", 0.05)
    learner = Unruly(act="freeze once", file=f"{tmp_path}/frozen")
    assert mlrun.compare("iris.arff", learner, repeats=1, jobs=1).results[0]["status"] == "done"
    assert (tmp_path / "frozen").exists()


def test_a_failure_is_kept_and_tried_again(tmp_path):
    learner, store = Unruly(act="raise", file=f"{tmp_path}/luck"), tmp_path / "runs.sqlite"
    mlrun.compare("iris.arff", learner, store=store, jobs=1)
    assert mlrun.results(store).failures[0]["reason"] == "ValueError: no luck"
    (tmp_path / "luck").touch()
    assert mlrun.compare("iris.arff", learner, store=store, jobs=1).results[0]["status"] == "done"
    assert not mlrun.results(store).failures


def test_a_killed_run_resumes_to_the_same_table(python, tmp_path):
    store, learners = tmp_path / "runs.sqlite", ["knn", Unruly(act="wait", file=f"{tmp_path}/go")]
    call = f"mlrun.compare('iris.arff', {learners}, repeats=2, jobs=1, store='runs.sqlite')"
    running = python("-c", SCRIPT + call)

    def is_waiting():
        try:
            return mlrun.results(store).results[1]["status"] == "unfinished"
        except MlrunError:
            return False

    eventually(is_waiting)
    running.kill()
    running.wait()
    (tmp_path / "go").touch()
    resumed = mlrun.compare("iris.arff", learners, repeats=2, jobs=1, store=store)
    assert 10 <= resumed.folds_run < 20
    assert resumed.text() == mlrun.compare("iris.arff", learners, repeats=2, jobs=1).text()


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_no_worker_outlives_its_parent(python, tmp_path, ending):
    call = "mlrun.compare('iris.arff', Unruly(act='hold the GIL', file='.'), jobs=1)"
    running = python("-c", SCRIPT + call, stderr=subprocess.DEVNULL)
    (marker,) = eventually(lambda: list(tmp_path.iterdir()))
    running.send_signal(ending)
    assert running.wait(20) == -ending
    assert eventually(lambda: has_ended(int(marker.name)), 20)


def test_two_processes_share_a_new_store(process, tmp_path):
    common = "compare", "iris.arff", "--store", "runs.sqlite", "--jobs", 1, "--learner", "zeror"
    both = [process(*common, "--learner", learner) for learner in ("oner", "naive-bayes")]
    assert [(each.communicate()[1], each.returncode) for each in both] == [("", 0)] * 2
    assert [each["splits"] for each in mlrun.results(tmp_path / "runs.sqlite").results] == [100] * 3


def test_a_script_needs_no_guard_and_may_define_a_learner(python, tmp_path):
    (tmp_path / "script.py").write_text(
        f"{SCRIPT}\nclass Mine(Unruly): pass\n"
        "print(mlrun.compare('iris.arff', [Mine(), 'zeror'], repeats=1, jobs=1).folds_run)"
    )
    assert python("script.py", stdout=subprocess.PIPE).communicate()[0] == "20\n"
