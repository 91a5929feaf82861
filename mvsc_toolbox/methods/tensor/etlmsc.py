"""Essential tensor learning for multi-view spectral clustering (Wu, Lin and Zha, TIP 2019)."""

from collections.abc import Sequence

from ...core.arrays import Array, device_namespace, namespace, to_host
from ...core.loop import Passes
from ...core.registry import register
from ...core.solution import Solution
from ...core.validation import check_integer, check_number
from ...core.views import Views
from ...ops.fourier import shrink_fourier_slices
from ...ops.graph.markov import transition_matrices, walk_solution
from ...ops.proximal import column_scales
from ...ops.schedule import Penalty

# For each mode, the order of a (view, row, column) stack's axes that puts the DFT's in the middle.
_AXES = {1: (0, 2, 1), 2: (1, 0, 2), 3: (0, 1, 2)}


@register(
    "etlmsc",
    "ETLMSC",
    dense_arrays=(7, 5),
    sparse=True,
    precomputed=True,
    order_sensitive=True,
    accelerated=True,
)
def etlmsc(
    views: Views,
    n_clusters: int,
    *,
    lam: float | None = None,
    mode: int = 3,
    sigma: float | Sequence[float] | None = None,
    mu: float = 1e-2,
    growth: float = 2.0,
    tol: float = 1e-6,
    max_iter: int = 200,
    variant: str = "corrected",
) -> Solution:
    """Split the stack of the views' random walks into a low-rank tensor and column errors.

    Minimises tnn(Z) + lam·‖[E_1; …; E_V]‖_2,1 subject to T = Z + E, where T_v is view v's
    Gaussian kernel with rows scaled to sum 1, and clusters the Markov chain Σ_v Z_v.

    Parameters
    ----------
    lam : float, optional
        Weight of the errors. From about √(V/N) upwards nothing counts as error. The default
        lets Z keep about one frequency per cluster.
    mode : {1, 2, 3}
        The tensor norm's DFT runs along the columns (1), the views (2) or the rows (3).
    sigma : float or one per view, optional
        Kernel width; by default each view's median distance.
    mu, growth : float
        The first penalty, and its growth in each pass.
    tol : float
        Bound on each entry of the residual and of the changes in Z and E.
    max_iter : int
        Cap on the passes.
    """
    lam = None if lam is None else check_number(lam, "lam", above=True)
    tol = check_number(tol, "tol")
    axes = _AXES[check_integer(mode, "mode", 1, 3)]
    penalty, passes = Penalty(mu, growth, 1e11), Passes("ETLMSC", max_iter)
    xp = device_namespace(views.device)
    T = xp.asarray(transition_matrices(views, sigma), dtype=views.dtype)
    lam = lam or _default_weight(T, n_clusters)
    Z, E, Y, work = (xp.zeros_like(T) for _ in range(4))  # Y is the multiplier divided by mu
    for _ in passes:
        mu = penalty.value
        xp.subtract(T, E, out=work)
        work += Y
        shrink_fourier_slices(
            work.transpose(axes),
            lambda s: xp.maximum(s - 1 / penalty.value, 0),
            repeat_last=variant == "original",
            out=work.transpose(axes),
        )
        change = _largest_difference(Z, work)
        Z, work = work, Z

        xp.subtract(T, Z, out=work)
        work += Y
        scales = column_scales(xp.sqrt(xp.einsum("vij,vij->j", work, work)), lam / mu)
        residual = 0.0
        for shifted, E_v, Y_v in zip(work, E, Y):
            error = shifted * scales
            shifted -= error
            change = max(change, _largest_difference(E_v, error))
            residual = max(residual, _largest_difference(Y_v, shifted))
            E_v[...] = error
            xp.multiply(shifted, mu / penalty.upcoming, out=Y_v)
        passes.record(max(residual, change) < tol, RE=residual, change=change)
        penalty.grow()

    del T, Y, work
    Z, E = (to_host(stack).transpose(1, 2, 0) for stack in (Z, E))
    return walk_solution(Z.sum(axis=2, dtype=float), n_clusters, variant, passes, Z=Z, E=E, lam=lam)


def _default_weight(T: Array, n_clusters: int) -> float:
    """Return the weight at which Z keeps about one frequency per cluster.

    While Z holds only the columns' means, the multiplier is lam times the unit columns of the
    remainder. A Fourier slice enters Z once its norm in that multiplier exceeds 1. A smaller
    weight leaves too few frequencies to tell the clusters apart.
    """
    xp, (V, n, _) = namespace(T), T.shape
    remainder = T - T.mean(axis=1, keepdims=True)
    lengths = xp.sqrt(xp.einsum("vij,vij->j", remainder, remainder))
    remainder /= xp.where(lengths > 0, lengths, 1)
    norms = xp.sort(shrink_fourier_slices(remainder, lambda s: s, out=remainder)[1][:, 0])[::-1]
    return 1 / max(float(norms[min(n_clusters, len(norms) - 1)]), (n / V) ** 0.5)


def _largest_difference(old: Array, new: Array) -> float:
    """Return the largest entry of |old − new|, using up `old`."""
    namespace(old).subtract(old, new, out=old)
    return max(float(old.max()), -float(old.min()))
