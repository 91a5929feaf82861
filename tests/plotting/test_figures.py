from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from matplotlib.figure import Figure
from scipy.sparse import csr_array, eye_array
from support import make_views

import mvsc_toolbox as mv
from mvsc_toolbox import plotting
from mvsc_toolbox.plotting.names import tick_label


def axes(**options):
    return Figure().add_subplot(**options)


@pytest.fixture(scope="module")
def result():
    return mv.cluster(make_views(n=30)[0], 3, "lt_msc")


@given(st.lists(st.sampled_from("abc"), min_size=1, max_size=12), st.booleans())
def test_the_affinity_is_ordered_by_cluster_without_its_diagonal(labels, sparse):
    S = np.random.default_rng(0).random((len(labels),) * 2)
    given_matrix = csr_array(S) if sparse else S.copy()
    ax = plotting.plot_affinity(given_matrix, labels, ax=axes())
    order = np.argsort(labels, kind="stable")
    np.testing.assert_allclose(
        ax.images[0].get_array(), (S - np.diag(S.diagonal()))[order][:, order]
    )
    assert (given_matrix == S).all()


def test_a_huge_sparse_affinity_is_pooled():
    n = 150_000
    ax = plotting.plot_affinity(eye_array(n, k=1), np.arange(n) // 50_000, ax=axes())
    assert ax.images[0].get_array().shape == (1500, 1500)
    assert ax.images[0].get_array()[7, 7] == pytest.approx(99 / 100**2)


def test_convergence_says_when_re_and_me_are_only_bounds(result):
    ax = plotting.plot_convergence(result, ax=axes())
    assert [line.get_label() for line in ax.lines] == ["RE (upper bound)", "ME (upper bound)"]
    assert ax.get_yscale() == "log" and "exact_history" in ax.get_legend().get_title().get_text()
    np.testing.assert_array_equal(ax.lines[1].get_ydata(), result.history["ME"])
    assert plotting.plot_convergence({"objective": [1, -2]}, ax=axes()).get_yscale() == "linear"


@pytest.mark.parametrize("projection", ["tsne", "pca"])
def test_the_embedding_keeps_clusters_apart(result, projection):
    ax = plotting.plot_embedding(result, projection=projection, ax=axes())
    groups = [np.asarray(drawn.get_offsets()) for drawn in ax.collections]
    assert [len(points) for points in groups] == np.bincount(result.labels).tolist()
    centres = np.array([points.mean(axis=0) for points in groups])
    for group, points in enumerate(groups):
        assert (np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1) == group).all()


def test_the_legend_says_what_the_colours_mean(result):
    names = np.array(["$cat", "dog", "hen"])[result.labels]
    for labels, title, first in [(None, "Cluster", "0"), (names, "Class", r"\$cat")]:
        legend = plotting.plot_embedding(result, labels, projection="pca", ax=axes()).get_legend()
        assert (legend.get_title().get_text(), legend.texts[0].get_text()) == (title, first)


@pytest.mark.parametrize("projection", ["tsne", "pca"])
@pytest.mark.parametrize("with_graph", [True, False])
def test_a_graph_methods_clusters_do_not_collapse_to_points(projection, with_graph):
    fit = mv.cluster(make_views()[0], 3, "gmc")
    assert len(np.unique(fit.embedding.round(6) + 0.0, axis=0)) == 3
    drawn = fit if with_graph else fit.embedding
    ax = plotting.plot_embedding(drawn, fit.labels, projection=projection, ax=axes())
    points = np.vstack([marks.get_offsets() for marks in ax.collections])
    on_the_page = (100 * points / np.ptp(points, axis=0)).round()
    assert len(np.unique(on_the_page, axis=0)) > 30
    assert ax.get_xlabel().endswith("the graph" if with_graph else "jitter")


def test_close_scores_fill_the_axis_and_the_best_method_is_on_top():
    scores = {name: {"acc": acc} for name, acc in [("b", 0.91), ("a", 0.97), ("c", 0.88)]}
    dots = plotting.plot_comparison(scores, metrics=["acc"], ax=axes())
    bars = plotting.plot_ablation(scores, metrics=["acc"], ax=axes())
    assert [label.get_text() for label in dots.get_yticklabels()] == ["a", "b", "c"]
    assert dots.lines[0].get_xdata().tolist() == [0.97, 0.91, 0.88]
    for low, high in (dots.get_xlim(), bars.get_ylim()):
        assert 0.8 < low < 0.88 and 0.97 < high < 1.05


@pytest.mark.parametrize(
    ("significant", "joined"), [(True, [(1, 2.2), (2.2, 3.6)]), (False, [(1, 5.5)])]
)
def test_bars_join_the_ranks_that_cannot_be_told_apart(significant, joined):
    ranks = {"d": 3.6, "a": 1, "b": 1.5, "c": 2.2, "e": 5.5}
    ax = plotting.plot_critical_difference(ranks, 1.5, significant=significant, ax=axes())
    bars = [line.get_xdata() for line in ax.lines if line.get_gid() == "group"]
    np.testing.assert_allclose(bars, joined, atol=0.05)


