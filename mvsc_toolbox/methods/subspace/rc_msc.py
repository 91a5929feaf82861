"""Rank-consistency multi-view subspace clustering (after Guo and others, TNNLS 2022)."""

import numpy as np

from ...core.arrays import Array
from ...core.loop import Passes
from ...core.registry import register
from ...core.solution import Solution
from ...core.validation import check_integer, check_number
from ...core.views import Views
from ...ops.graph.spectral import summed_affinity
from ...ops.linalg.eigen import polar
from ...ops.linalg.factor import Factor, factor_views
from ...ops.linalg.svd import svd
from ...ops.proximal import soft
from ...ops.schedule import Schedule
from ._cutoff import error_weight, kept_rank
from ._weighted_shrinkage import shrink_weighted_columns


@register(
    "rc_msc",
    "RC-MSC",
    dense_arrays=(11, 2),
    dense_data=2,
    sparse=True,
    original_normalize="unit",
    threaded_from=300,
)
def rc_msc(
    views: Views,
    n_clusters: int,
    *,
    lam: float | None = None,
    r: int | None = None,
    mu: float = 2.0,
    growth: float = 1.2,
    tol: float = 1e-4,
    max_iter: int = 300,
) -> Solution:
    """Self-representations that share one low-rank core. A reconstruction: we have seen no code.

    Minimises Σ_v ‖E_v‖_2,1 + lam·‖C‖_* subject to X_v = X_v Z_v + E_v and Z_v = U_v C V_vᵀ, with
    orthonormal N x r factors. It is built from that objective, and claims no parity. The model
    is not convex; the factors start at each view's leading singular vectors.

    Parameters
    ----------
    lam : float, optional
        Weight of the core's nuclear norm. The default keeps about three directions per cluster.
    r : int, optional
        Size of the core, at most N. The default is the number of those directions.
    mu, growth : float
        The first penalty in units of lam/V, and its growth in each pass.
    tol : float
        Bound on the distance of each Z_v from U_v C V_vᵀ, relative to Z_v.
    max_iter : int
        Cap on the passes.
    """
    factors = views.cached(factor_views)
    if lam is None:  # a view of rank 1, such as a constant one, has no edge
        lam = sum(1 / error_weight(f, n_clusters) for f in factors if len(f.s) > 1) or 1.0
    if r is None:
        r = max(kept_rank(factor, n_clusters) for factor in factors)
    lam, tol = check_number(lam, "lam", above=True), check_number(tol, "tol")
    r = min(check_integer(r, "r"), views.n_samples)
    penalty, passes = Schedule(mu, growth, 1e10), Passes("RC-MSC", max_iter)
    blocks, V = [_Block(factor, r) for factor in factors], len(views)
    for _ in passes:
        mu = penalty.value
        for block in blocks:
            block.represent(mu * lam / V)
        C = np.diag(soft(np.mean([block.align() for block in blocks], axis=0), 1 / mu))
        gap = max(block.ascend(C, mu / penalty.upcoming) for block in blocks)
        passes.record(gap < tol, ME=gap)
        penalty.grow()

    # A view of rank below r fills its U with directions that it cannot see. They carry no
    # information, so the affinity leaves them out.
    Z = np.stack([f.Q @ block.model[: len(f.s)] for f, block in zip(factors, blocks)])
    affinity = summed_affinity(Z)
    U = [block.basis @ block.U for block in blocks]
    for Z_v, U_v, block in zip(Z, U, blocks):
        np.matmul(U_v @ C, block.V.T, out=Z_v)
    return Solution(
        affinity=affinity,
        passes=passes,
        variables={
            "Z": Z.transpose(1, 2, 0),
            "E": np.vstack([f.expand(block.error()) for f, block in zip(factors, blocks)]),
            "C": C,
            "U": U,
            "V": [block.V for block in blocks],
            "lam": lam,
        },
        sample_axes={"Z": (0, 1), "E": (1,), "U": (0,), "V": (0,)},
    )


class _Block:
    """One view's variables in its singular basis, with the multiplier divided by mu."""

    def __init__(self, factor: Factor, r: int) -> None:
        self.s, self.basis, rank = factor.s, factor.Q, len(factor.s)
        if rank < r:  # Householder QR turns zero columns into an orthonormal completion
            padded = np.pad(factor.Q, ((0, 0), (0, r - rank)))
            self.basis = np.hstack([factor.Q, np.linalg.qr(padded)[0][:, rank:]])
        self.Qt = np.ascontiguousarray(factor.Q.T)
        self.U, self.V = np.eye(max(rank, r), r), self.basis[:, :r]
        self.model = self.U @ self.V.T
        self.Lambda, self.lengths = np.zeros_like(self.model), np.zeros(len(self.V))

    def represent(self, mu: float) -> None:
        """Take the Z-step and the E-step together, so that X = XZ + E holds exactly."""
        self.Z = self.model - self.Lambda
        seen = self.Z[: len(self.s)]
        lost, self.lengths = shrink_weighted_columns(self.Qt - seen, self.s, 1 / mu, self.lengths)
        np.subtract(self.Qt, lost, out=seen)

    def align(self) -> Array:
        """Fit U and V, and return the diagonal core that this view would choose.

        The views agree best when each core is diagonal and descending, so V's polar factor is
        taken together with the rotations that make it so.
        """
        target = self.Z + self.Lambda
        U = polar(target @ self.V)
        self.V, core, rotation = svd(target.T @ U)
        self.U = U @ rotation.T
        return core

    def ascend(self, C: Array, decay: float) -> float:
        """Update the multiplier, and return the relative distance of Z from UCVᵀ."""
        self.model = self.U @ C @ self.V.T
        mismatch = self.Z - self.model
        self.Lambda = decay * (self.Lambda + mismatch)
        return float(np.linalg.norm(mismatch) / np.linalg.norm(self.Z).clip(1))

    def error(self) -> Array:
        """Return the coordinates of X − XUCVᵀ."""
        return self.s[:, None] * (self.Qt - self.model[: len(self.s)])
