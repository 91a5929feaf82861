"""Inputs for the benchmarks. No solver was tuned to them."""

import os
from pathlib import Path

import numpy as np
from scipy.io import loadmat
from scipy.sparse import csr_array

IMAGE_DIMS = (4096, 3304, 6750)


def unit(X):
    return X / np.linalg.norm(X, axis=1, keepdims=True)


def shaped(n, dims, k, seed=0):
    """Return shuffled N x d views of unit length near k subspaces, and labels from 0."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.arange(n) % k)
    views = []
    for d in dims:
        bases = rng.standard_normal((k, 4, d))
        X = 0.5 * rng.standard_normal((n, d)) + rng.random(d)
        for c in range(k):
            X[labels == c] += rng.random((np.sum(labels == c), 4)) @ bases[c]
        views.append(unit(X))
    return views, labels


def real(file):
    """Return the shuffled unit-length views and the labels of a file in MVSC_DATA, or None."""
    path = Path(os.environ.get("MVSC_DATA", "")) / file
    if not path.exists():
        print(f"Skipping {file}: set MVSC_DATA to a folder that holds it.")
        return None
    data = loadmat(path)
    labels = data["y"].ravel()
    order = np.random.default_rng(0).permutation(len(labels))
    return [unit(X.astype(float))[order] for X in data["X"].ravel()], labels[order]


def text(n, dims, k, seed=0):
    """Return sparse word counts of n documents on k topics, and labels from 0."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.arange(n) % k)
    rates = [0.01 + 0.3 * (rng.random((k, d)) < 0.02) for d in dims]
    return [csr_array(rng.poisson(rate[labels]).astype(float)) for rate in rates], labels
