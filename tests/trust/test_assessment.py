"""Stability, confidence and the views' support, through the function, figure and command."""

import json

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.sparse import csr_array
from sklearn.neighbors import kneighbors_graph
from support import make_mask, make_views

import mvsc_toolbox as mv
from mvsc_toolbox import models as M
from mvsc_toolbox.cli.main import main

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

VIEWS, TRUTH = make_views()
NOISE = list(np.random.default_rng(0).normal(size=(2, 60, 10)))


@pytest.mark.parametrize(
    ("views", "method", "options"),
    [
        (VIEWS, "auto", {"mask": make_mask(60, 3, 0.2)}),
        ([csr_array(X) for X in VIEWS], "concat_pca", {"n_components": 5}),
        (VIEWS, M.L21() + M.TubalNorm(), {}),
        ([kneighbors_graph(X, 8) for X in VIEWS], "auto", {"precomputed": True}),
    ],
    ids=["incomplete", "sparse", "objective", "graphs"],
)
def test_clear_clusters_are_trusted(views, method, options):
    trust = mv.assess(views, 3, method, repeats=3, **options)
    assert np.array_equal(trust.result.labels, mv.cluster(views, 3, method, **options).labels)
    assert trust.has_clusters
    for figures in (trust.stability, trust.confidence, trust.view_support, trust.cluster_support):
        assert 0.9 < figures.min() <= figures.max() <= 1


def test_a_halved_cluster_is_doubted_and_a_useless_view_gives_no_support():
    views, _ = make_views(150, dims=(40, 40))
    useless = np.random.default_rng(0).normal(size=(150, 300))
    trust = mv.assess([*views, useless], 4, "concat_pca", repeats=10)
    whole = np.bincount(trust.result.labels) == 50
    assert whole.sum() == 2 and trust.stability[whole].min() > trust.stability[~whole].max()
    in_whole = whole[trust.result.labels]
    assert trust.confidence[in_whole].mean() > trust.confidence[~in_whole].mean() + 0.2
    assert trust.view_support[2] < 0.15 < 0.6 < trust.view_support[:2].min()


def test_row_order_changes_nothing():
    views, order = make_views(noise=0.8)[0], np.random.default_rng(1).permutation(60)
    given, moved = (mv.assess(x, 3, "spc", repeats=4) for x in (views, [X[order] for X in views]))
    assert np.allclose(moved.confidence, given.confidence[order])
    assert np.allclose(moved.stability, given.stability)


def test_noise_is_called_so_in_print_and_in_the_figure():
    trust = mv.assess(dict(zip(["rna", "$x$"], NOISE)), 3, "concat_pca", repeats=2)
    assert "no better than noise" in repr(trust) and "rna" in repr(trust)
    ax = mv.plotting.plot_trust(trust, Figure().add_subplot())
    clusters, table = ax.child_axes
    assert "noise" in ax.get_title()
    assert np.array_equal(clusters.lines[0].get_xdata(), trust.stability)
    assert np.array_equal(table.images[0].get_array(), trust.cluster_support)
    assert mv.assess(NOISE, repeats=2).stability.tolist() == [1]


def test_impossible_requests_are_named():
    with pytest.raises(ValueError, match="repeats"):
        mv.assess(VIEWS, 3, repeats=1)
    with pytest.raises(ValueError, match="too few for 55 clusters"):
        mv.assess(VIEWS, 55, "concat_pca")
    fixed = M.L21() + M.TubalNorm() + M.GraphSmoothness(np.eye(60))
    with pytest.raises(ValueError, match="function of `views`"):
        mv.assess(VIEWS, 3, fixed)


def test_the_command_reports_draws_and_saves(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    np.savez("noise.npz", X1=NOISE[0], X2=NOISE[1])
    run = ["run", "noise.npz", "--sample-axis", "0", "-k", "3", "-m", "concat_pca"]
    assert main(run) == 0 and "no better than noise" in capsys.readouterr().out
    assert main([*run, "--trust-figure", "trust.pdf", "--json", "--out", "result.mat"]) == 0
    printed, trust = json.loads(capsys.readouterr().out), mv.assess(NOISE, 3, "concat_pca")
    saved = mv.load_result("result.mat").variables
    assert printed["has_clusters"] is False and (tmp_path / "trust.pdf").exists()
    for name in ("stability", "confidence", "view_support", "cluster_support"):
        assert np.allclose(printed[name], getattr(trust, name))
        assert np.allclose(saved[name], getattr(trust, name))
