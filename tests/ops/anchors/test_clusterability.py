"""The comparison of data with noise."""

import runpy
from itertools import product

import numpy as np
import pytest
from sklearn.datasets import make_circles
from support import ROOT, make_mask, make_views, real_data

import mvsc_toolbox as mv
from mvsc_toolbox.ops.anchors.clusterability import beats_noise
from mvsc_toolbox.pipeline import prepare

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

NOISE = runpy.run_path(str(ROOT / "benchmarks" / "noise_sets.py"))
STRESS = runpy.run_path(str(ROOT / "benchmarks" / "stress_sets.py"))


def has_clusters(views, **options):
    return beats_noise(prepare(views, None, "auto", **options).views)


def test_noise_rarely_passes():
    rng = np.random.default_rng(0)
    cases = product(NOISE["KINDS"][:4], NOISE["DEPENDENCES"][:3], [(2,), (2, 3), (20, 30), (200,)])
    passed = [has_clusters(NOISE["draw"](rng, *case[:2], 100, case[2])) for case in cases]
    assert np.mean(passed) <= 0.05


@pytest.mark.parametrize("rate", [0.02, 0.05, 0.2])
@pytest.mark.parametrize("widths", [(10,), (20, 30), (100, 200)])
def test_rows_of_one_or_two_counts_are_not_clusters(rate, widths):
    rng = np.random.default_rng(0)
    views = [rng.poisson(rate, (400, d)) for d in widths]
    assert not has_clusters(views)
    assert not has_clusters([*views, rng.normal(size=(400, 5))])


@pytest.mark.parametrize("dependence", ["independent", "shared factors"])
def test_the_pattern_of_absence_is_not_a_cluster(dependence):
    views = NOISE["draw"](np.random.default_rng(0), "gaussian", dependence, 300, (3, 4))
    assert not has_clusters(views, mask=make_mask(300, 2, 0.4))


@pytest.mark.parametrize(
    "views",
    [
        make_views(16, 2)[0],
        [make_circles(400, noise=0.04, factor=0.5, random_state=0)[0]],
        [np.random.default_rng(0).normal(np.arange(200) % 2 * 7)[:, None]],
        [X[np.arange(30) % 3] for X in make_views(3)[0]],
        [np.pad(abs(X), [(0, 0), (0, 200)]) for X in make_views(90, 3)[0]],
        [np.eye(8)[np.arange(200) % 8]] * 2,
        STRESS["short_texts"](np.random.default_rng(0))[0],
    ],
    ids=[
        "few samples",
        "circles",
        "one feature",
        "copies",
        "unused features",
        "categories that agree",
        "short texts",
    ],
)
def test_clusters_pass(views):
    assert has_clusters(views)


@pytest.mark.parametrize("name", ["WebKB203.mat", "LandUse21.mat", "Cora.mat"])
def test_weak_real_clusters_pass(name):
    assert has_clusters(mv.load(real_data(name)))
