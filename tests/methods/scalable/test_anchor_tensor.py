"""The tensor model on anchors."""

import numpy as np
from support import same_partition

import mvsc_toolbox as mv


def test_the_shrinkage_does_not_join_separate_clusters_along_a_line():
    truth = np.arange(600) % 3
    X = np.random.default_rng(1).normal(10.0 * truth, 0.5)[:, None]
    assert same_partition(mv.cluster([X], 3, "anchor_tensor", lam=0.5).labels, truth)
