"""HL-L21-TLD: LogDet-MSC with a graph term and sparse coefficients (Luo et al., ACM TIST 2023)."""

from ....core.registry import register
from ....core.solution import Solution
from ....core.validation import check_integer, check_number
from ....core.views import Views
from ....models import L21, Objective, TubalNorm, log_square, solve
from .._shared import TUBAL_TRAITS, error_weight, scaled
from .terms import ColumnSparsity, ExclusiveRows, LearnedGraph


def objective(
    lam1: float,
    lam2: float,
    gamma1: float,
    gamma2: float,
    n_neighbours: int,
    mode: int,
    *,
    variant: str,
) -> Objective:
    """Return the model whose updates the authors' code makes."""
    return (
        TubalNorm(log_square, along="rows" if mode == 3 else "views")
        + check_number(lam1, "lam1") * L21()
        + check_number(lam2, "lam2") * LearnedGraph(n_neighbours, released=variant == "original")
        + 2 * check_number(gamma1, "gamma1") * ColumnSparsity()
        + check_number(gamma2, "gamma2") * ExclusiveRows()
    )


@register("hl_l21_tld", "HL-L21-TLD", **TUBAL_TRAITS)
def hl_l21_tld(
    views: Views,
    n_clusters: int,
    *,
    lam1: float | None = None,
    lam2: float = 0.1,
    gamma1: float = 0.1,
    gamma2: float = 0.1,
    n_neighbours: int | None = None,
    mode: int = 3,
    growth: float | None = None,
    max_iter: int = 202,
    tol: float | None = None,
    n_landmarks: int | None = None,
    exact_history: bool = False,
    variant: str = "corrected",
) -> Solution:
    """Minimise LogDet-MSC's objective + Σ_v λ₂ tr(Z_v L_v Z_vᵀ) + 2γ₁‖Z_v‖₂,₁ + γ₂ Σ ‖row‖₁².

    L_v is the Laplacian of a neighbour graph of Z_v's own affinity. The paper calls it a
    hyper-Laplacian, but its code builds no hypergraph.

    Parameters
    ----------
    lam1 : float, optional
        The weight of the error: by default 0.7/√N, and 0.1 in the original.
    lam2, gamma1, gamma2 : float
        The weights of the graph term, of the columns' lengths, and of the rows' squared sums.
    n_neighbours : int, optional
        The neighbours in the graphs: by default 8 as in the authors' demo, and 3 in the original.
    mode : int
        The DFT runs along the rows of the Z_v for 3, and otherwise along the views.
    growth : float, optional
        The growth of the penalties in each pass: by default 2, and 1.2 in the original, which
        then takes over three times as many passes.
    max_iter, tol, n_landmarks, exact_history
        As in `models.solve`.
    """
    lam1 = error_weight(lam1, views, variant, corrected=0.7, original=0.1, name="lam1")
    count = (3 if variant == "original" else 8) if n_neighbours is None else n_neighbours
    model = objective(
        lam1, lam2, gamma1, gamma2, count, check_integer(mode, "mode", 0), variant=variant
    )
    solution = solve(
        model,
        views,
        n_clusters,
        mu=1e-5,
        rho=(1e-5, 1e-5, 1e-8, 1e-8),
        growth=(1.2 if variant == "original" else 2.0) if growth is None else growth,
        max_iter=max_iter,
        tol=tol,
        n_landmarks=n_landmarks,
        exact_history=exact_history,
        name="HL-L21-TLD",
    )
    return scaled(solution, 1, lam1=lam1)
