"""Count the time and the operations that a tensor solver spends in BLAS and LAPACK."""

import time
from unittest import mock

import numpy as np
from scipy.linalg import get_lapack_funcs, lapack
from timing import best_times

from mvsc_toolbox.ops.linalg import eigen
from mvsc_toolbox.ops.lowrank.self_representation import SelfRepresentation

spent = {"seconds": 0.0, "flops": 0.0}


def charged(function, flops):
    def call(*args, **kwargs):
        start = time.perf_counter()
        result = function(*map(plain, args), **kwargs)
        spent["seconds"] += time.perf_counter() - start
        spent["flops"] += flops(*args)
        return result

    return call


def product_flops(A, B):
    symmetric = A.ndim == B.ndim == 2 and np.may_share_memory(A, B)
    columns = B.shape[-1] if B.ndim > 1 else 1
    return (1 if symmetric else 2) * (4 if A.dtype.kind == "c" else 1) * A.size * columns


def plain(value):
    return value.view(np.ndarray) if isinstance(value, Metered) else value


class Metered(np.ndarray):
    """An array whose matrix products are charged, as are those of the arrays made from it."""

    def __array_ufunc__(self, ufunc, method, *args, **kwargs):
        function = getattr(ufunc, method)
        if ufunc is np.matmul:
            function = charged(function, product_flops)
        if "out" in kwargs:
            kwargs["out"] = tuple(map(plain, kwargs["out"]))
        result = function(*map(plain, args), **kwargs)
        return result.view(Metered) if isinstance(result, np.ndarray) else result


# The textbook operation counts of the LAPACK stages; those on the tridiagonal form count as none.
STAGES = {
    "sytrd": lambda A: 4 * len(A) ** 3 / 3,
    "orgqr": lambda A, *_: 4 * len(A) ** 3 / 3,
    "ormqr": lambda side, trans, A, factors, B, *_: 2 * len(A) * B.size,
    "pstrf": lambda *_: 0,
    "dsterf": lambda *_: 0,
    "dstevd": lambda *_: 0,
}


def charged_lapack(function, flops):
    """Charge a routine that returns a tuple, and the later products of its matrices."""
    call = charged(function, flops)
    return lambda *args, **kwargs: tuple(
        x.view(Metered) if np.ndim(x) > 1 else x for x in call(*args, **kwargs)
    )


def charged_stages(names, arrays):
    if isinstance(names, str):
        return charged_lapack(get_lapack_funcs(names, arrays), STAGES[names])
    return [charged_stages(name, arrays) for name in names]


def metered(run):
    """Return the seconds and operations of `run`'s products and LAPACK calls.

    A full eigendecomposition counts as 4N³ operations. The products that factor the views, and
    some small ones, are not seen, so both figures are lower bounds.
    """
    spent.update(seconds=0.0, flops=0.0)
    zeros = SelfRepresentation.zeros
    full = charged_lapack(np.linalg.eigh, lambda A: 4 * A.size * A.shape[-1])
    direct = {
        name: charged_lapack(getattr(lapack, name), STAGES[name]) for name in ("dsterf", "dstevd")
    }
    with (
        mock.patch.object(SelfRepresentation, "zeros", lambda *a: zeros(*a).view(Metered)),
        mock.patch("numpy.linalg.eigh", full),
        mock.patch.object(eigen, "eigh", charged(eigen.eigh, STAGES["sytrd"])),
        mock.patch.multiple(lapack, get_lapack_funcs=charged_stages, **direct),
    ):
        run()
    return spent["seconds"], spent["flops"]


def matrix_product_rate(n=2000):
    """Return the operations per second of one large float64 product."""
    A, B = np.random.default_rng(0).random((2, n, n))
    return 2 * n**3 / best_times([lambda: A @ B], 3)[0][0]
