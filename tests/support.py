"""Data and comparisons that the tests share."""

import os
from pathlib import Path

import numpy as np
import pytest
from scipy.io import loadmat
from scipy.sparse import issparse

ROOT = Path(__file__).parents[1]
RECORDINGS = ROOT / "matlab_ref" / "recordings"
TOY_CASES = ["toy_sorted", "toy_shuffled"]


def recording(name):
    """A recording of the authors' code, exactly as loadmat returns it."""
    return loadmat(RECORDINGS / f"{name}.mat")


def toy_case(name):
    """The d x N views of a toy case and its labels from 1."""
    case = loadmat(RECORDINGS / "cases" / f"{name}.mat")
    return [view.astype(float) for view in case["X"].ravel()], case["gt"].ravel().astype(int)


def real_data(name):
    """The path of a real data set in the folder MVSC_DATA; skips the test without it."""
    folder = os.environ.get("MVSC_DATA")
    if not folder or not (Path(folder) / name).exists():
        pytest.skip(f"set MVSC_DATA to a folder that holds {name}")
    return Path(folder) / name


def relative_error(ours, theirs):
    ours, theirs = (a.toarray() if issparse(a) else np.asarray(a) for a in (ours, theirs))
    assert ours.squeeze().shape == theirs.squeeze().shape
    return np.linalg.norm(ours.squeeze() - theirs.squeeze()) / (np.linalg.norm(theirs) or 1.0)


def same_partition(a, b):
    return len(set(zip(np.ravel(a), np.ravel(b)))) == len(np.unique(a)) == len(np.unique(b))


def make_mask(n, n_views, rate=0.3, seed=0):
    """N x V flags with about `rate` absent, in which every sample has a view."""
    rng = np.random.default_rng(seed)
    mask = rng.random((n, n_views)) >= rate
    mask[np.arange(n), rng.integers(n_views, size=n)] |= ~mask.any(axis=1)
    return mask


def with_hidden(views, mask, value=np.nan):
    """The N x d views with `value` in the rows of their absent samples."""
    return [np.where(present[:, None], X, value) for X, present in zip(views, mask.T)]


def make_views(n=60, k=3, dims=(12, 20, 8), noise=0.15, seed=0):
    """Shuffled, well-separated, non-negative clusters: (N x d views, labels from 0)."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.arange(n) % k)
    centres = [np.eye(k, d) * 2 + rng.random((k, d)) ** 3 for d in dims]
    return [abs(c[labels] + noise * rng.standard_normal((n, c.shape[1]))) for c in centres], labels
