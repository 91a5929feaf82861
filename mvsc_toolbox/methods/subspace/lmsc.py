"""Latent multi-view subspace clustering (Zhang and others, CVPR 2017)."""

import numpy as np

from ...core.arrays import Array, to_dense
from ...core.loop import Passes
from ...core.registry import register
from ...core.scaling import row_norms
from ...core.solution import Solution
from ...core.threads import single_thread
from ...core.validation import check_integer, check_matrix, check_number
from ...core.views import Views
from ...ops.graph.spectral import summed_affinity
from ...ops.linalg.eigen import polar
from ...ops.linalg.factor import Factor
from ...ops.linalg.gram import gram_svd
from ...ops.linalg.norms import max_row_sum
from ...ops.linalg.stacking import factor_stacked
from ...ops.proximal import column_scales, svt
from ...ops.schedule import Schedule
from ._cutoff import error_weight, kept_rank


@register(
    "lmsc",
    "LMSC",
    dense_arrays=(1, 19),
    data_copies=1,
    sparse=True,
    original_normalize="unit",
    sample_params={"H0": (1,)},
    threaded_from=300,
)
def lmsc(
    views: Views,
    n_clusters: int,
    *,
    lam: float | None = None,
    K: int | None = None,
    tol: float | None = None,
    max_iter: int | None = None,
    H0: Array | None = None,
    variant: str = "corrected",
    rng: np.random.Generator,
) -> Solution:
    """Learn a latent matrix H behind all views, together with its self-representation.

    Minimises ‖[E_h; E_r]‖_2,1 + lam·‖Z‖_* subject to M = PH + E_h, H = HZ + E_r and PᵀP = I,
    where M stacks the views. The original variant keeps the released H-step's sign error.

    Parameters
    ----------
    lam : float, optional
        Weight of the nuclear norm. The default is half of what would erase the K-th direction
        of the default H; in the original variant it is the demo's 0.1.
    K : int, optional
        Latent dimension, at most the number of features or samples. The default is about three
        per cluster; in the original variant it is the demo's 100.
    tol : float, optional
        Bound on the residuals' column lengths, 1e-4; in the original variant on their absolute
        row sums, 1e-6.
    max_iter : int, optional
        Cap on the passes: 300, or in the original variant 100, which raises no warning.
    H0 : array of shape (K, N), optional
        The start: M's principal coordinates, or in the original variant uniform on (0, 1).
    """
    original = variant == "original"
    tol = check_number((1e-6 if original else 1e-4) if tol is None else tol, "tol")
    max_iter = (100 if original else 300) if max_iter is None else max_iter
    passes = Passes("LMSC", max_iter, warn=not original)
    factor = views.cached(factor_stacked)
    if lam is None:
        lam = 0.1 if original else 0.5 / error_weight(factor, n_clusters, n_clusters)
    lam = check_number(lam, "lam")
    H = _start(factor, n_clusters, K, H0, rng if original else None)

    rank = len(factor.s)
    M = np.pad(factor.coordinates, ((0, max(len(H) - rank, 0)), (0, 0)))
    # The penalties and `tol` suit views of unit length, so solve in those units.
    unit = 1.0 if original else row_norms(M.T).max() / np.sqrt(len(views)) or 1.0
    M, H = M / unit, H / unit
    E_h, Y1 = np.zeros((2, *M.shape))  # multipliers are divided by mu
    E_r, Y2 = np.zeros((2, *H.shape))
    Z = _Representation(views.n_samples, thin=not original and 8 * len(H) < views.n_samples)
    # The released penalty starts so low that fifty passes hardly change the start.
    length = np.linalg.norm(M) / np.sqrt(views.n_samples)
    penalty = Schedule(1e-4 if original else 1 / (length or 1.0), 1.2, 1e6)
    for _ in passes:
        mu, decay = penalty.value, penalty.value / penalty.upcoming
        shifted_h = M + Y1
        clean = shifted_h - E_h
        P = polar(clean @ H.T)
        H = Z.solve_latent(P.T @ clean, E_r - Y2, 1 + 1e-6 / mu)
        if original:
            H = -H
        mismatch = Z.update(H, H - E_r + Y2, lam / unit / mu, decay, jitter=1e-8 * original)
        shifted_h -= P @ H
        shifted_r = H - Z.represent(H) + Y2
        scales = column_scales(np.hypot(row_norms(shifted_h.T), row_norms(shifted_r.T)), 1 / mu)
        E_h, E_r = shifted_h * scales, shifted_r * scales
        shifted_h -= E_h
        shifted_r -= E_r
        residuals = shifted_h - Y1, shifted_r - Y2, mismatch
        Y1, Y2 = decay * shifted_h, decay * shifted_r
        fit, latent, gap = (row_norms(residual.T).max(initial=0) for residual in residuals)
        converged = max(fit, latent, gap) < tol
        if original:
            converged = max(map(max_row_sum, residuals[1:])) < tol and (
                max_row_sum(factor.expand(residuals[0][:rank])) < tol
            )
        passes.record(converged, RE=fit, latent=latent, ME=gap)
        penalty.grow()

    dense = Z.dense()
    return Solution(
        affinity=summed_affinity(dense[None]),
        passes=passes,
        variables={"Z": dense, "H": unit * H, "P": factor.expand(P[:rank]), "lam": lam},
        sample_axes={"Z": (0, 1), "H": (1,)},
    )


