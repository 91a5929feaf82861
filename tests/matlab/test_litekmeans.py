"""`litekmeans` against a recording made in Octave, and on odd input."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.sparse import csr_matrix
from support import make_views, recording, relative_error, same_partition

import mvsc_toolbox as mv


@pytest.mark.parametrize("case", range(5))
@pytest.mark.parametrize("store", [np.asarray, csr_matrix])
def test_recorded_starts(case, store):
    theirs = recording("helper_litekmeans")
    distance, start, max_iter = (theirs[key][0, case] for key in ("distance", "start", "maxiter"))
    X = store(theirs["Xunit" if distance == "cosine" else "X"])
    ours = mv.litekmeans(X, 3, "Distance", distance, "START", start, MaxIter=max_iter)
    for name, value in zip(["label", "center", "bCon", "sumD", "D"], ours, strict=True):
        assert relative_error(value, theirs[name][0, case]) < 1e-12, name


@pytest.mark.parametrize("start", ["sample", "Cluster"])
def test_random_starts_find_clear_clusters_repeatably(start):
    (X, *_), truth = make_views(180)
    first, again = (
        mv.litekmeans(X, 3, "Start", start, Replicates=8, random_state=1)[0] for _ in range(2)
    )
    assert same_partition(first, truth) and np.array_equal(first, again)


@given(st.lists(st.integers(0, 3), min_size=4, max_size=12), st.integers(1, 4), st.integers(0, 9))
def test_no_cluster_is_ever_empty(values, k, seed):
    labels, centres, *_ = mv.litekmeans(np.c_[values], k, random_state=seed)
    assert set(labels) == set(range(1, k + 1)) and np.isfinite(centres).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((6,), "k=6"),
        ((2, "MaxIter"), "pairs"),
        ((2, "MaxIters", 5), "Did you mean 'maxiter'"),
        ((2, "Start", [0, 1]), "Start row"),
        ((2, "Start", np.ones((3, 5))), "2 x 5 centres"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        mv.litekmeans(np.eye(5), *arguments)
