"""The shortcuts against their definitions, and the defects that the corrected variants fix."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist
from support import make_mask, make_views, relative_error, toy_case, with_hidden

import mvsc_toolbox as mv
from mvsc_toolbox.core.absence import padded
from mvsc_toolbox.core.arrays import to_dense
from mvsc_toolbox.methods.incomplete._shared.filled_kmeans import filled_points
from mvsc_toolbox.methods.incomplete.hcp_imsc import _hypergraph_laplacian
from mvsc_toolbox.methods.incomplete.imsc_agl.embeddings import view_embedding
from mvsc_toolbox.ops.graph.graphs import laplacian


@given(st.integers(0, 99), st.floats(-6, 1))
def test_the_filtered_embedding_is_the_leading_eigenspace(seed, exponent):
    rng, present = np.random.default_rng(seed), make_mask(30, 2, seed=seed)[:, 0]
    S = rng.random((present.sum(),) * 2) ** 8
    L, U = 10**exponent * laplacian(S + S.T), np.linalg.qr(rng.standard_normal((30, 3)))[0]
    expected = np.linalg.eigh(2 * U @ U.T - padded(L, present, True))[1][:, -3:]
    F = view_embedding(U, 2, L, present)
    assert relative_error(F @ F.T, expected @ expected.T) < 1e-10


@pytest.mark.parametrize("store", [np.asarray, csr_array])
@pytest.mark.parametrize("dims", [(3, 4), (5, 200)])
def test_filled_points_keep_the_distances(store, dims):
    views, mask = make_views(20, dims=dims)[0], make_mask(20, 2)
    whole = [np.where(m[:, None], X, X[m].mean(axis=0)) for X, m in zip(views, mask.T)]
    points = filled_points(mv.Views(map(store, with_hidden(views, mask, 0)), mask=mask))
    assert relative_error(pdist(to_dense(points)), pdist(np.hstack(whole))) < 1e-9


@pytest.mark.parametrize("method", ["psimvc_pg", "fimvc_via", "daimc"])
def test_the_objective_never_rises(method):
    views, _ = make_views(dims=(12, 2, 30), noise=0.8)
    result = mv.cluster(views, 3, method, mask=make_mask(60, 3), tol=0, max_iter=12)
    objective = result.history["objective"]
    assert result.n_iter == 12 and objective[-1] < objective[0]
    assert np.all(np.diff(objective) < 1e-9 * objective[0])


def test_only_the_released_hypergraph_depends_on_the_order():
    rng = np.random.default_rng(0)
    R, order = rng.random((30, 30)), rng.permutation(30)

    def change(original):
        moved = _hypergraph_laplacian(R[order][:, order], 10, original)
        return relative_error(moved, _hypergraph_laplacian(R, 10, original)[order][:, order])

    assert change(False) < 1e-12 and change(True) > 1e-3


def test_imsc_agl_starts_from_the_components_of_its_graphs():
    views, truth = toy_case("toy_sorted")
    options = {"mask": mv.draw_mask(48, 3, 0.3), "normalize": "unit", "n_neighbours": 3}
    corrected, original = (
        mv.evaluate(truth, mv.cluster([X.T for X in views], 4, "imsc_agl", variant=v, **options))
        for v in ("corrected", "original")
    )
    assert corrected["acc"] == 1 > original["acc"]


@pytest.mark.parametrize("position", [0, 2])
def test_bsv_finds_the_view_that_the_others_confirm(position):
    views, _ = make_views(dims=(8, 8), noise=0.6)
    views.insert(position, make_views(dims=(3,), noise=0.01, seed=5)[0][0])  # clear, but other
    assert mv.cluster(views, 3, "bsv", mask=make_mask(60, 3)).variables["view"] != position
    assert mv.cluster(views, 3, "bsv", view=position).variables["view"] == position


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda X, W: mv.DAIMC(X, W, 0, 0, [0, 0], 0, 2, 2, {"alpha": 1}), "afa and beta"),
        (lambda X, W: mv.newinit(X, [W[0], 2 * W[1]], 2, 2), "only True or 1"),
        (lambda X, W: mv.findindex(X, [range(6), range(6)]), "from 1 to 6"),
        (lambda X, W: mv.HCPIMSC(X, [W[0], W[1][1:]], [], [], 1, 1, 2), "6 samples .* 5 rows"),
        (lambda X, W: mv.solveF(W, [W[0], W[1] + 1], 2), "rows of the identity"),
        (lambda X, W: mv.missingalgo_qp_pg(X, [1, 2] * 3, 2, 1, np.ones((6, 2))), "from 2 to 6"),
    ],
)
def test_matlab_names_say_what_is_wrong(call, message):
    with pytest.raises(ValueError, match=message):
        call([X.T for X in make_views(6, dims=(4, 5))[0]], [np.eye(6)] * 2)
