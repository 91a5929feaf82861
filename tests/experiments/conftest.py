import importlib
import sys
from contextlib import contextmanager

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.io import savemat
from support import make_views

import mvsc_toolbox as mv
from mvsc_toolbox.core import registry


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Work in an empty folder, and forget the methods that a test registers."""
    monkeypatch.chdir(tmp_path)
    before = set(mv.list_methods())
    yield
    for name in set(mv.list_methods()) - before:
        del registry._methods[name]


@pytest.fixture
def own_module(tmp_path, monkeypatch):
    """Write a module of the user's, and import or reload it."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    names = set()

    def write(name, text):
        (tmp_path / f"{name}.py").write_text(text)
        importlib.invalidate_caches()
        module = importlib.reload(sys.modules[name]) if name in names else __import__(name)
        names.add(name)
        return module

    yield write
    for name in names:
        del sys.modules[name]


@pytest.fixture
def drawn(monkeypatch):
    """Each figure's Axes by its name. Rendering is skipped, as it is slow and tested elsewhere."""
    figures = {}

    @contextmanager
    def unsaved(path, *_, size=None, projection=None):
        yield figures.setdefault(
            f"{path.parent.name}/{path.stem}", Figure().add_subplot(projection=projection)
        )

    monkeypatch.setattr(mv.plotting, "paper_figure", unsaved)
    return figures


@pytest.fixture
def noisy():
    """Hard enough for seeds and parameters to matter."""
    return mv.Dataset(*make_views(n=48, k=4, noise=1.1), "noisy")


@pytest.fixture
def sorted_data():
    views, labels = make_views(n=48, noise=1.6)
    order = np.argsort(labels, kind="stable")
    return mv.Dataset([X[order] for X in views], labels[order], "sorted")


@pytest.fixture
def data_file(tmp_path, noisy):
    cell = np.empty(len(noisy.views), dtype=object)
    cell[:] = noisy.views
    savemat(tmp_path / "noisy.mat", {"X": cell, "y": noisy.labels + 1})
    return tmp_path / "noisy.mat"


@pytest.fixture
def counted(tmp_path):
    """Register "counted", which logs its calls, and misbehaves on request in any process."""
    log = tmp_path / "calls.txt"
    log.touch()

    def record(event):
        with log.open("a") as file:
            file.write(f"{event}\n")

    def grams(views):
        record("gram")
        return [X @ X.T for X in views]

    @mv.register("counted", "Counted")
    def solver(views, n_clusters, *, power=4, trouble=""):
        import os
        import signal
        import warnings

        record("solve")
        if trouble == "raise":
            raise RuntimeError("no luck")
        if trouble == "warn":
            warnings.warn("take care", stacklevel=1)
        if trouble == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        return mv.Solution(affinity=sum(abs(K) ** power for K in views.cached(grams)))

    return lambda event: log.read_text().split().count(event)
