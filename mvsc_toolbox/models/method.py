"""An objective as a method of `cluster`, the estimator and `benchmark`."""

import inspect
from collections.abc import Callable
from typing import Any

from ..core.arrays import Array
from ..core.registry import Method
from ..core.solution import Solution
from ..core.views import Views
from .objective import Objective, check_objective
from .solver import solve

_NOT_OPTIONS = ("dictionary", "record", "name")
_OPTIONS = {
    name: parameter.default
    for name, parameter in inspect.signature(solve).parameters.items()
    if parameter.kind is parameter.KEYWORD_ONLY and name not in _NOT_OPTIONS
}
_CONTEXT = ("views", "n_clusters")  # what a function that builds an objective may ask for
_OF_CLUSTER = ("method", "variant", "normalize", "precomputed", "random_state", "device", "dtype")
_RESERVED = {*_OPTIONS, *_CONTEXT, *_OF_CLUSTER, "mask", "fill", "progress", "rng", "order"}


def as_method(model: Any) -> Method:
    """Return the method of an objective, or of a function that returns one.

    Its parameters are the weights by name, or the function's own, and the options of `solve`.
    """
    if callable(model):
        parameters = inspect.signature(model).parameters.values()
        defaults = {p.name: p.default for p in parameters if p.name not in _CONTEXT}
        if missing := [
            name for name, value in defaults.items() if value is inspect.Parameter.empty
        ]:
            raise TypeError(f"Give the parameter {missing[0]} of {model!r} a default value.")
        title = getattr(model, "__name__", "")
        name = title = title if title.isidentifier() else "objective"
        solver, order_sensitive = _Solver(model, defaults), True
    else:
        objective = check_objective(model)
        name, title = "objective", str(objective)
        solver = _Solver(objective.with_weights, objective.weights)
        order_sensitive = any(term.order_sensitive for term in objective.terms)
    return Method(
        name, solver, title, sparse=True, accelerated=True, order_sensitive=order_sensitive
    )


class _Solver:
    """Builds the objective from its parameters, and solves it."""

    def __init__(self, build: Callable[..., Objective], defaults: dict[str, Any]) -> None:
        if taken := sorted(defaults.keys() & _RESERVED):
            raise ValueError(f"{taken[0]!r} is an argument of the solver. Choose another name.")
        self.build, self.defaults = build, defaults

    @property
    def __signature__(self) -> inspect.Signature:
        keywords = self.defaults | _OPTIONS | {"order": None}
        kind = inspect.Parameter.KEYWORD_ONLY
        return inspect.Signature(
            [inspect.Parameter(n, kind, default=d) for n, d in keywords.items()]
        )

    def __call__(
        self, views: Views, n_clusters: int, *, order: Array | None = None, **parameters: Any
    ) -> Solution:
        options = {name: parameters.pop(name) for name in _OPTIONS.keys() & parameters.keys()}
        asked = inspect.signature(self.build).parameters
        context = {name: v for name, v in zip(_CONTEXT, (views, n_clusters)) if name in asked}
        if order is not None and "views" in context:  # terms refer to the given order
            context["views"] = Views([X[order.argsort()] for X in views])
        objective = check_objective(self.build(**context, **parameters))
        if order is not None:
            objective = Objective(term.reordered(order) for term in objective.terms)
        solution = solve(objective, views, n_clusters, **options)
        solution.variables["formula"] = str(objective)
        return solution
