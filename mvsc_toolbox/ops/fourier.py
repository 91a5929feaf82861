"""Shrink the singular values of a tensor's Fourier slices."""

from collections.abc import Callable

from ..core.arrays import Array, namespace

# Maps singular values (slices x count, each row descending) to their shrunk values.
Rule = Callable[[Array], Array]


def shrink_fourier_slices(
    T: Array, rule: Rule, *, repeat_last: bool = False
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

    Returns
    -------
    shrunk : array like `T`
    values : array of shape (n // 2 + 1, min(p, q))
        The shrunk singular values of the distinct slices, plus a row for a repeated one.
    """
    xp, n = namespace(T), T.shape[1]
    U, s, Vh = xp.linalg.svd(xp.fft.rfft(T, axis=1).transpose(1, 0, 2), full_matrices=False)
    values = shrunk = rule(s)
    if repeat_last and n % 2:
        order = xp.argsort(-values[-1])
        again = rule(values[-1:, order])
        shrunk = values.copy()
        shrunk[-1, order] = again[0]
        values = xp.concatenate([values, again])
    slices = (U * shrunk[:, None, :]) @ Vh
    return xp.fft.irfft(slices.transpose(1, 0, 2), n, axis=1), values