def _start(
    factor: Factor,
    n_clusters: int,
    K: int | None,
    H0: Array | None,
    rng: np.random.Generator | None,
) -> Array:
    """Return `H0`, or a random start if there is a generator, or principal coordinates."""
    n, d = factor.view.shape
    K = None if K is None else check_integer(K, "K")
    if H0 is not None:
        H = to_dense(check_matrix(H0, "H0"))
        if H.shape != (K or len(H), n) or len(H) > d:
            raise ValueError(
                f"H0 has shape {H.shape}. Pass K x N, here {K or 'K'} x {n}, with K at most the "
                f"{d} features."
            )
        return H
    if rng is not None:
        return rng.random((min(K or 100, n, d), n))
    K = K or kept_rank(factor, n_clusters, n_clusters)
    return np.pad(factor.coordinates[:K], ((0, int(not len(factor.s))), (0, 0)))  # never empty


class _Representation:
    """Z and the multiplier of its low-rank copy J, as N x N arrays or, if `thin`, in a basis.

    Each Z-step leaves a multiplier of rank K and a Z within rank 2K of J. So an orthonormal
    basis of a few times K columns holds both exactly, and a pass is linear in N.
    """

    def __init__(self, n: int, *, thin: bool) -> None:
        self.basis = np.zeros((n, 0)) if thin else None
        self.Z, self.Y = np.zeros((2, 0 if thin else n, n))

    def dense(self) -> Array:
        return self.Z if self.basis is None else self.basis @ self.Z

    def represent(self, H: Array) -> Array:
        """Return HZ."""
        return (H if self.basis is None else H @ self.basis) @ self.Z

    def solve_latent(self, data: Array, error: Array, weight: float) -> Array:
        """Return the H with H(weight·I + (I − Z)(I − Z)ᵀ) = data + error·(I − Z)ᵀ."""
        Z, identity = self.Z, np.eye(len(self.Z))
        if self.basis is None:
            rest = identity - Z
            return np.linalg.solve(rest @ rest.T + weight * identity, data.T + rest @ error.T).T
        # (I − Z)(I − Z)ᵀ = I + FᵀCF, which Woodbury's identity inverts.
        right = data + error - error @ Z.T @ self.basis.T
        F = np.vstack([self.basis.T, Z])
        C = np.block([[Z @ Z.T, -identity], [-identity, 0 * identity]])
        small = (weight + 1) * np.eye(len(F)) + C @ (F @ F.T)
        return (right - np.linalg.solve(small, C @ (F @ right.T)).T @ F) / (weight + 1)

    def update(self, H: Array, target: Array, tau: float, decay: float, jitter: float) -> Array:
        """Take the J-step, the Z-step towards HZ = target and the multiplier's; return J − Z."""
        shifted = self.Z - self.Y
        shifted[np.diag_indices(len(shifted))] += jitter
        J, Y = svt(shifted, tau), self.Y
        if self.basis is not None:
            used = self.basis @ _column_space(np.hstack([J, Y]))
            with single_thread():  # threads can make a narrow QR several times slower
                basis = np.linalg.qr(np.hstack([used, H.T]))[0]
            rotation, self.basis = basis.T @ self.basis, basis
            J, Y, H = rotation @ J, rotation @ Y, H @ basis
        prior = J + Y
        correction = np.linalg.solve(H @ H.T + np.eye(len(H)), H).T @ (target - H @ prior)
        self.Z, self.Y = prior + correction, -decay * correction
        return J - self.Z


def _column_space(A: Array) -> Array:
    if not A.any():
        return np.zeros((len(A), 0))
    U, s = gram_svd(A)
    return U[:, s > 1e-10 * s.max()]
