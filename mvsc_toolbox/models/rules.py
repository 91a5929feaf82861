"""Rules that shrink singular values.

A rule is any function ``rule(s, tau)`` that returns the minimiser of tau·φ(x) + ½‖x − s‖² for a
penalty φ. `s` is descending along its last axis.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..core.arrays import Array, namespace
from ..core.validation import check_integer, check_number
from .proximal_maps import Prox

Elementwise = Callable[[Array], Array]


@dataclass(frozen=True, repr=False)
class Rule:
    """A rule, with what is known about it. A plain function serves as well.

    Attributes
    ----------
    shrink : callable
        ``shrink(s, tau)`` returns the new singular values.
    penalty : callable, optional
        φ of each singular value, for the objective's value. By default it is estimated from
        `shrink`.
    symbol : str
        How φ prints.
    threshold : float
        A promise that values up to threshold·tau become zero and do not affect the others, so that
        they need not be computed.
    """

    shrink: Prox
    penalty: Elementwise | None = None
    symbol: str = "phi(s)"
    threshold: float = 0.0

    def __call__(self, s: Array, tau: Any) -> Array:
        """Return the new singular values."""
        return self.shrink(s, tau)

    def __repr__(self) -> str:
        return self.symbol


def as_rule(rule: Prox) -> Rule:
    """Return a function as a `Rule` about which nothing is known."""
    if rule in (weighted, schatten, log_det, concave):
        raise TypeError(f"{rule.__name__} makes a rule. Call it first: {rule.__name__}(...).")
    if not callable(rule):
        raise TypeError(f"{rule!r} is not a rule. Pass a function rule(s, tau).")
    name = getattr(rule, "__name__", "")
    symbol = f"{name if name.isidentifier() else 'phi'}(s)"
    return rule if isinstance(rule, Rule) else Rule(rule, symbol=symbol)


def _soft(s: Array, tau: Any) -> Array:
    return namespace(s).maximum(s - tau, 0)


#: The rule of the nuclear norm, φ(s) = s: lower each value by tau.
soft_threshold = Rule(_soft, abs, "s", threshold=1.0)


def weighted(weights: Sequence[float] | Array, rule: Prox = soft_threshold) -> Rule:
    """Give the j-th largest singular value the penalty ``weights[j]``·φ.

    Parameters
    ----------
    weights : sequence of float
        Largest singular value first. The last weight also serves all later values.
    rule : callable
        The rule of φ. It must accept an array of tau, as all ready rules do.
    """
    rule = as_rule(rule)
    values = np.array([check_number(weight, "A weight") for weight in np.ravel(weights).tolist()])
    if not len(values):
        raise ValueError("weights is empty. Pass at least one weight.")
    return Rule(
        partial(_weighted_shrink, values, rule),
        rule.penalty and partial(_weighted_penalty, values, rule.penalty),
        f"w_j {rule.symbol}",
        rule.threshold * float(values.min()),
    )


def _for_each(weights: Array, s: Array) -> Array:
    return namespace(s).asarray(weights.take(np.arange(s.shape[-1]), mode="clip"))


def _weighted_shrink(weights: Array, rule: Rule, s: Array, tau: Any) -> Array:
    return rule(s, tau * _for_each(weights, s))


def _weighted_penalty(weights: Array, penalty: Elementwise, s: Array) -> Array:
    return _for_each(weights, s) * penalty(s)


def schatten(p: float, steps: int | None = None) -> Rule:
    """Return the rule of φ(s) = s^p, the generalised soft threshold.

    Parameters
    ----------
    p : float
        Above 0 and at most 1.
    steps : int, optional
        Stop after so many fixed-point steps, as `solve_Lp_w` does after 4. By default the result
        is the exact minimiser.
    """
    p = check_number(p, "p", high=1, above=True)
    steps = None if steps is None else check_integer(steps, "steps")
    return Rule(partial(_schatten, p, steps), partial(_power, p), f"s^{p:g}")


def released_schatten(p: float) -> Rule:
    """Return the rule of `solve_Lp_w`: four steps, and 0 for a weight of 0."""
    rule = schatten(p, steps=4)
    return Rule(lambda s, tau: rule(s, tau) * ((tau > 0) | (p == 1)), rule.penalty, rule.symbol)


def _power(p: float, s: Array) -> Array:
    return s**p


def _schatten(p: float, steps: int | None, s: Array, tau: Any) -> Array:
    if p == 1:
        return _soft(s, tau)
    xp = namespace(s)
    kept = s > (2 * tau * (1 - p)) ** (1 / (2 - p)) * (2 - p) / (2 - 2 * p)
    x = y = xp.where(kept, s, 1.0)
    slope = p * tau * kept
    for _ in range(steps or 8):
        gradient = slope * x ** (p - 1)
        x = (
            y - gradient if steps else x - (x - y + gradient) / (1 + (p - 1) * gradient / x)
        )  # or Newton's
    return x * kept


def log_det(gamma: float = 1.0, *, global_minimum: bool = False) -> Rule:
    """Return TMSCDSE's rule, for φ(s) = log(1 + γs)/γ.

    Parameters
    ----------
    gamma : float
        The curvature. Near 0 the rule is the soft threshold.
    global_minimum : bool
        TMSCDSE takes the larger stationary point whenever there is one. With True, that point is
        taken only if it is better than 0, as in TLSpNM.
    """
    gamma = check_number(gamma, "gamma", above=True)
    symbol = "log(1 + s)" if gamma == 1 else f"log(1 + {gamma:g} s)/{gamma:g}"
    return Rule(partial(_log_det, gamma, global_minimum), partial(_log_penalty, gamma), symbol)


def _log_det(gamma: float, global_minimum: bool, s: Array, tau: Any) -> Array:
    return namespace(s).maximum(log_root(s, tau, gamma, global_minimum), 0)


def log_root(s: Array, tau: Any, gamma: float, global_minimum: bool) -> Array:
    """Return `log_det`'s stationary point, which may be negative, or 0 where it is not taken."""
    xp = namespace(s)
    delta = (s + 1 / gamma) ** 2 - 4 * tau / gamma
    root = xp.where(delta >= 0, (s - 1 / gamma + xp.sqrt(abs(delta))) / 2, 0)
    if global_minimum:
        root *= root * (root / 2 - s) + tau * _log_penalty(gamma, root) <= 0
    return root


