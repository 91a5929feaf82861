"""The default scaling: which views it leaves as "unit" does, and what it does to the others."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.sparse import csr_array, issparse, random_array
from sklearn.datasets import load_wine
from support import make_views, real_data, relative_error

import mvsc_toolbox as mv
from mvsc_toolbox.core.scaling import apply_scaling, fit_scaling, unit_rows

RNG = np.random.default_rng(0)
TRUTH = np.arange(90) % 3
PROFILES = RNG.gamma(1, size=(3, 40))[TRUTH]
NOISE = RNG.standard_normal((90, 40))


def scaled(X, normalize="auto", k=3):
    return apply_scaling([X], normalize, fit_scaling([X], normalize, k))[0]


DIRECTIONS = {
    "counts of varied depth": RNG.poisson(PROFILES * RNG.lognormal(3, 1, (90, 1))).astype(float),
    "histograms": PROFILES / PROFILES.sum(axis=1, keepdims=True),
    "subspaces": np.einsum("ndr,nr->nd", RNG.normal(size=(3, 40, 4))[TRUTH], NOISE[:, :4]),
    "sparse": random_array((90, 400), density=0.05, format="csr", rng=0),
}
POINTS = {
    "few features": PROFILES[:, :7] + NOISE[:, :7] ** 2,
    "one direction": PROFILES + NOISE + 1000,
    "grouped lengths": RNG.poisson(np.array([3, 20, 100])[TRUTH, None], (90, 40)).astype(float),
    "mixed units": np.c_[PROFILES[:, :10], 1000 * RNG.random((90, 2))],
    "opposite groups": 3.0 * (-1) ** np.arange(90)[:, None] + NOISE,
}


@pytest.mark.parametrize("kind", DIRECTIONS)
def test_directions_only_get_unit_length(kind):
    X = DIRECTIONS[kind]
    assert issparse(scaled(X)) == issparse(X)
    assert relative_error(scaled(X), unit_rows(X)) == 0


@pytest.mark.parametrize("name", ["MSRC-v5.mat", "BBCSport.mat", "3Sources.mat", "100Leaves.mat"])
def test_real_histograms_and_texts_only_get_unit_length(name):
    data = mv.load(real_data(name))
    views = [X.astype(float) for X in data.views]
    assert list(fit_scaling(views, "auto", data.n_classes)) == ["n_features"]


@pytest.mark.parametrize("kind", POINTS)
def test_points_are_lifted_however_they_are_stored_or_measured(kind):
    X = POINTS[kind]
    lifted = scaled(X)
    assert lifted.shape == (90, X.shape[1] + 1 + 3)
    assert np.allclose(np.linalg.norm(lifted, axis=1), 1)
    for other in (scaled(csr_array(X)), scaled(1e-170 * X), scaled(1e170 * X)):
        assert relative_error(other @ other.T, lifted @ lifted.T) < 1e-8


def test_a_feature_is_not_shrunk_for_separating_the_classes():
    X = np.c_[100.0 * TRUTH + NOISE[:, 0], NOISE[:, 1:4]]
    for view in (X, X * [1, 1e4, 1, 1e-4]):
        assert mv.evaluate(TRUTH, mv.cluster([view], 3, "spc").labels)["acc"] == 1


def test_a_row_of_zeros_is_missing_from_a_wide_view_and_a_point_in_a_narrow_one():
    X = np.vstack([np.zeros(40), POINTS["one direction"]])
    assert not scaled(X)[0].any()
    assert np.array_equal(scaled(X)[1:], scaled(X[1:]))
    assert scaled(X[:, :3])[0].any()


def test_row_order_does_not_choose_the_landmarks():
    views, _ = make_views(300, dims=(2, 3), noise=0.6)
    order = RNG.permutation(300)
    first, moved = (mv.cluster(v, 3, "spc") for v in (views, [X[order] for X in views]))
    assert np.array_equal(moved.affinity, first.affinity[order][:, order])


@pytest.mark.parametrize("method", ["auto", "anchor_tensor", "lt_msc", "tmscdse", "lrr", "gmc"])
def test_wine(method):
    X, truth = load_wine(return_X_y=True)
    assert mv.evaluate(truth, mv.cluster([X], 3, method).labels)["acc"] > 0.9


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("normalize", ["auto", "zscore"])
@given(st.integers(1, 30), st.integers(1, 12), st.sampled_from([1, 2, 1000]), st.integers(-1, 1))
def test_any_view_gets_finite_rows_and_copies_stay_copies(normalize, n, d, levels, offset):
    X = np.random.default_rng(n).integers(levels, size=(n, d)) + float(offset)
    rows = scaled(np.vstack([X, X]), normalize, k=n)
    assert np.isfinite(rows).all()
    assert np.array_equal(rows[:n], rows[n:])
    assert np.isfinite(scaled(X, normalize, k=n)).all()
