"""Shrink the singular values of a tensor's Fourier slices."""

from collections.abc import Callable

from ..core.arrays import Array, namespace
from .linalg.accuracy import gram_limit

# Maps singular values (slices x count, each row descending) to their shrunk values.
Rule = Callable[[Array], Array]

_BATCHES = 8  # slices are multiplied in batches, to keep the temporaries small


def shrink_fourier_slices(
    T: Array, rule: Rule, *, repeat_last: bool = False, out: Array | None = None
) -> tuple[Array, Array]:
    """Apply `rule` to the singular values of each slice ``fft(T, axis=1)[:, k, :]``.

    For a V x N x N stack of self-representations, this is the rotated tensor of t-SVD-MSC.

    Parameters
    ----------
    T : array of shape (p, n, q)
        Real; the DFT runs along the middle axis.
    rule : callable
    repeat_last : bool
        Shrink slice n // 2 twice if n is odd, as the released `wshrinkObj` does.
    out : array like `T`, optional

    Returns
    -------
    shrunk : array like `T`
    values : array of shape (n // 2 + 1, min(p, q))
        The shrunk singular values of the distinct slices, plus a row for a repeated one.
    """
    xp, n = namespace(T), T.shape[1]
    if out is None:
        out = xp.empty(T.shape, T.dtype)
    spectrum = xp.fft.rfft(T, axis=1)
    slices = spectrum.transpose((1, 0, 2) if T.shape[0] <= T.shape[2] else (1, 2, 0))
    U, s = _left_singular_pairs(slices)
    values = shrunk = rule(s)
    if repeat_last and n % 2:
        order = xp.argsort(-values[-1])
        again = rule(values[-1:, order])
        shrunk = values.copy()
        shrunk[-1, order] = again[0]
        values = xp.concatenate([values, again])
    if not shrunk.any():
        out[...] = 0
        return out, values
    filters = (U * (shrunk / xp.where(s > 0, s, 1))[:, None, :]) @ _adjoint(U)
    for batch, batch_filters in zip(*(xp.array_split(a, _BATCHES) for a in (slices, filters))):
        batch[...] = batch_filters @ batch
    for layer, target in zip(spectrum, out):
        target[...] = xp.fft.irfft(layer, n, axis=0)
    return out, values


def tubal_norm(values: Array, n: int) -> float:
    """Return the tensor nuclear norm, the mean over all n slices, from `values` as above."""
    sums = values.sum(axis=1)
    return float(sums.sum() + sums[1 : (n + 1) // 2].sum()) / n


def released_norm(values: Array, n: int) -> float:
    """Return `wshrinkObj`'s objV, which counts every slice but the first twice."""
    return float(2 * values.sum() - values[0].sum())


def _left_singular_pairs(slices: Array) -> tuple[Array, Array]:
    """Decompose wide slices through their Gram matrices, largest value first."""
    xp = namespace(slices)
    grams = xp.concatenate([batch @ _adjoint(batch) for batch in xp.array_split(slices, _BATCHES)])
    squares, U = xp.linalg.eigh(grams)
    U, s = U[:, :, ::-1], xp.sqrt(xp.maximum(squares[:, ::-1], 0))
    blurred = s[:, -1] < s[:, 0] * gram_limit(s)
    if blurred.any():
        triangles = xp.linalg.qr(_adjoint(slices[blurred]), mode="r")
        U[blurred], s[blurred], _ = xp.linalg.svd(_adjoint(triangles))
    return U, s


def _adjoint(stack: Array) -> Array:
    return stack.conj().transpose(0, 2, 1)
