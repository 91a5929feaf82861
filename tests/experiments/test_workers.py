import sys

import numpy as np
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


def test_dask_survives_a_killed_worker_and_gets_each_data_set_once(noisy, counted):
    distributed = pytest.importorskip("distributed")

    entry = {"method": "counted", "power": [2, 4], "trouble": ["", "die once", "raise"]}
    # With one worker, the death also destroys the only copy of the data on any worker.
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=50,
    ) as cluster:
        report = mv.benchmark(noisy, entry, repeats=2, scheduler=cluster.scheduler_address)
        tasks = {transition[0] for transition in cluster.scheduler.transition_log}
    assert counted("died") == 1
    assert sum(key.startswith("data-") for key in tasks) == 1 and len(tasks) == 7
    local = mv.benchmark(noisy, entry, repeats=2, n_jobs=1)
    assert labels(report) == labels(local)
    assert report.failures == local.failures and len(local.failures) == 2
