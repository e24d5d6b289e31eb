import json
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

import mlrun
from mlrun import MlrunError
from mlrun.experiments import cluster
from tests.experiments.unruly import Unruly, eventually, pretend_installed

distributed = pytest.importorskip("distributed")

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@pytest.fixture
def running_cluster(python, tmp_path):
    """Its address, its scheduler and its two workers."""

    def dask(role, *options):
        shared = *LOOPBACK, "--scheduler-file", "scheduler.json"
        return python("-m", "dask", role, *shared, *options, stderr=subprocess.DEVNULL)

    scheduler = dask("scheduler", "--port", 0)
    own = "--nthreads", 1, "--no-nanny", "--local-directory", tmp_path
    workers = [dask("worker", *own) for _ in range(2)]
    file = tmp_path / "scheduler.json"
    eventually(lambda: file.exists() and file.read_text().endswith("}"))
    address = json.loads(file.read_text())["address"]
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)
    return address, scheduler, workers


def waiting_workers(workers, go):
    return [worker for worker in workers if go.with_suffix(f".{worker.pid}").exists()]


def test_a_cluster_gives_the_same_table_though_a_worker_is_killed(
    running_cluster, tmp_path, monkeypatch
):
    address, _, workers = running_cluster
    data = ["iris.arff", "labor.arff"]
    learners = ["NaiveBayes", Unruly(act="wait", file=f"{tmp_path}/go"), "IBk"]
    with ThreadPoolExecutor(1) as background:
        running = background.submit(mlrun.compare, data, learners, cluster=address)
        try:
            eventually(lambda: waiting_workers(workers, tmp_path / "go"))[0].kill()
        finally:
            (tmp_path / "go").touch()
        assert running.result(120).to_dict() == mlrun.compare(data, learners, jobs=1).to_dict()

    unruly = [Unruly(act="hold the GIL"), "zeror"]
    late, quick = mlrun.compare("iris.arff", unruly, cluster=address, timeout=1).results
    assert (late["reason"], quick["status"]) == ("it passed the timeout of 1 second.", "done")

    monkeypatch.syspath_prepend(pretend_installed(tmp_path / "newer", "scikit_learn", "99"))
    assert mlrun.compare("iris.arff", "zeror", cluster=address).folds_run == 100
    with pytest.raises(MlrunError, match=r"another version of scikit-learn: .* there, 99 here"):
        mlrun.compare("iris.arff", "bagging --base svm", cluster=address)

    monkeypatch.setattr(cluster, "VERSION", "99")
    with pytest.raises(MlrunError, match=f"of mlrun: {mlrun.__version__} there, 99 here"):
        mlrun.compare("iris.arff", "zeror", cluster=address)


def test_a_frozen_worker_or_scheduler_does_not_hang_the_run(running_cluster, tmp_path, monkeypatch):
    address, scheduler, workers = running_cluster
    monkeypatch.setattr(cluster, "SECONDS_WITHOUT_HEARTBEAT", 3)

    def run_and_freeze(go, process=None):
        """Freezes the process, or else a worker that has a job."""
        learner = Unruly(act="wait", file=str(go))
        with ThreadPoolExecutor(1) as background:
            running = background.submit(mlrun.compare, "iris.arff", learner, cluster=address)
            try:
                busy = eventually(lambda: waiting_workers(workers, go))
                frozen = process or busy[0]
                frozen.send_signal(signal.SIGSTOP)
            finally:
                go.touch()
            try:
                return running.result(60)
            finally:
                frozen.kill()

    assert run_and_freeze(tmp_path / "first").results[0]["splits"] == 100
    monkeypatch.setattr(cluster, "SECONDS_TO_ANSWER", 2)
    with pytest.raises(MlrunError, match="the scheduler is lost: no answer in 2 seconds"):
        run_and_freeze(tmp_path / "second", scheduler)


def test_a_run_whose_workers_are_all_frozen_ends_at_its_timeout(running_cluster, monkeypatch):
    address, _, workers = running_cluster
    monkeypatch.setattr(cluster, "SECONDS_TO_ANSWER", 2)
    for worker in workers:
        worker.send_signal(signal.SIGSTOP)
    try:
        with pytest.raises(MlrunError, match=r"no worker that answers for 2\.5 seconds"):
            mlrun.compare("iris.arff", "zeror", cluster=address, timeout=2.5)
    finally:
        for worker in workers:
            worker.kill()


@pytest.mark.parametrize(
    ("version", "libraries", "name"),
    [("99", {}, "mlrun"), (mlrun.__version__, {"numpy": "99"}, "numpy")],
)
def test_a_worker_that_joins_with_another_version_runs_nothing(version, libraries, name):
    with pytest.raises(MlrunError, match=f"a worker has another version of {name}"):
        cluster.run_on_worker({"mlrun": version, **libraries}, b"", "", b"", None)


@pytest.mark.parametrize("is_frozen", [False, True])
def test_an_address_without_a_scheduler(monkeypatch, is_frozen):
    monkeypatch.setattr(cluster, "SECONDS_TO_ANSWER", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        if is_frozen:
            reserved.listen()
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(MlrunError, match="cannot reach a Dask scheduler here"):
            mlrun.compare("iris.arff", "zeror", cluster=address)
