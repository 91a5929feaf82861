"""Rank-consistency multi-view subspace clustering (after Guo and others, TNNLS 2022)."""

import numpy as np

from ...core.arrays import Array
from ...core.loop import Passes
from ...core.registry import register
from ...core.result import Solution
from ...core.validation import check_integer, check_number
from ...core.views import Views
from ...ops.eigen import polar
from ...ops.factor import Factor, factor_views
from ...ops.penalty import Penalty
from ...ops.proximal import shrink_columns, svt
from ...ops.signal_edge import error_weight, signal_rank
from ...ops.tensor_solution import summed_affinity

# Where C is singular the polar factors are not unique; this pull keeps them where they were.
_INERTIA = 1e-6


@register("rc_msc", "RC-MSC", dense_arrays=(11, 6), sparse=True, original_normalize="unit")
def rc_msc(
    views: Views,
    n_clusters: int,
    *,
    lam: float | None = None,
    r: int | None = None,
    mu: float = 1.0,
    growth: float = 1.3,
    tol: float = 1e-4,
    max_iter: int = 300,
) -> Solution:
    """Self-representations that share one low-rank core. A reconstruction: no code is public.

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
        The first penalty, and its growth in each pass.
    tol : float
        Bound on each constraint's residual, relative to X_v and to Z_v.
    max_iter : int
        Cap on the passes.
    """
    factors = views.cached(factor_views)
    if lam is None:
        lam = sum(1 / error_weight(f, n_clusters) for f in factors if len(f.s))
    if r is None:
        r = max(signal_rank(factor, n_clusters) for factor in factors)
    lam, tol = check_number(lam, "lam"), check_number(tol, "tol")
    r = min(check_integer(r, "r"), views.n_samples)
    penalty, passes = Penalty(mu, growth, 1e10), Passes("RC-MSC", max_iter)
    blocks, C = [_Block(factor, r) for factor in factors], np.eye(r)
    for _ in passes:
        mu = penalty.value
        for block in blocks:
            block.represent(mu)
        C = svt(np.mean([block.align(C) for block in blocks], axis=0), lam / (mu * len(blocks)))
        fit, gap = np.max([block.ascend(C, mu / penalty.upcoming) for block in blocks], axis=0)
        passes.record(max(fit, gap) < tol, RE=fit, ME=gap)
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
            "E": np.vstack([f.expand(block.E[: len(f.s)]) for f, block in zip(factors, blocks)]),
            "C": C,
            "U": U,
            "V": [block.V for block in blocks],
            "lam": lam,
        },
        sample_axes={"Z": (0, 1), "E": (1,), "U": (0,), "V": (0,)},
    )


class _Block:
    """One view's variables in its singular basis, with the multipliers divided by mu."""

    def __init__(self, factor: Factor, r: int) -> None:
        rank = len(factor.s)
        self.basis = factor.Q
        if rank < r:  # Householder QR turns zero columns into an orthonormal completion
            padded = np.pad(factor.Q, ((0, 0), (0, r - rank)))
            self.basis = np.hstack([factor.Q, np.linalg.qr(padded)[0][:, rank:]])
        self.s = np.pad(factor.s, (0, max(r - rank, 0)))[:, None]
        self.X = np.ascontiguousarray(self.s * self.basis.T)
        self.U, self.V = np.eye(len(self.s), r), self.basis[:, :r]
        self.model = self.U @ self.V.T
        self.Z, self.E = self.model, self.X - self.s * self.model
        self.Y, self.Lambda = np.zeros((2, *self.X.shape))

    def represent(self, mu: float) -> None:
        """Take the Z-step and the E-step."""
        shifted = self.X + self.Y
        self.Z = (self.s * (shifted - self.E) + self.model - self.Lambda) / (1 + self.s**2)
        shifted -= self.s * self.Z
        self.E = shrink_columns(shifted, 1 / mu)

    def align(self, C: Array) -> Array:
        """Fit U and V to the core, and return the core that this view would choose."""
        target = self.Z + self.Lambda
        self.U = polar(target @ self.V @ C.T + _INERTIA * self.U)
        projected = self.U.T @ target
        self.V = polar(projected.T @ C + _INERTIA * self.V)
        return projected @ self.V

    def ascend(self, C: Array, decay: float) -> tuple[float, float]:
        """Update the multipliers, and return both constraints' relative residuals."""
        self.model = self.U @ C @ self.V.T
        residual, mismatch = self.X - self.s * self.Z - self.E, self.Z - self.model
        self.Y, self.Lambda = decay * (self.Y + residual), decay * (self.Lambda + mismatch)
        return (
            float(np.linalg.norm(residual) / (np.linalg.norm(self.s) or 1.0)),
            float(np.linalg.norm(mismatch) / np.linalg.norm(self.Z).clip(1)),
        )
