"""Which duplicates get a self-loop in the released GBS and GMC, where rounding decides it."""

from functools import reduce
from math import fsum
from operator import add

import numpy as np
import pytest

import mvsc_toolbox as mv


@pytest.mark.filterwarnings("ignore:gmc did not converge")
def test_a_twin_gets_a_loop_only_if_its_distance_rounds_below_zero():
    counts = np.random.default_rng(0).poisson(0.03, (4000, 30))
    X = (counts - counts.mean(axis=0)) / counts.std(axis=0, ddof=1)
    errors = np.array([reduce(add, x * x) - fsum(x * x) for x in X.T])
    clear = abs(errors) > 2e-11  # no BLAS rounds its products as badly
    assert (errors[clear] > 0).sum() > 5 and (errors[clear] < 0).sum() > 5

    views = [np.hstack([X, X])]
    for S in (mv.GBS(views, 2, normData=0)[3][0], mv.GMC(views, 2, normData=0)[3][0]):
        first, later = np.split(np.diag(S) > 0, 2)
        assert not first.any() and np.array_equal(later[clear], errors[clear] < 0)
