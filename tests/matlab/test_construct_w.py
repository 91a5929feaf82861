"""constructW against a recording of the original, made in Octave."""

import numpy as np
import pytest
from scipy.sparse import csr_array, issparse
from scipy.spatial.distance import pdist
from support import RECORDINGS, recording, relative_error

import mvsc_toolbox as mv

THEIRS = mv.loadmat(RECORDINGS / "helper_constructW.mat")
FEA = THEIRS["fea"]


@pytest.mark.parametrize("store", [np.asarray, csr_array])
@pytest.mark.parametrize("case", range(18))
def test_recording(case, store):
    W = mv.constructW(store(THEIRS["unit"] if case == 7 else FEA), THEIRS["options"][case])
    assert issparse(W) == THEIRS["is_sparse"][0, case]
    # The original's default t includes rounding noise on the diagonal of the distances.
    assert relative_error(W, THEIRS["W"][case]) < (1e-9 if case == 0 else 1e-14)


def test_options_as_scipy_loads_them():
    options = recording("helper_constructW")["options"][0, 17]
    assert relative_error(mv.constructW(FEA, options), THEIRS["W"][17]) < 1e-14


def test_ties_go_to_the_first_sample():
    W = mv.constructW(np.zeros((4, 1)), dict(k=1, WeightMode="Binary", bTrueKNN=1))
    assert W.toarray().tolist() == [[0, 1, 0, 0], [1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 0, 0]]


def test_forms_on_which_the_original_fails():
    options = dict(k=0, WeightMode="Cosine", bNormalized=1, bSelfConnected=1)
    np.testing.assert_allclose(mv.constructW(FEA, options), FEA @ FEA.T)
    options = dict(NeighborMode="Supervised", gnd=list("abab"), k=3, WeightMode="Binary")
    assert np.array_equal(mv.constructW(FEA[:4], options).toarray(), np.roll(np.eye(4), 2, 0))


def test_default_width_of_many_samples_draws_from_the_shared_stream():
    X = np.random.default_rng(0).random((3100, 2))
    W, after = mv.constructW(X), mv.rand()
    mv.rng("default")
    t = 2 * pdist(X[mv.randsample(3100, 3000) - 1]).sum() / 3000**2
    assert mv.rand() == after
    assert abs(W - mv.constructW(X, {"t": t})).max() < 1e-12


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (dict(k=0, WeightMode="Binary"), "Set k above 0"),
        (dict(NeighborMode="Supervised"), "needs options.gnd"),
        (dict(NeighborMode="Supervised", gnd=[1, 2]), "2 entries"),
        (dict(WeightMode="Heat"), "WeightMode"),
        (dict(t=0), "t=0"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        mv.constructW(FEA, options)
