"""Objectives of `models` as methods of the runner."""

from pathlib import Path

import numpy as np
import pytest
from scipy.sparse.csgraph import laplacian

import mvsc_toolbox as mv
from mvsc_toolbox import models as M


def summed(softness):
    rule = M.TubalNorm(lambda s, tau: np.maximum(s - tau / (softness + s), 0))
    return rule + (0.1 * M.L21()).named("lam")


def run(data, methods, **options):
    return mv.benchmark(data, methods, **{"n_jobs": 1, "repeats": 2, "out": "out", **options})


def stored():
    return len(list(Path("out/fits").iterdir()))


def test_workers_give_the_labels_of_cluster_over_a_grid_of_weights(noisy):
    def built(lam=0.1, softness=1):
        return summed(softness).with_weights(lam=lam)

    entries = [{"method": summed(1), "lam": [0.01, 1]}, {"method": built, "softness": [1, 100]}]
    report = run(noisy, entries, n_jobs=2)
    assert report.failures == [] and "λ=" in report.to_markdown()
    for row, entry in zip(report.rows, entries, strict=True):
        for point in row.points:
            expected = mv.cluster(noisy.views, 4, entry["method"], random_state=1, **point.params)
            np.testing.assert_array_equal(point.labels[1], expected.labels)


def test_fits_are_kept_apart_by_terms_weights_and_rules(noisy):
    graph = laplacian(noisy.views[0] @ noisy.views[0].T)
    objectives = [
        lambda: summed(1),
        lambda: summed(2),
        lambda: summed(1).with_weights(lam=0.2),
        lambda: M.TubalNorm(M.log_det(1)) + M.L21(),
        lambda: M.TubalNorm(M.log_det(2)) + M.L21(),
        lambda: M.TubalNorm(M.log_det(2)) + M.L1(),
        lambda: summed(1) + 0.01 * M.GraphSmoothness(graph),
        lambda: summed(1) + 0.01 * M.GraphSmoothness(2 * graph),
    ]
    for count, make in enumerate(objectives, start=1):
        for objective in (used := make(), used, make()):
            assert run(noisy, objective, repeats=1).failures == []
            assert stored() == count


def test_a_graph_term_follows_shuffles_and_subsamples(noisy):
    def smooth(views):
        graph = laplacian(views[0] @ views[0].T)
        return summed(1) + 0.01 * M.GraphSmoothness(graph)

    entry = {"variant": "original", "title": "Ours"}
    fixed, built = (
        run(noisy, entry | {"method": method}, shuffles=1).rows[0].chosen.labels
        for method in (smooth(noisy.views), smooth)
    )
    np.testing.assert_array_equal(fixed, built)
    assert run(noisy, smooth, subsample=0.8).failures == []
    (failure,) = run(noisy, smooth(noisy.views), subsample=0.8).failures
    assert "38 samples" in failure


def test_convergence_shows_the_true_errors_and_the_objective(noisy, drawn):
    objective = M.TubalNorm() + 0.1 * M.L21()
    run(noisy, {"method": objective, "title": "Ours"}, figures="convergence")
    exact = mv.cluster(noisy.views, 4, objective, exact_history=True).history
    sides = drawn["figures/noisy_ours_convergence"].figure.axes
    curves = {line.get_label(): line.get_ydata() for side in sides for line in side.lines}
    assert list(curves) == ["RE", "ME", "objective"]
    for name, curve in curves.items():
        assert curve == pytest.approx(exact[name])
