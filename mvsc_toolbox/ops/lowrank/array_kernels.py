"""Array twins of the compiled kernels: their specification, test oracle and GPU form.

All work in place. Z and M are V x R x N stacks; A and G are flat, in the order of unfolding `mode`.

The E-step only scales columns, so it never touches a view's rank x N arrays R and Y. The true
multiplier is ``mix[0] * R + mix[1] * Y`` and the gap R − E is ``mix[2] * R + mix[3] * Y``, with
one weight per column. Lengths come from `moments`, the column sums of R∘R, R∘Y and Y∘Y.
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


def move_residual(D: Array, s: Array, R: Array, Y: Array, moments: Array) -> None:
    """Update R = X − XZ for a move of Z by QD, and take the `moments` again."""
    R -= s[:, None] * D
    for row, product in enumerate((R * R, R * Y, Y * Y)):
        moments[row] = product.sum(axis=0)


def z_correction(
    P: Array, s: Array, R: Array, Y: Array, moments: Array, mix: Array, mu: float, rho: float
) -> None:
    """Replace P = Qᵀ(M − Z) by the D for which M + QD is the next Z, and update R = X − XZ.

    The multiplier is written out into Y first, as its weights refer to the old R.
    """
    gap, step = mix[2] * R + mix[3] * Y, s[:, None] * P
    Y[...] = mix[0] * R + mix[1] * Y
    mix[...] = 0
    mix[1] = 1
    R -= step
    P[...] = (mu * s / (rho + mu * s * s))[:, None] * (gap - step + Y / mu)
    move_residual(P, s, R, Y, moments)


def e_step(
    moments: Array, mix: Array, weight: float, mu: float, start: int, stop: int
) -> tuple[float, float]:
    """Shrink the columns of the stacked R + multiplier/μ by weight/μ into E, for all views.

    The multipliers of the views from `start` to `stop` are updated. Returns ‖E‖ and the largest
    length of a column of any view's R − E.
    """
    xp, tau = namespace(mix), weight / mu

    def squared_lengths(of_r: Array, of_y: Array) -> Array:
        return of_r * (of_r * moments[:, 0] + 2 * of_y * moments[:, 1]) + of_y**2 * moments[:, 2]

    shift = mix[:, :2] / mu
    lengths = xp.sqrt(xp.maximum(squared_lengths(1 + shift[:, 0], shift[:, 1]).sum(axis=0), 0))
    rest = xp.where(lengths > tau, tau / xp.where(lengths > 0, lengths, 1), 1)
    mix[:, 2:] = (rest - 1) * shift
    mix[:, 2] += rest
    mix[start:stop, 0] += mu
    mix[start:stop, :2] *= rest
    longest = max(float(squared_lengths(mix[:, 2], mix[:, 3]).max()), 0)
    return float(xp.linalg.norm(xp.maximum(lengths - tau, 0))), longest**0.5
