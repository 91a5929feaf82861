"""The arguments and outputs of the spectral functions with MATLAB names."""

import numpy as np
import pytest
from scipy.linalg import block_diag
from scipy.sparse import csc_matrix
from support import make_views, same_partition

import mvsc_toolbox as mv

SEED = {"random_state": 0}
PERFECT = [1, 1, 1, 1, 0, 1]  # F, P, R, nmi, avgent, AR
VIEWS, TRUTH = make_views(45, noise=0.8)
SIGMA = np.array([[mv.optSigma(X) for X in VIEWS]])
KERNELS = [mv.constructKernel(X, [], {"t": t}) for X, t in zip(VIEWS, SIGMA[0])]


def cell(items):
    packed = np.empty((1, len(items)), dtype=object)
    for i, item in enumerate(items):
        packed[0, i] = item
    return packed


def test_clear_clusters_score_perfectly():
    views, truth = make_views(45, noise=0.02)
    sigma = [mv.optSigma(X) for X in views]
    assert mv.baseline_spectral(views[0], 3, sigma[0], truth)[2:] == pytest.approx(PERFECT)
    for scores, stages in [
        (mv.spectral_pairwise_multview(views, 3, 3, sigma, 0.5, truth, 2), 4),
        (mv.spectral_centroid_multiview(views, 3, 3, sigma, [0.5] * 3, truth, 2), 3),
        (mv.spectral_mindis(*views[:2], 3, *sigma[:2], truth), 3),
    ]:
        np.testing.assert_allclose(np.transpose(scores), [PERFECT] * stages, atol=1e-12)
    assert mv.spectral_cotraining(views, 3, 3, sigma, truth, 1.5, 2) == pytest.approx(1)
    for function in (mv.concat_pca, mv.convex_reg):
        assert function(cell([X.T for X in views]), truth + 1) == pytest.approx([1] * 4)


def test_kernel_forms_equal_the_feature_forms():
    views, kernels, lam = cell(VIEWS), cell(KERNELS), np.array([[0.5, 0.1, 0.2]])
    np.testing.assert_allclose(
        mv.spectral_pairwise_multview_onkernel(kernels, 3, 3, 0.1, TRUTH, 2, **SEED),
        mv.spectral_pairwise_multview(
            views, 3.0, np.array([[3.0]]), SIGMA, 0.1, TRUTH + 1, 2, **SEED
        ),
    )
    np.testing.assert_allclose(
        mv.spectral_centroid_multiview_onkernel(kernels, 3, 3, [], lam, TRUTH, 2, **SEED),
        mv.spectral_centroid_multiview(views, 3, 3, SIGMA, lam, TRUTH[:, None], 2, **SEED),
    )
    np.testing.assert_allclose(
        mv.spectral_mindis_onkernel(*KERNELS[:2], 3, TRUTH, **SEED),
        mv.spectral_mindis(*VIEWS[:2], 3, *SIGMA[0, :2], TRUTH, **SEED),
    )


def test_only_the_first_num_views_count():
    np.testing.assert_array_equal(
        mv.spectral_pairwise_multview(VIEWS, 2, 3, SIGMA, 0.1, TRUTH, 2, **SEED),
        mv.spectral_pairwise(*VIEWS[:2], 3, *SIGMA[0, :2], 0.1, TRUTH, 2, **SEED)[2:],
    )


def test_mindis_lifts_a_negative_kernel():
    lifted = KERNELS[0] - KERNELS[0].min()
    np.testing.assert_allclose(
        mv.spectral_mindis_onkernel(lifted - 0.5, KERNELS[1], 3, TRUTH, **SEED),
        mv.spectral_mindis_onkernel(lifted, KERNELS[1], 3, TRUTH, **SEED),
    )


def test_baseline_spectral_onkernel():
    V, E, *scores, labels = mv.baseline_spectral_onkernel(KERNELS[0], 3, TRUTH)
    assert V.shape == (45, 5) and np.shape(scores) == (6, 2) and set(labels) == {1, 2, 3}
    scale = KERNELS[0].sum(axis=0) ** -0.5
    np.testing.assert_allclose(KERNELS[0] * scale * scale[:, None] @ V, V @ E, atol=1e-12)
    assert mv.baseline_spectral_onkernel(KERNELS[0], 3, TRUTH, 1)[0].shape == (45, 3)


def test_convex_reg_numbers_its_groups_from_one():
    X = [view.T for view in VIEWS]
    assert mv.convex_reg(X, TRUTH, 1, np.zeros(45, np.uint8)) == mv.convex_reg(X, TRUTH)
    assert mv.convex_reg(X, TRUTH, 1, TRUTH + 1)[0] == 1 > mv.convex_reg(X, TRUTH)[0]


@pytest.mark.parametrize("store", [np.asarray, csc_matrix])
@pytest.mark.parametrize("size", [5, 150])
def test_spectral_clustering_finds_blocks(store, size):
    S = block_diag(*np.random.default_rng(0).integers(1, 200, (3, size, size), dtype=np.uint8))
    labels = mv.SpectralClustering(store(S), 3)
    assert set(labels) == {1, 2, 3} and same_partition(labels, np.repeat([0, 1, 2], size))


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="N x N"):
        mv.SpectralClustering(VIEWS[0], 3)
    with pytest.raises(ValueError, match="transposing"):
        mv.baseline_spectral(VIEWS[0].T, 3, 1, TRUTH)
    with pytest.raises(ValueError, match="num_views=4"):
        mv.spectral_cotraining(VIEWS, 4, 3, SIGMA, TRUTH, 1.5, 2)