def _log_penalty(gamma: float, s: Array) -> Array:
    return namespace(s).log1p(gamma * s) / gamma


def _log_square(s: Array, tau: Any) -> Array:
    """Return the best root of x³ − s x² + (2τ + 1)x − s; the middle one of three is a maximum."""
    xp, b = namespace(s), 2 * tau + 1
    # Cardano's and Viète's formulas for the depressed cubic u³ + 3pu − 2q, with x = u + s/3.
    p, q = b / 3 - s * s / 9, s**3 / 27 - s * b / 6 + s / 2
    discriminant = q * q + p**3
    root = xp.sqrt(abs(discriminant))
    cube = xp.cbrt(q + xp.copysign(root, q))
    single = cube - p / xp.where(cube == 0, 1, cube)
    turns = xp.asarray([0, 2 * np.pi]).reshape(2, *(1,) * p.ndim)
    outer = 2 * xp.sqrt(abs(p)) * xp.cos((xp.arctan2(root, q) + turns) / 3)
    x = xp.clip(xp.where(discriminant > 0, single, outer) + s / 3, 0, s)
    for _ in range(3):  # Newton's steps restore the digits that the formulas cancel
        slope = (3 * x - 2 * s) * x + b
        x -= ((x - s) * (x * x + 1) + 2 * tau * x) / xp.where(slope > 1e-6 * b, slope, np.inf)
        x = xp.clip(x, 0, s)
    costs = (x - s) ** 2 / 2 + tau * _log_square_penalty(x)
    return xp.where(costs[0] <= costs[1], x[0], x[1])


def _log_square_penalty(s: Array) -> Array:
    return namespace(s).log1p(s * s)


#: LogDet-MSC's rule, for φ(s) = log(1 + s²). It makes small values smaller, but not zero.
log_square = Rule(_log_square, _log_square_penalty, "log(1 + s^2)")


def concave(derivative: Elementwise, *, steps: int = 100) -> Rule:
    """Return the rule of any concave, increasing penalty φ from its derivative.

    Starting from x = s, it repeats x ← max(s − tau·φ′(x), 0). That leads to the largest
    stationary point.

    Parameters
    ----------
    derivative : callable
        φ′ of each entry of an array. It may be infinite at 0.
    steps : int
        The most repetitions. Many papers take a single one.
    """
    if not callable(derivative):
        raise TypeError(f"{derivative!r} is not a function. Pass the penalty's derivative.")
    return Rule(partial(_concave, derivative, check_integer(steps, "steps")))


def _concave(derivative: Elementwise, steps: int, s: Array, tau: Any) -> Array:
    xp, x = namespace(s), s
    for _ in range(steps):
        with np.errstate(divide="ignore", invalid="ignore"):
            previous, x = (
                x,
                xp.maximum(s - xp.where(xp.asarray(tau) > 0, tau * derivative(x), 0), 0),
            )
        if (abs(previous - x) <= 1e-14 * s).all():
            break
    return x
