"""What the tensor methods have in common."""

from typing import Any

from ...core.solution import Solution
from ...core.validation import check_number
from ...core.views import Views
from ...models import Rule, State
from ...ops.fourier import ReleasedShrinkage, tubal_sum

# The solver checks the memory itself, since that depends on the landmarks.
TRAITS: dict[str, Any] = {"sparse": True, "accelerated": True}
TUBAL_TRAITS: dict[str, Any] = {**TRAITS, "order_sensitive": True}

# The schedule of t-SVD-MSC's code, which later methods took over.
T_SVD_SCHEDULE: dict[str, Any] = {"mu": 1e-4, "rho": 1e-4, "max_mu": 1e11, "max_rho": 1e13}


def error_weight(
    lam: float | None,
    views: Views,
    variant: str,
    *,
    corrected: float,
    original: float,
    name: str = "lam",
) -> float:
    """Return `lam`, or by default `original` or `corrected`/√N, in step with the tensor term."""
    default = original if variant == "original" else corrected / views.n_samples**0.5
    return default if lam is None else check_number(lam, name)


def first_penalties(
    mu: float | None, rho: float | None, variant: str, released: float
) -> dict[str, Any]:
    """Return μ and ρ: by default both as `released`, or in the corrected variant 1e-5 and 10μ.

    With ρ = μ the first Z is near I/2 on wide views. A concave penalty hardly moves it away from
    there, and Z = I shows no clusters.
    """
    original = variant == "original"
    mu = (released if original else 1e-5) if mu is None else check_number(mu, "mu", above=True)
    return {"mu": mu, "rho": (mu if original else 10 * mu) if rho is None else rho}


def as_released(rule: Rule, n_samples: int) -> Rule:
    """Give a rule the defect of `wshrinkObj`: for odd N, one slice is shrunk twice."""
    return Rule(ReleasedShrinkage(rule, n_samples), rule.penalty, rule.symbol)


def tensor_term(state: State) -> dict[str, float]:
    """Record as objval the first penalty's value for its copy G, or `wshrinkObj`'s objV."""
    term = state.penalties[0]
    if isinstance(term.rule.shrink, ReleasedShrinkage):
        return {"objval": term.rule.shrink.norm}
    return {"objval": tubal_sum(term.rule.penalty(state.gain**0.5 * term.values), state.shape[0])}


def scaled(solution: Solution, factor: float, **variables: Any) -> Solution:
    """Give the affinity its paper's constant factor, and report more variables."""
    if solution.affinity is not None:
        solution.affinity *= factor
    solution.variables.update(variables)
    return solution
