"""Shrink the singular values of a tensor's Fourier slices.

A real signal of length n has n // 2 + 1 distinct frequencies. They are held as real numbers: for
each one the real part and then the imaginary part, scaled so that the transform keeps lengths.
"""

from collections.abc import Callable

import numpy as np

from ..core.arrays import Array, namespace
from .linalg.accuracy import gram_cut, gram_limit
from .linalg.gram import Shrink, ratios, roots

_BLOCK_ENTRIES = 2**16  # temporaries of this size stay in the cache


def multiplicities(n: int) -> Array:
    """Return how many of the n Fourier slices each distinct one stands for."""
    counts = np.ones(n // 2 + 1)
    counts[1 : (n + 1) // 2] = 2
    return counts


def to_fourier(A: Array, out: Array | None = None) -> Array:
    """Transform along the first axis, from n entries to 2·(n // 2 + 1)."""
    xp, n = namespace(A), len(A)
    spectrum = xp.fft.rfft(A, axis=0, norm="forward")  # the default would leave float32
    if out is None:
        out = xp.empty((2 * len(spectrum), *A.shape[1:]), A.dtype)
    scale = n * _scales(n, A).reshape(-1, *(1,) * (A.ndim - 1))
    xp.multiply(spectrum.real, scale, out=out[::2])
    xp.multiply(spectrum.imag, scale, out=out[1::2])
    return out


def from_fourier(A: Array, n: int) -> Array:
    """Undo `to_fourier` for signals of length n."""
    xp = namespace(A)
    spectrum = xp.empty((len(A) // 2, *A.shape[1:]), np.result_type(A.dtype, np.complex64))
    scale = 1 / _scales(n, A).reshape(-1, *(1,) * (A.ndim - 1))
    xp.multiply(A[::2], scale, out=spectrum.real)
    xp.multiply(A[1::2], scale, out=spectrum.imag)
    return xp.fft.irfft(spectrum, n, axis=0)


def shrink_fourier_slices(T: Array, rule: Shrink) -> tuple[Array, Array]:
    """Apply `rule` to the singular values of each slice ``fft(T, axis=0)[k]`` of a real tensor.

    Returns
    -------
    shrunk : array like `T`
    values : array of shape (n // 2 + 1, min(p, q)), for a `T` of shape (n, p, q)
        The new singular values of the distinct slices.
    """
    if T.shape[1] > T.shape[2]:
        shrunk, values = shrink_fourier_slices(T.transpose(0, 2, 1), rule)
        return shrunk.transpose(0, 2, 1), values
    transformed = to_fourier(T)
    shrunk = namespace(T).empty_like(transformed)
    values = shrink_transformed(transformed, len(T), rule, shrunk)
    del transformed
    return from_fourier(shrunk, len(T)), values


def shrink_transformed(T: Array, n: int, rule: Shrink, out: Array) -> Array:
    """Do as `shrink_fourier_slices` from one contiguous result of `to_fourier` to another."""
    xp, (_, p, q) = namespace(T), T.shape
    slices = T.reshape(-1, 2 * p, q)  # each slice's real part above its imaginary part
    U, s = _left_singular_pairs(slices)
    U, s = U[:, :, :q], s[:, :q] / _scales(n, T)[:, None]
    values = rule(s)
    if xp is np and not values.any():
        out[...] = 0
    else:
        filters = (U * ratios(values, s)[:, None]) @ _adjoint(U)
        xp.matmul(_as_real(filters), slices, out=out.reshape(slices.shape))
    return values


def fourier_singular_values(T: Array) -> Array:
    """Return the singular values that `shrink_fourier_slices` would hand to its rule."""
    _, p, q = T.shape
    slices = to_fourier(T).reshape(-1, 2 * p, q)
    return _left_singular_pairs(slices)[1][:, :q] / _scales(len(T), T)[:, None]


def tubal_sum(values: Array, n: int) -> float:
    """Return the mean over all n slices of the sum of their `values`, given the distinct ones."""
    return float(values.sum(axis=1) @ namespace(values).asarray(multiplicities(n))) / n


class ReleasedShrinkage:
    """A rule with the two defects of the released `wshrinkObj`, for a DFT of length `n`.

    For odd n it shrinks the middle slice twice. `norm` is the last call's objV, which counts every
    slice but the first twice.
    """

    def __init__(self, rule: Callable[..., Array], n: int) -> None:
        self.rule, self.norm = rule, 0.0
        self.repeats = n % 2 == 1 and n > 1  # the original fails on n = 1

    def __call__(self, s: Array, *arguments: float) -> Array:
        """Return the rule's values for the distinct slices."""
        values = self.rule(s, *arguments)
        total = 2 * values.sum() - values[0].sum()
        if self.repeats:
            order = namespace(s).argsort(-values[-1])
            values[-1, order] = self.rule(values[-1:, order], *arguments)[0]
            total += 2 * values[-1].sum()
        self.norm = float(total)
        return values


def _scales(n: int, like: Array) -> Array:
    return namespace(like).asarray(np.sqrt(multiplicities(n) / n), dtype=like.dtype)


def _left_singular_pairs(slices: Array) -> tuple[Array, Array]:
    """Decompose the slices through their Gram matrices, largest value first."""
    xp = namespace(slices)
    U, s = _descending_roots(_grams(slices))
    blurred = xp.flatnonzero(s[:, -1] < s[:, 0] * gram_limit(s))
    step = max(_BLOCK_ENTRIES // slices[0].size, 1) if xp is np else len(s)
    for start in range(0, len(blurred), step):
        some = blurred[start : start + step]
        U[some], s[some] = _sharpen(slices[some], U[some], s[some])
    return U, s


def _sharpen(slices: Array, U: Array, s: Array) -> tuple[Array, Array]:
    """Compute the small singular pairs again, from their own part of each slice."""
    xp, p = namespace(s), s.shape[1]
    small = s < gram_cut(s) * s[:, :1]
    grams = _grams(_as_real(_adjoint(U * small[:, None])) @ slices)
    # Stand-ins just above the small values keep the large pairs in their places.
    diagonal = xp.arange(p)
    level = grams[:, diagonal, diagonal].real.sum(axis=1, keepdims=True) + np.finfo(s.dtype).tiny
    grams[:, diagonal, diagonal] += ~small * level * (3 - diagonal.astype(s.dtype) / p)
    rotations, values = _descending_roots(grams)
    return U @ rotations, xp.where(small, values, s)


def _grams(slices: Array) -> Array:
    p, real = slices.shape[1] // 2, slices @ slices.transpose(0, 2, 1)
    return real[:, :p, :p] + real[:, p:, p:] + 1j * (real[:, p:, :p] - real[:, :p, p:])


def _descending_roots(grams: Array) -> tuple[Array, Array]:
    squares, U = namespace(grams).linalg.eigh(grams)
    return U[:, :, ::-1], roots(squares[:, ::-1])


def _as_real(stack: Array) -> Array:
    """Return the real matrices that act on a real part above an imaginary one as `stack` does."""
    p = stack.shape[1]
    real = namespace(stack).empty((len(stack), 2 * p, 2 * p), stack.real.dtype)
    real[:, :p, :p] = real[:, p:, p:] = stack.real
    real[:, p:, :p], real[:, :p, p:] = stack.imag, -stack.imag
    return real


def _adjoint(stack: Array) -> Array:
    return stack.conj().transpose(0, 2, 1)
