"""CLR against recordings of its two copies, made in Octave."""

import numpy as np
import pytest
from scipy.sparse import csc_array
from support import recording, relative_error

import mvsc_toolbox as mv

THEIRS = recording("helper_CLR")
ALPHA, GRAPHS = THEIRS["alpha"], list(THEIRS["A"].ravel())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("store", [np.asarray, csc_array])
@pytest.mark.parametrize(
    ("suffix", "copy", "lam", "S0"),
    [
        ("", "SwMC", 1, []),
        ("_S0", "SwMC", 1, THEIRS["S0"]),
        ("_LTBPL", "LTBPL", 1, None),
        ("_LTBPL0", "LTBPL", 0, None),
    ],
)
def test_recordings(store, suffix, copy, lam, S0):
    y, S = mv.CLR(ALPHA, list(map(store, GRAPHS)), THEIRS["c"], lam, S0, copy=copy)
    assert np.array_equal(y, THEIRS[f"y{suffix}"].ravel())
    assert relative_error(S, THEIRS[f"S{suffix}"]) < 1e-12


def test_a_wrong_count_is_told():
    with pytest.warns(UserWarning, match="found 3 components, not 2"):
        y, _ = mv.CLR([1], [np.kron(np.eye(3), np.ones((2, 2)))], 2, 1, copy="SwMC")
    assert y.tolist() == [1, 1, 2, 2, 3, 3]


def test_no_copy_is_chosen_silently():
    with pytest.warns(UserWarning, match='(?s)assumes copy="SwMC".*"LTBPL" if'):
        assert relative_error(mv.CLR(ALPHA, GRAPHS, 4, 1)[1], THEIRS["S"]) < 1e-12


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="3 weights"):
        mv.CLR([1, 2], GRAPHS, 4, 1, copy="SwMC")
