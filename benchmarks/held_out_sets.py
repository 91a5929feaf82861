"""Real sets from outside the usual benchmarks. Each maker returns (views, labels).

They were used only to choose the cohesion and prediction factors in the score of `auto`. Tune
nothing else on them. All but `acm_papers` come with scikit-learn or scikit-image.
"""

import numpy as np
from skimage import data as images
from skimage.feature import hog, local_binary_pattern
from sklearn import datasets

import mvsc_toolbox as mv


def iris():
    """Sepals and petals."""
    X, labels = datasets.load_iris(return_X_y=True)
    return np.split(X, 2, axis=1), labels


def breast_cancer():
    """The means, standard errors and worst values of ten measurements."""
    X, labels = datasets.load_breast_cancer(return_X_y=True)
    return np.split(X, 3, axis=1), labels


def digit_halves():
    """The upper and lower half of each image."""
    X, labels = datasets.load_digits(return_X_y=True)
    return np.split(X, 2, axis=1), labels


def unbalanced_digits():
    """The four quarters of the rows; each class is three quarters as large as the one before."""
    X, labels = datasets.load_digits(return_X_y=True)
    rows = np.concatenate([np.flatnonzero(labels == c)[: int(170 * 0.75**c)] for c in range(10)])
    return np.split(X[rows], 4, axis=1), labels[rows]


def noisy_digits():
    """Two copies of the images, each under noise as strong as the pixels' own spread."""
    X, labels = datasets.load_digits(return_X_y=True)
    return list(X + np.random.default_rng(0).normal(0, X.std(), (2, *X.shape))), labels


def faces_or_not():
    """Pixels, gradients and local binary patterns of 100 faces and 100 other patches."""
    return _image_views((255 * images.lfw_subset()).astype(np.uint8)), np.arange(200) // 100


def textures():
    """The same three views of 32 x 32 tiles of brick, grass and gravel."""
    photos = np.stack([images.brick(), images.grass(), images.gravel()])
    tiles = photos.reshape(3, 16, 32, 16, 32).swapaxes(2, 3).reshape(-1, 32, 32)
    return _image_views(tiles), np.arange(len(tiles)) // 256


def acm_papers():
    """The words, co-authors and subjects of papers."""
    data = mv.fetch_dataset("acm")
    return data.views[:3], data.labels


def _image_views(pictures):
    patterns = (local_binary_pattern(p, 8, 1, "nri_uniform").astype(int) for p in pictures)
    return [
        pictures.reshape(len(pictures), -1),
        np.array([hog(p, cells_per_block=(2, 2)) for p in pictures]),
        np.array([np.bincount(p.ravel(), minlength=59) for p in patterns]),
    ]


MAKERS = [
    iris,
    breast_cancer,
    digit_halves,
    unbalanced_digits,
    noisy_digits,
    faces_or_not,
    textures,
    acm_papers,
]
