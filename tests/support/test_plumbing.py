import threading

import pytest

from mlrun import MlrunError
from mlrun.support.extras import require_extra
from mlrun.support.java_random import JavaRandom
from mlrun.support.memory import memory_limit, require_memory, require_memory_per_job
from mlrun.support.progress import reporting_to, tracked
from mlrun.support.text import aligned, one_line
from mlrun.support.threads import available_jobs, thread_map, using_jobs


def test_random_numbers_are_javas():
    random = JavaRandom(1)
    assert [random.below(10) for _ in range(5)] == [5, 8, 7, 3, 4]
    assert JavaRandom(1).uniform() == 0.7308781907032909


def test_jobs_run_side_by_side_in_order_and_do_not_multiply():
    both = threading.Barrier(2, timeout=10)

    def work(item):
        both.wait()
        return item, available_jobs()

    with using_jobs(2):
        assert list(thread_map(work, range(8))) == [(item, 1) for item in range(8)]


def test_only_the_outer_loop_reports_progress():
    heard = []
    with reporting_to(lambda *state: heard.append(state)):
        list(tracked((list(tracked("xy", 2, "inner")) for _ in range(2)), 2, "outer"))
    assert heard == [("outer", 0, 2), ("outer", 1, 2), ("outer", 2, 2)]


def test_control_characters_are_spelt_out():
    assert one_line("a\x1b[2J\nb\u202e é") == "a\\x1b[2J\\nb\\u202e é"


def test_wide_characters_keep_a_table_in_line():
    assert aligned([("日本", 1), ("e\u0301", 22)]) == "日本   1\ne\u0301     22"


def test_a_missing_extra_gets_its_install_command():
    with pytest.raises(MlrunError, match=r"-m pip install 'scikit-learn>=[\d.]+' 'skops"):
        require_extra("sklearn", "not_installed", "svm")


def test_a_job_larger_than_the_machine_is_refused():
    with pytest.raises(MlrunError, match=r"this needs 1,000,000\.0 GB of memory"):
        require_memory(1e15, "this")


def test_folds_that_run_side_by_side_count_together():
    both = threading.Barrier(2, timeout=10)

    def fold(_):
        both.wait()
        require_memory_per_job(0.6 * memory_limit(), "a fold")

    with using_jobs(2), pytest.raises(MlrunError, match="a fold, 2 times at once, needs"):
        list(thread_map(fold, range(4)))
