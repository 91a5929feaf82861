"""Kumar's spectral methods against recordings of his code, made in Octave."""

import numpy as np
import pytest
from support import TOY_CASES, recording, relative_error, toy_case

import mvsc_toolbox as mv


@pytest.fixture(params=TOY_CASES)
def case(request):
    return request.param


def original(case, method, prefix, n_views=None, **params):
    """Our result with a recording's settings, and that recording."""
    theirs = recording(f"{prefix}__{case}")
    views = [X.T for X in toy_case(case)[0]][:n_views]
    params |= {key: theirs[key] for key in ("sigma", "numiter", "projev") if key in theirs}
    if "lambda" in theirs:
        params["lam"] = theirs["lambda"]
    return mv.cluster(views, theirs["c"], method, variant="original", **params), theirs


def assert_same_products(ours, theirs):
    assert ours.shape == theirs.shape
    assert relative_error(ours @ ours.T, theirs @ theirs.T) < 1e-8


def assert_same_views(result, theirs):
    assert result.n_iter == theirs["numiter"].item()
    assert len(result.variables["U"]) == theirs["U"].shape[2]
    for v, U in enumerate(result.variables["U"]):
        assert_same_products(U, theirs["U"][:, :, v])


def test_spc(case):
    views, gt = toy_case(case)
    theirs = recording(f"spc__{case}")
    for v, X in enumerate(views):
        sigma = mv.optSigma(X.T)
        assert sigma == pytest.approx(theirs["sigma"][0, v], rel=1e-12)
        V, E, *_ = mv.baseline_spectral(X.T, theirs["c"], sigma, gt)
        assert relative_error(V, theirs["U"][:, :, v]) < 1e-8
        assert relative_error(E, np.diag(theirs["eigval"][:, v])) < 1e-8
    assert_same_products(original(case, "spc", "spc", view=0)[0].embedding, theirs["Ekm"])


@pytest.mark.parametrize("suffix", ["", "_lam001"])
def test_pairwise(case, suffix):
    result, theirs = original(case, "coreg_pairwise", f"coreg_pairwise{suffix}")
    assert_same_views(result, theirs)
    assert_same_products(result.embedding, theirs["Ekm_last"])
    assert relative_error(result.variables["objval"], theirs["objval"]) < 1e-8


@pytest.mark.parametrize("suffix", ["", "_lam001"])
def test_centroid(case, suffix):
    result, theirs = original(case, "coreg_centroid", f"coreg_centroid{suffix}")
    assert_same_views(result, theirs)
    assert_same_products(result.variables["Ustar"], theirs["Ustar"])
    assert_same_products(result.embedding, theirs["Ekm"])
    assert relative_error(result.variables["objval"], theirs["objval"]) < 1e-8


@pytest.mark.parametrize(("form", "extra_stages"), [("pairwise", 2), ("centroid", 3)])
def test_two_view_forms(case, form, extra_stages):
    (X1, X2, *_), gt = toy_case(case)
    theirs = recording(f"coreg_{form}2__{case}")
    settings = theirs["c"], *theirs["sigma"].ravel(), *theirs["lambda"].ravel()
    U, U1, *scores = getattr(mv, f"spectral_{form}")(X1.T, X2.T, *settings, gt, theirs["numiter"])
    assert_same_products(U, theirs["U"])
    assert_same_products(U1, theirs["U1"])
    assert np.shape(scores) == (6, theirs["numiter"].item() + extra_stages)


def test_two_view_centroid_is_unweighted(case):
    result, theirs = original(case, "coreg_centroid", "coreg_centroid2", n_views=2, weights=1)
    assert_same_products(result.variables["Ustar"], theirs["Ustar"])


def test_cotraining(case):
    result, theirs = original(case, "cotrain", "cotrain")
    assert_same_views(result, theirs)
    first = result.variables["U"][0][:, : result.n_clusters]
    assert relative_error(first @ first.T, theirs["P"]) < 1e-8


def test_min_disagreement(case):
    result, theirs = original(case, "min_disagreement", "mindis", n_views=2)
    for ours, name in zip(result.variables["U"], "UV", strict=True):
        assert_same_products(ours, theirs[name])
    assert_same_products(result.embedding, theirs["Ekm"])
    assert relative_error(result.variables["eigenvalues"], theirs["singval"]) < 1e-8
