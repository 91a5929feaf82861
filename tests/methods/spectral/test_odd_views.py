"""Views that carry nothing, or that lie far from the origin."""

import numpy as np
import pytest
from support import make_views, relative_error, same_partition

import mvsc_toolbox as mv


@pytest.mark.parametrize("method", ["cotrain", "min_disagreement"])
@pytest.mark.parametrize("value", [0, 1])
def test_a_constant_view_does_not_erase_the_other(method, value):
    (X, *_), truth = make_views()
    assert same_partition(mv.cluster([np.full((60, 4), value), X], 3, method).labels, truth)
    graphs = [np.full((60, 60), value), truth[:, None] == truth]
    assert same_partition(mv.cluster(graphs, 3, method, precomputed=True).labels, truth)


def test_an_offset_does_not_change_the_kernel():
    views = [np.round(64 * X) for X in make_views()[0]]
    plain, moved = (
        mv.cluster([X + offset for X in views], 3, "spc", normalize="none") for offset in (0, 1e12)
    )
    assert relative_error(moved.affinity, plain.affinity) < 1e-12
