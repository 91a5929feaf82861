"""Synthetic sets with the flaws of real data. Each maker returns (views, labels from 0)."""

import numpy as np
from scipy.sparse import csr_array


def blobs(rng, sizes=(80,) * 5, dims=(20, 30, 40), gaps=(3.0, 3.0, 3.0)):
    """Unit Gaussian clusters whose centres lie about `gaps` apart in each view."""
    labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    views = []
    for d, gap in zip(dims, gaps):
        centres = rng.standard_normal((len(sizes), d)) * gap / np.sqrt(2 * d)
        views.append(centres[labels] + rng.standard_normal((len(labels), d)))
    return views, labels


def weak_views(rng):
    return blobs(rng, dims=(30, 30, 30, 30), gaps=(5, 1.5, 1.5, 1))


def useless_views(rng):
    return blobs(rng, dims=(20, 30, 200, 3, 50), gaps=(3.5, 3.5, 0, 0, 0))


def one_good_view(rng):
    return blobs(rng, dims=(20, 20), gaps=(5, 0))


def misleading_view(rng):
    views, labels = blobs(rng, gaps=(3.5, 3.5, 3.5))
    return views + blobs(rng, dims=(10,), gaps=(8,))[0], labels


def tiny_views(rng):
    return blobs(rng, dims=(1, 2, 3, 100), gaps=(2, 2, 2, 4.5))


def low_dimensional(rng):
    return blobs(rng, dims=(2, 2, 3), gaps=(4, 4, 4))


def unbalanced(rng):
    return blobs(rng, sizes=(300, 100, 40, 20, 10), gaps=(4, 4, 4))


def one_dominant(rng):
    return blobs(rng, sizes=(400, 60), gaps=(2.5, 2.5, 2.5))


def few_samples(rng):
    return blobs(rng, sizes=(8,) * 4, gaps=(4, 4, 4))


def many_clusters(rng):
    return blobs(rng, sizes=(10,) * 30, gaps=(4.5, 4.5, 4.5))


def duplicates(rng):
    views, labels = blobs(rng, sizes=(50,) * 5)
    rows = np.r_[np.arange(250), np.repeat(np.arange(10), 15)]
    return [X[rows] for X in views], labels[rows]


def outliers(rng):
    views, labels = blobs(rng, gaps=(3.5, 3.5, 3.5))
    for X in views:
        rows = rng.random(len(X)) < 0.1
        X[rows] = 20 * rng.standard_normal(X[rows].shape)
    return views, labels


def shifted_batches(rng):
    views, labels = outliers(rng)
    for X in views:
        X[rng.random(len(X)) < 0.1] += 10 * rng.standard_t(2, X.shape[1]) * rng.random()
    return views, labels


def mixed_scales(rng):
    views, labels = blobs(rng)
    return [(X + 3) * 10 ** rng.uniform(-2, 2, X.shape[1]) for X in views], labels


def faint_features(rng):
    views, labels = blobs(rng, dims=(5, 5, 5))
    return [np.c_[X, 0.1 * rng.standard_normal((len(X), 200))] for X in views], labels


def along_a_ray(rng):
    labels = rng.permutation(np.arange(400) % 4)
    return [2.0 * labels[:, None] + 5 + rng.standard_normal((400, d)) for d in (2, 5)], labels


def complementary(rng):
    labels = rng.permutation(np.arange(400) % 8)
    bits = [(labels >> bit) & 1 for bit in range(3)]
    return [1.5 * (b[:, None] - 0.5) + rng.standard_normal((400, 10)) for b in bits], labels


def missing_rows(rng):
    views, labels = blobs(rng, gaps=(4, 4, 4))
    return [(X + 1) * (rng.random((len(X), 1)) > 0.25) for X in views], labels


def subspaces(rng):
    labels = rng.permutation(np.arange(300) % 5)
    views = []
    for d in (30, 50, 80):
        X = np.einsum("ndr,nr->nd", rng.normal(size=(5, d, 6))[labels], rng.normal(size=(300, 6)))
        views.append(X + 2.5 * rng.standard_normal(X.shape))
    return views, labels


def rings(rng):
    labels = rng.permutation(np.arange(600) % 3)
    circles = [(1 + labels) * np.exp(2j * np.pi * rng.random(600)) for _ in range(2)]
    return [np.c_[z.real, z.imag] + 0.12 * rng.normal(size=(600, 2)) for z in circles], labels


def short_texts(rng):
    labels = rng.choice(4, 500, p=[0.4, 0.3, 0.2, 0.1])
    views = []
    for d, length in ((1500, 40), (300, 6), (100, 2)):
        topics = rng.gamma(1.5, size=(4, d)) / np.arange(5, d + 5)
        rates = (topics / topics.sum(axis=1, keepdims=True))[labels]
        views.append(csr_array(rng.poisson(rates * length * rng.gamma(4, 0.25, (500, 1)))))
    return views, labels


MAKERS = [
    weak_views,
    useless_views,
    one_good_view,
    misleading_view,
    tiny_views,
    low_dimensional,
    unbalanced,
    one_dominant,
    few_samples,
    many_clusters,
    duplicates,
    outliers,
    shifted_batches,
    mixed_scales,
    faint_features,
    along_a_ray,
    complementary,
    missing_rows,
    subspaces,
    rings,
    short_texts,
]
