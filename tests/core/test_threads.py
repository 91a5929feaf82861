"""Thread pools, on stand-ins for the libraries that different installations load."""

from types import SimpleNamespace

import pytest

from mvsc_toolbox.core import threads


class Pool(SimpleNamespace):
    def __init__(self, filepath, user_api, **more):
        super().__init__(filepath=filepath, user_api=user_api, num_threads=4, **more)

    def set_num_threads(self, count):
        self.num_threads = count


def install(monkeypatch, pools):
    monkeypatch.setattr(threads, "_pools", lambda _: SimpleNamespace(lib_controllers=pools))
    return lambda: [pool.num_threads for pool in pools]


def wheels():
    return [
        Pool("site/numpy.libs/openblas.so", "blas", threading_layer="pthreads"),
        Pool("site/scipy.libs/openblas.so", "blas", threading_layer="pthreads"),
        Pool("site/scikit_learn.libs/libgomp.so", "openmp"),
    ]


def conda(layer):
    return [Pool("lib/blas.so", "blas", threading_layer=layer), Pool("lib/libomp.so", "openmp")]


@pytest.mark.parametrize(
    ("pools", "during"),
    [
        (wheels(), [4, 1, 1]),
        (conda("pthreads"), [4, 1]),
        (conda("openmp"), [4, 4]),
        (conda("intel"), [4, 4]),
        (conda("gnu") + wheels()[2:], [4, 4, 1]),
    ],
)
def test_numpys_blas_keeps_its_threads_and_what_it_runs_on(pools, during, monkeypatch):
    counts = install(monkeypatch, pools)
    with threads.one_pool(1000):
        assert counts() == during
        with threads.one_pool(10):
            assert set(counts()) == {1}
        assert counts() == during
    assert set(counts()) == {4}


def test_fits_that_overlap_leave_the_pools_as_they_were(monkeypatch):
    counts = install(monkeypatch, wheels())
    first, second = threads.one_pool(10), threads.one_pool(1000)
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    second.__exit__(None, None, None)
    assert counts() == [4, 4, 4]
