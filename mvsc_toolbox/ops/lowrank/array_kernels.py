"""Array twins of the compiled kernels: their specification, test oracle and GPU form.

All work in place. Z and M are V x R x N stacks; A and G are flat, in the order of unfolding `mode`.
"""

from ...core.arrays import Array, namespace


def fold(unfolded: Array, shape: tuple[int, ...], mode: int) -> Array:
    """Return P_mᵀ applied to a flat unfolding: a V x R x N view of the same memory."""
    V, R, N = shape
    return unfolded.reshape(R, V, N).transpose(1, 0, 2) if mode == 1 else unfolded.reshape(shape)


def unfold_shifted(Z: Array, A: Array, mode: int, mu: float) -> None:
    """Replace the multiplier A by P_m z + A/μ, the point to be shrunk."""
    A /= mu
    fold(A, Z.shape, mode)[...] += Z


def fold_update(
    Z: Array,
    A: Array,
    G: Array,
    M: Array,
    mode: int,
    mu: float,
    add: bool,
    copy_weight: float,
    multiplier_weight: float,
) -> float:
    """Turn the point A, shrunk to G, into the new multiplier, and return max |P_m z − G|.

    The weighted difference of G and that multiplier is folded and stored in, or added to, M.
    """
    A -= G
    A *= mu
    M *= add
    M += fold(copy_weight * G - multiplier_weight * A, Z.shape, mode)
    return float(abs(Z - fold(G, Z.shape, mode)).max())


def transpose_slices(G: Array) -> None:
    """Transpose each square slice of a stack."""
    G[...] = G.transpose(0, 2, 1).copy()


def subtract_signed(M: Array, Z: Array, P: Array, weight: float) -> None:
    """Subtract weight·P∘sign(Z_v) from each M_v."""
    M -= weight * P * namespace(Z).sign(Z)


def z_correction(P: Array, s: Array, E: Array, Y: Array, R: Array, mu: float, rho: float) -> None:
    """Replace P = Qᵀ(M − Z) by the D for which M + QD is the next Z, and update R = X − XZ."""
    s = s[:, None]
    R -= s * P
    D = mu * s / (rho + mu * s * s) * (R - E + Y / mu)
    P[...] = D
    R -= s * D


def shifted_squares(R: Array, Y: Array, mu: float, out: Array) -> None:
    """Store the squared column lengths of R + Y/μ."""
    out[...] = ((R + Y / mu) ** 2).sum(axis=0)


def e_step(
    R: Array, Y: Array, E: Array, scales: Array, mu: float, update: bool, gap_squares: Array
) -> None:
    """Set E, store the squared column lengths of R − E, and `update` the multiplier Y."""
    E[...] = scales * (R + Y / mu)
    gap = R - E
    gap_squares[...] = (gap * gap).sum(axis=0)
    if update:
        Y += mu * gap
