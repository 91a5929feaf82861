"""NumPy versions of the compiled kernels. The tests compare the two, and the GPU runs these.

All work in place. Z and M are V x R x N stacks; A and G are flat, in the order of unfolding `mode`.
`gaps` receives the squared length of each column of a constraint's residual.
"""

from ...core.arrays import Array, namespace


def fold(unfolded: Array, shape: tuple[int, ...], mode: int) -> Array:
    """Return P_mᵀ applied to a flat unfolding: a V x R x N view of the same memory."""
    V, R, N = shape
    return unfolded.reshape(R, V, N).transpose(1, 0, 2) if mode == 1 else unfolded.reshape(shape)


def unfold_shifted(Z: Array, A: Array, mode: int, rho: float) -> None:
    """Replace the multiplier A by P_m z + A/ρ, the point to be shrunk."""
    A /= rho
    fold(A, Z.shape, mode)[...] += Z


def fold_update(
    Z: Array,
    A: Array,
    G: Array,
    M: Array,
    gaps: Array,
    mode: int,
    rho: float,
    add: bool,
    copy_weight: float,
    multiplier_weight: float,
) -> None:
    """Turn the point A, shrunk to G, into the new multiplier.

    The weighted difference of G and that multiplier is folded and stored in, or added to, M.
    """
    A -= G
    A *= rho
    M *= add
    M += fold(copy_weight * G - multiplier_weight * A, Z.shape, mode)
    gaps[...] = ((Z - fold(G, Z.shape, mode)) ** 2).sum(axis=1)


def transpose_slices(G: Array) -> None:
    """Transpose each square slice of a stack."""
    G[...] = G.transpose(0, 2, 1).copy()


def z_correction(
    P: Array, s: Array, R: Array, E: Array, Y: Array, mu: float, rho: float, squares: Array
) -> None:
    """Replace P = Qᵀ(M − Z) by the D for which M + QD is the next Z, and update R and `squares`."""
    s = s[:, None]
    R -= s * P
    P[...] = mu * s / (rho + mu * s * s) * (R - E + Y / mu)
    R -= s * P
    shifted_squares(R, Y, mu, squares)


def shifted_squares(R: Array, Y: Array, mu: float, out: Array) -> None:
    """Write the squared length of each column of R + Y/μ into `out`."""
    out[...] = ((R + Y / mu) ** 2).sum(axis=0)


def scale_columns(
    R: Array, E: Array, Y: Array, scales: Array, mu: float, step: float, gaps: Array
) -> None:
    """Set E to R + Y/μ with scaled columns, and then `step_multiplier`."""
    E[...] = scales * (R + Y / mu)
    step_multiplier(R, E, Y, step, gaps)


def shrink_entries(
    R: Array, E: Array, Y: Array, tau: float, mu: float, step: float, gaps: Array
) -> None:
    """Set E to R + Y/μ with each entry shrunk by `tau`, and then `step_multiplier`."""
    E[...] = R + Y / mu
    E -= namespace(E).clip(E, -tau, tau)
    step_multiplier(R, E, Y, step, gaps)


def step_multiplier(R: Array, E: Array, Y: Array, step: float, gaps: Array) -> None:
    """Add step·(R − E) to Y."""
    gap = R - E
    gaps[...] = namespace(gap).einsum("ij,ij->j", gap, gap)
    gap *= step
    Y += gap
