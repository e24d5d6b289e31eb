import json
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

import mlrun
from mlrun import MlrunError
from mlrun.experiments import cluster
from tests.experiments.unruly import Unruly, eventually

distributed = pytest.importorskip("distributed")

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


def test_a_cluster_gives_the_same_table_though_a_worker_is_killed(python, tmp_path, monkeypatch):
    def dask(role, *options):
        shared = *LOOPBACK, "--scheduler-file", "scheduler.json"
        return python("-m", "dask", role, *shared, *options, stderr=subprocess.DEVNULL)

    dask("scheduler", "--port", 0)
    own = "--nthreads", 1, "--no-nanny", "--local-directory", tmp_path
    workers = [dask("worker", *own) for _ in range(2)]
    file = tmp_path / "scheduler.json"
    eventually(lambda: file.exists() and file.read_text().endswith("}"))
    address = json.loads(file.read_text())["address"]
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)

    data = ["iris.arff", "labor.arff"]
    learners = ["NaiveBayes", Unruly(act="wait", file=f"{tmp_path}/go"), "IBk"]
    with ThreadPoolExecutor(1) as background:
        running = background.submit(mlrun.compare, data, learners, cluster=address)
        try:
            eventually(lambda: (tmp_path / f"go.{workers[0].pid}").exists() or running.done())
            workers[0].kill()
        finally:
            (tmp_path / "go").touch()
        assert running.result(120).to_dict() == mlrun.compare(data, learners, jobs=1).to_dict()

    unruly = [Unruly(act="hold the GIL"), "zeror"]
    late, quick = mlrun.compare("iris.arff", unruly, cluster=address, timeout=1).results
    assert (late["reason"], quick["status"]) == ("it passed the timeout of 1 second.", "done")

    monkeypatch.setattr(cluster, "VERSION", "99")
    with pytest.raises(MlrunError, match=f"has mlrun {mlrun.__version__}, and this is 99"):
        mlrun.compare("iris.arff", "zeror", cluster=address)


def test_a_worker_of_another_version_runs_nothing():
    with pytest.raises(MlrunError, match="a worker that joined later has mlrun"):
        cluster.run_on_worker("99", b"", "", b"", None)


def test_an_address_without_a_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(MlrunError, match="cannot reach a Dask scheduler here"):
            mlrun.compare("iris.arff", "zeror", cluster=address)
