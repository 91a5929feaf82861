"""Corrected LT-MSC against a general convex solver."""

import cvxpy as cp
import numpy as np
import pytest
from support import make_views

import mvsc_toolbox as mv


def objective(X, Z, gamma):
    """The paper's objective with E eliminated, for slices that are variables or numbers."""
    E = cp.vstack([x - x @ z for x, z in zip(X, Z)])
    unfoldings = [
        cp.hstack(Z),
        cp.hstack([z.T for z in Z]),
        cp.vstack([cp.vec(z, order="F") for z in Z]),
    ]
    return cp.sum(cp.norm(E, axis=0)) + sum(g * cp.normNuc(M) for g, M in zip(gamma, unfoldings))


@pytest.mark.parametrize("gamma", [(0.2, 0.2, 0.2), (0.05, 0.5, 0.15)])
def test_slow_schedule_reaches_the_optimum(gamma):
    views, _ = make_views(n=7, k=2, dims=(4, 9), noise=0.5)
    X = [view.T / np.linalg.norm(view, axis=1) for view in views]
    unknowns = [cp.Variable((7, 7)) for _ in X]
    problem = cp.Problem(cp.Minimize(objective(X, unknowns, gamma)))
    optimum = problem.solve(solver=cp.SCS, eps=1e-7)
    assert problem.status == cp.OPTIMAL

    result = mv.cluster(
        views, 2, "lt_msc", normalize="unit", gamma=gamma, mu=0.1, growth=1.1, max_iter=1000
    )
    slices = [cp.Constant(z) for z in result.variables["Z"].transpose(2, 0, 1)]
    assert result.converged
    assert optimum * (1 - 1e-5) <= objective(X, slices, gamma).value <= optimum * 1.005
    # Neither trivial solution, Z = 0 or Z = I, would have passed.
    for trivial in np.zeros((7, 7)), np.eye(7):
        assert objective(X, [cp.Constant(trivial)] * 2, gamma).value > optimum * 1.1
