"""Results that other people saved from MATLAB itself. See matlab_ref/real_matlab/README.md."""

import os
from pathlib import Path

import numpy as np
import pytest
from scipy.io import loadmat
from scipy.sparse import triu
from support import real_data, relative_error

import mvsc_toolbox as mv


def saved(name):
    """A file of the folder real_matlab, which lies in MVSC_DATA or in ../parity from there."""
    beside = f"../parity/real_matlab/{name}.mat"
    found = (Path(os.environ.get("MVSC_DATA", "")) / beside).exists()
    return loadmat(real_data(beside if found else f"real_matlab/{name}.mat"))


@pytest.mark.parametrize("name", ["kmeans_bdgp", "kmeans_caltech7"])
def test_twenty_calls_of_kmeans(name):
    theirs = saved(name)
    F, Y = theirs["F"], theirs["Y"]
    runs = [mv.kmeans(F, len(np.unique(Y)), "MaxIter", 1000, "Replicates", 20) for _ in range(20)]
    acc = [mv.Accuracy(run[0], Y) for run in runs]
    # One sample in one run would move the mean by 2e-5.
    assert np.mean(acc) == pytest.approx(theirs["acc_mean"].item(), abs=1e-15)
    assert np.std(acc, ddof=1) == pytest.approx(theirs["acc_std"].item(), abs=1e-15)


def test_fifty_runs_of_litekmeans():
    theirs = saved("litekmeans_yale")
    assert mv.randsample(165, 15)[:5].tolist() == [81, 160, 151, 17, 158]
    ours = mv.myNMIACCwithmean(theirs["U"], theirs["Y"], 15, copy="max")
    assert relative_error(ours, theirs["res"]) < 1e-12


@pytest.mark.parametrize("method", ["gbs", "gmc"])
@pytest.mark.parametrize("name", ["100leaves", "3sources"])
def test_gbs_and_gmc(name, method):
    theirs = saved(f"gbs_gmc_{name}")
    X = theirs["X"] if "X" in theirs else [V.T for V in mv.load(real_data("100Leaves.mat")).views]
    c = len(np.unique(theirs["truth"]))
    y, U = mv.GBS(X, c)[1:3] if method == "gbs" else mv.GMC(X, c)[:2]
    assert np.array_equal(y, theirs[f"y_{method}"].ravel())
    scores = theirs[f"scores_{method}"].ravel()
    assert relative_error(mv.CalcMeasures(theirs["truth"], y)[: len(scores)], scores) < 1e-12
    if name == "100leaves":
        assert relative_error(U, theirs[f"U_{method}"]) < 1e-12


def test_constructW_PKN():
    theirs = saved("pkn_msrc")
    X = theirs["X"] - theirs["X"].mean(axis=1, keepdims=True)
    W = mv.constructW_PKN((X / X.std(axis=1, ddof=1, keepdims=True)).T, 15)
    scale = (W.sum(axis=0) + np.finfo(float).eps) ** -0.5
    assert relative_error(W * scale * scale[:, None], theirs["A"]) < 1e-12


def test_Updata_Sv():
    theirs = saved("mcgc_handwritten")
    (X,) = [V for V in mv.load(real_data("Handwritten.mat")).views if V.shape[1] == 240]
    assert relative_error(triu(mv.Updata_Sv(X.T, 10, 20, 1)), theirs["A_upper"]) < 1e-12
