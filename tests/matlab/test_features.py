"""Scalings, distances, kernels and `mySVD` against recordings made in Octave."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.io import loadmat, savemat
from scipy.sparse import csc_matrix, issparse
from support import recording, relative_error

import mvsc_toolbox as mv


@pytest.fixture(params=[np.asarray, csc_matrix])
def store(request):
    return request.param


def assert_recorded(theirs, **ours):
    for name, value in ours.items():
        assert relative_error(value, theirs[name]) < 1e-12, name


def test_normalize(store):
    theirs = recording("helper_NormalizeFea")
    fea = store(theirs["fea"])
    assert_recorded(
        theirs,
        out_default=mv.NormalizeFea(fea),
        out_col=mv.NormalizeFea(fea, 0),
        out_row_p1=mv.NormalizeFea(fea, 1, 1),
    )
    assert issparse(mv.NormalizeFea(fea)) == issparse(mv.NormalizeData(fea)) == issparse(fea)
    theirs = recording("helper_tensor_rank")
    assert_recorded(theirs, normalized=mv.NormalizeData(store(theirs["F"])))


def test_eudist2(store):
    theirs = recording("helper_EuDist2")
    a, b = store(theirs["a"]), store(theirs["b"])
    assert_recorded(
        theirs, D_ab=mv.EuDist2(a, b), D_ab_sq=mv.EuDist2(a, b, 0), D_a_sq=mv.EuDist2(a, [], 0)
    )
    # The original leaves the root of rounding noise, about 2e-8, where ours has exact zeros.
    np.fill_diagonal(theirs["D_a"], 0)
    assert_recorded(theirs, D_a=mv.EuDist2(a))


def test_l2_distance(store):
    theirs = recording("helper_L2_distance_1")
    a = store(theirs["a"])
    assert_recorded(
        theirs,
        d_aa=mv.L2_distance_1(a, a),
        d_ab=mv.L2_distance_1(a, store(theirs["b"])),
        d_1d=mv.L2_distance_1(theirs["a1"], theirs["b1"].ravel()),
        d_ab2_zerodiag=mv.L2_distance_1(a, theirs["b2"], zero_diagonal=True),
    )


def test_gaussian_kernel_with_every_kind_of_struct(tmp_path):
    theirs = recording("helper_optSigma")
    assert_recorded(theirs, sigma=mv.optSigma(theirs["X"]))
    options = {"KernelType": "Gaussian", "t": theirs["sigma"]}
    savemat(path := tmp_path / "options.mat", {"options": options})
    readings = [{}, {"squeeze_me": True}, {"struct_as_record": False}]
    structs = [loadmat(path, **reading)["options"] for reading in readings]
    for struct in [options, SimpleNamespace(**options), *structs]:
        assert_recorded(theirs, K=mv.constructKernel(theirs["X"], [], struct))


def test_other_kernels_do_not_overflow_on_integers(store):
    a, b = store(np.uint8([[200, 100]])), store(np.uint8([[1, 2], [3, 0]]))
    for options, expected in [
        ({"KernelType": "Linear"}, [400, 600]),
        ({"KernelType": "polynomial"}, [400**2, 600**2]),
        ({"KernelType": "PolyPlus", "d": 3}, [401**3, 601**3]),
    ]:
        assert mv.constructKernel(a, b, options).tolist() == [expected]


def test_my_svd(store):
    theirs = recording("helper_mySVD")
    X = theirs["X"]
    U, S, V = mv.mySVD(store(X), 3)
    signs = np.sign(np.sum(U * theirs["U"], axis=0))
    assert_recorded(theirs, U=U * signs, S=S, V=V * signs)
    U, S, V = mv.mySVD(store(X.T))
    assert_recorded(theirs, singval_all=S.diagonal(), X=V @ S @ U.T)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda X: mv.NormalizeFea(X, 1, 0.5), "norm=0.5"),
        (lambda X: mv.EuDist2(X, X.T), "as rows"),
        (lambda X: mv.L2_distance_1(X, X.T), "as columns"),
        (lambda X: mv.constructKernel(X, [], {"KernelType": "rbf"}), "KernelType"),
        (lambda X: mv.constructKernel(X, [], "Linear"), "struct"),
        (lambda X: mv.mySVD(X * np.nan), "NaN"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(np.ones((3, 2)))


def test_mapstd_scales_rows_and_keeps_constant_ones_finite():
    Y = mv.mapstd([[1, 2, 3], [0.1, 0.1, 0.1], [1e9 + 2, 1e9, 1e9 + 4]], 5, 2)
    np.testing.assert_allclose(Y, [[3, 5, 7], [5, 5, 5], [5, 3, 7]], rtol=1e-15)
    assert mv.mapstd([[4], [2]]).tolist() == [[0], [0]]
