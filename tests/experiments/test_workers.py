import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from joblib.externals.loky import get_reusable_executor
from support import make_views
from threadpoolctl import threadpool_info

import mvsc_toolbox as mv

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")


@pytest.fixture(autouse=True, scope="module")
def _stop_workers():
    yield
    get_reusable_executor(reuse=True).shutdown()


def labels(report):
    return [point.labels.tolist() for row in report.rows for point in row.points if not point.error]


def test_workers_run_a_users_method_on_one_thread_and_agree_with_one_process(counted):
    @mv.register("threads")
    def threads(views, n_clusters):
        assert {pool["num_threads"] for pool in threadpool_info()} == {1}
        return mv.Solution(labels=np.arange(views.n_samples) % n_clusters)

    wide = mv.Dataset(*make_views(n=40, dims=(4000, 10), noise=0.6))  # large enough to be mapped
    methods = [
        {"method": "counted", "power": [2, 8]},
        {"method": "lt_msc", "variant": "original", "order": "stored", "max_iter": 5},
        "threads",
    ]
    parallel = mv.benchmark(wide, methods, repeats=2, n_jobs=2)
    assert parallel.failures == []
    assert labels(parallel) == labels(mv.benchmark(wide, methods, repeats=2, n_jobs=1))


def test_a_fit_that_kills_its_process_fails_alone(noisy, counted):
    entry = {"method": "counted", "trouble": ["a", "b", "die", "c", "d", "e", "f", "g", "h"]}
    report = mv.benchmark(noisy, entry, repeats=1, n_jobs=2)
    (failure,) = report.failures
    assert "(trouble=die): The worker process died" in failure
    assert len(labels(report)) == 8


SLEEPER = """
import os, time
import mvsc_toolbox as mv

@mv.register("sleeper")
def sleeper(views, n_clusters, *, point=0):
    open(f"{os.getpid()}.pid", "w").close()
    time.sleep(100)

mv.benchmark("noisy.mat", {"method": "sleeper", "point": [1, 2]}, n_jobs=2)
"""


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_no_process_outlives_a_killed_run(data_file):
    with subprocess.Popen([sys.executable, "-c", SLEEPER], stderr=subprocess.DEVNULL) as run:
        try:
            wait_until(lambda: list(Path().glob("*.pid")))
            children = psutil.Process(run.pid).children(recursive=True)
        finally:
            run.kill()
        assert len(children) >= 2
        wait_until(lambda: not any(map(is_alive, children)))


def test_a_run_works_where_joblib_may_start_no_process(data_file):
    command = "-m mvsc_toolbox benchmark noisy.mat --methods spc awp --repeats 1 --jobs 2"
    environment = os.environ | {"JOBLIB_MULTIPROCESSING": "0"}
    done = subprocess.run([sys.executable, *command.split()], env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr


def test_a_method_that_cannot_be_sent_gets_a_message(noisy):
    unsendable = (number for number in range(3))
    mv.register("local")(lambda views, n_clusters: unsendable)
    with pytest.raises(ValueError, match=r"local cannot be sent to other processes.* n_jobs=1"):
        mv.benchmark(noisy, "local", n_jobs=2)


def test_on_dask_only_the_fit_that_kills_its_worker_fails(noisy, counted):
    distributed = pytest.importorskip("distributed")

    entry = {"method": "counted", "trouble": ["die", "queued", "raise", "later"]}
    # With one worker, a death also destroys the only copy of the data on any worker.
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={
            "dashboard": False,
            "dashboard_address": "127.0.0.1:0",
            "allowed_failures": 0,
        },
        silence_logs=50,
    ) as cluster:
        report = mv.benchmark(noisy, entry, repeats=2, scheduler=cluster.scheduler_address)
    died, raised = report.failures
    assert "(trouble=die): The worker process died" in died and "no luck" in raised
    local = mv.benchmark(noisy, entry | {"trouble": ["queued", "later"]}, repeats=2, n_jobs=1)
    assert labels(report) == labels(local)