@pytest.mark.parametrize("count", [3, 5, 8])
def test_no_labels_of_the_solid_bars_collide_or_leave_the_figure(count):
    values = [1e-5, 5e-5, 1e-4, 5e-4, 1e-3, 5e-3, 0.01, 0.05][:count]
    scores = [[{"acc": (i + j) / 14} for j in range(count)] for i in range(count)]
    with plotting.paper_figure(projection="3d") as ax:
        plotting.plot_sensitivity_2d(values, values, scores, ("lam", "beta"), ax=ax)
        ax.figure.draw_without_rendering()
        sides = ax.xaxis, ax.yaxis, ax.zaxis
        texts = [text for a in sides for text in [a.label, *(t.label1 for t in a.majorTicks)]]
        boxes = [text.get_window_extent() for text in texts if text.get_text()]
    assert len(boxes) > 10
    assert not any(a.padded(-1).overlaps(b.padded(-1)) for a, b in combinations(boxes, 2))
    assert all(ax.figure.bbox.count_contains(box.padded(-1).corners()) == 4 for box in boxes)


def test_sensitivity_shows_means_under_the_papers_symbols():
    scores = [{"acc": [0.2, 0.4], "nmi": 0.1}, {"acc": [0.8, 0.8], "nmi": 0.7}]
    ax = plotting.plot_sensitivity([1e-5, 0.5], scores, "lam", ax=axes())
    np.testing.assert_allclose([line.get_ydata() for line in ax.lines], [[0.3, 0.8], [0.1, 0.7]])
    assert ax.get_xlabel() == r"$\lambda$"
    assert [label.get_text() for label in ax.get_xticklabels()] == ["$10^{-5}$", "0.5"]
    assert tick_label(5e-4) == r"$5\!\cdot\!10^{-4}$"


def test_two_parameters_have_x_across_and_y_up():
    scores = [[{"acc": x / 10 + y / 100} for y in (1, 2, 3)] for x in (1, 2)]
    ax = plotting.plot_sensitivity_2d([1, 2], [1, 2, 3], scores, ("lam", "beta"), ax=axes())
    assert {text.get_position(): text.get_text() for text in ax.texts}[1, 2] == "0.23"
    assert ax.images[0].get_array()[2, 1] == pytest.approx(0.23)
    solid = plotting.plot_sensitivity_2d([1, 2], [1, 2, 3], scores, ax=axes(projection="3d"))
    assert solid.get_zlabel() == "ACC" and len(solid.collections) == 1


def test_bars_have_the_scores_heights_and_literal_names(tmp_path):
    low, high = {"acc": 0.2, "nmi": 0.3}, {"acc": [0.6, 0.8], "nmi": [0.9, 0.9]}
    ax = plotting.plot_views([low], high, metrics=["acc", "nmi"], ax=axes())
    np.testing.assert_allclose([bar.get_height() for bar in ax.patches], [0.2, 0.3, 0.7, 0.9])
    assert [text.get_text() for text in ax.get_legend().texts] == ["View 1", "All views"]
    with plotting.paper_figure(tmp_path / "bars.pdf", tmp_path / "bars.png") as ax:
        plotting.plot_ablation({"_a": low, "$^$": high}, metrics=["acc"], ax=ax)
    assert len(ax.get_legend().texts) == 2
    assert b"/Type3" not in (tmp_path / "bars.pdf").read_bytes()
    assert (tmp_path / "bars.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("draw", "arguments", "message"),
    [
        (plotting.plot_affinity, [np.eye(3)], "Pass labels"),
        (plotting.plot_affinity, [np.ones((3, 2)), [0, 1, 1]], "N x N"),
        (plotting.plot_embedding, [np.eye(3), [0, 1]], "2 entries"),
        (plotting.plot_convergence, [{}], "no history"),
        (plotting.plot_convergence, [{"RE": [1]}, ["ME"]], "Unknown measure"),
        (plotting.plot_sensitivity, [[1, 2], [{"acc": 1}]], "one for each value"),
        (plotting.plot_ablation, [{"a": {"acc": 1}}], "Unknown score 'nmi'"),
    ],
)
def test_bad_input_gets_a_message(draw, arguments, message):
    with pytest.raises(ValueError, match=message):
        draw(*arguments, ax=axes())


def test_a_series_of_labels_is_matched_by_identifier():
    views, y = make_views(30)
    truth = pd.Series(y, [f"s{i}" for i in range(30)])
    result = mv.cluster([pd.DataFrame(X, truth.index) for X in views], 3, "spc")
    images, points = [], []
    for labels in (y, truth[::-1]):
        left, right = Figure().subplots(1, 2)
        images.append(mv.plotting.plot_affinity(result, labels, ax=left).images[0].get_array())
        mv.plotting.plot_embedding(result, labels, projection="pca", ax=right)
        points.append(right.collections[0].get_offsets())
    assert np.array_equal(*images) and np.array_equal(*points)
