"""TMSCDSE: tensor multi-view subspace clustering with diversity and spectral embedding.

Zhang and Wang, Journal of Jilin University (Science Edition), 2025, no. 2.
"""

from ...core.arrays import Array, to_host
from ...core.loop import Passes
from ...core.registry import register
from ...core.solution import Solution
from ...core.validation import check_number
from ...core.views import Views
from ...ops.fourier import shrink_fourier_slices
from ...ops.graph.graphs import laplacian
from ...ops.graph.spectral import summed_affinity
from ...ops.linalg.distances import squared_distances
from ...ops.linalg.eigen import bottom_eigenpairs
from ...ops.linalg.norms import max_entry
from ...ops.lowrank.diversity import DiverseZStep
from ...ops.lowrank.self_representation import SelfRepresentation
from ...ops.lowrank.tensor_copy import TensorCopy
from ...ops.lowrank.tensor_solution import TENSOR_TRAITS, stopping_tolerance, tensor_solution
from ...ops.proximal import log_shrink
from ...ops.schedule import Penalty


@register("tmscdse", "TMSCDSE", order_sensitive=True, **TENSOR_TRAITS)
def tmscdse(
    views: Views,
    n_clusters: int,
    *,
    lam: float | None = None,
    beta: float = 1e-3,
    alpha: float = 1e-8,
    gamma: float = 1.0,
    max_iter: int = 200,
    tol: float | None = None,
    exact_history: bool = False,
    variant: str = "corrected",
) -> Solution:
    """Minimise TALR(Z) + λ‖E‖₂,₁ + (β/2) Σ HSIC(Z_v, Z_u) + 2α tr(FᵀLF), X_v = X_v Z_v + E_v.

    The original variant runs k-means on F, as the paper does. The corrected one clusters the
    affinity spectrally.

    Parameters
    ----------
    lam : float, optional
        The weight of the error. By default 2/√N, which keeps pace with the tensor term.
    beta : float
        The weight of the diversity term; 0 gives the ablation TMSCDSE-S.
    alpha : float
        The weight of the spectral embedding term; 0 gives the ablation TMSCDSE-D. The paper stays
        below 1e-5; from about 0.01 the term overshoots and inflates Z.
    gamma : float
        The curvature of TALR's log(1 + γσ).
    max_iter : int
    tol : float, optional
        The largest residual at which to stop: 1e-7, or 1e-4 in float32.
    exact_history : bool
        Record the paper's RE and ME, each view's largest residual averaged over the views,
        instead of cheap upper bounds on them.
    """
    lam = 2 / views.n_samples**0.5 if lam is None else check_number(lam, "lam")
    beta, alpha = check_number(beta, "beta"), check_number(alpha, "alpha")
    gamma, tol = check_number(gamma, "gamma", above=True), stopping_tolerance(tol, views.dtype)
    passes = Passes("TMSCDSE", max_iter)
    data = SelfRepresentation(views)
    V = len(views)
    Z, M = data.zeros(data.shape), data.zeros(data.shape)  # M is J − W/ρ
    copy = TensorCopy(data, 0)
    z_step = DiverseZStep(data, beta) if beta and V > 1 else data.z_step
    mu, rho = Penalty(1e-5, 2, 1e10), Penalty(1e-4, 2, 1e10)

    def shrinker(T: Array, out: Array) -> None:
        shrink_fourier_slices(T, lambda s: log_shrink(s, 1 / rho.value, gamma), out=out)

    for _ in passes:
        for v in range(V):
            z_step(v, M[v], Z[v], mu.value, rho.value)
        data.e_step(lam, mu.value)
        copy.shrink(Z, rho.value, shrinker)
        copy.update(Z, rho.value, M, (1, 1 / rho.upcoming))
        if exact_history:
            RE = sum(max_entry(data.gap(v)) for v in range(V)) / V
            ME = sum(max_entry(copy.gap(Z, v)) for v in range(V)) / V
        else:
            RE, ME = data.longest_gap, copy.largest_gap
        passes.record(copy.largest_gap <= tol and data.is_within(tol, max_entry), RE=RE, ME=ME)
        mu.grow()
        rho.grow()
        # The embedding pulls on the next Z-step. Once that is faint, F's last changes are not felt.
        if pull := alpha / (V * rho.value):
            if passes.n_iter == 1 or pull * n_clusters > data.target_error(Z):
                P = squared_distances(_embedding(Z, n_clusters))
            data.kernels.subtract_signed(M, Z, P, pull)

    del M, copy, z_step
    solution = tensor_solution(data, Z, passes, 1 / (2 * V), lam=lam)
    solution.variables["F"] = F = to_host(_embedding(Z, n_clusters)).astype(float)
    solution.sample_axes["F"] = (0,)
    if variant == "original":
        solution.embedding = F
    return solution


def _embedding(Z: Array, n_clusters: int) -> Array:
    """Return the smallest eigenvectors of the affinity's unnormalised Laplacian."""
    return bottom_eigenpairs(laplacian(summed_affinity(Z)), n_clusters)[1]
