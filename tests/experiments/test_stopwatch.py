"""On a clock that only the test moves, so that nothing here depends on the machine."""

import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import mvsc_toolbox as mv
from mvsc_toolbox.experiments import stopwatch
from mvsc_toolbox.experiments.file_reads import noting_reads


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    clock.process_time = clock.thread_time = lambda: clock.now
    monkeypatch.setattr(stopwatch, "time", clock)
    return clock


def test_each_point_pays_for_the_cached_work_that_it_needs(noisy, clock):
    def factor(views):
        clock.now += 100

    def graph(views, size):
        views.cached(factor)
        clock.now += size

    @mv.register("staged")
    def staged(views, n_clusters, *, size=0, again=0):
        for _ in range(2 if size else 0):
            views.cached(graph, size)
        clock.now += 1
        return mv.Solution(labels=np.arange(views.n_samples) % n_clusters)

    report = mv.benchmark(
        noisy, {"method": "staged", "again": [1, 2], "size": [10, 0, 20]}, n_jobs=1
    )
    assert [point.seconds for point in report.rows[0].points] == pytest.approx([111, 1, 121] * 2)


def test_what_is_read_during_an_import_is_not_a_methods_data(own_module):
    Path("settings.txt").write_text("1")
    own_module("configured", "import pathlib\ntext = pathlib.Path('settings.txt').read_text()")
    del sys.modules["configured"]
    with stopwatch.without_imports(), noting_reads(files := set()):
        import configured
    assert configured.text == "1" and not files


def test_imports_are_not_counted(clock, own_module):
    own_module("slow", "from mvsc_toolbox.experiments.stopwatch import time\ntime.now += 50")
    del sys.modules["slow"]
    start = stopwatch.processor_time()
    with stopwatch.without_imports():
        import slow

        slow.time.now += 2
    assert stopwatch.processor_time() - start == pytest.approx(2)
