"""The table of methods."""

import importlib
import inspect
import os
import pkgutil
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, TypeVar

from .arrays import Array
from .solution import Solution
from .threads import THREADED_FROM
from .validation import check_choice
from .views import Views

Solver = TypeVar("Solver", bound=Callable[..., Solution])

# Keyword arguments that the pipeline fills in, if a method declares them.
_SUPPLIED = ("rng", "variant", "order")


@dataclass(frozen=True)
class Method:
    """A solver and what the pipeline must know about it.

    Attributes
    ----------
    name : str
        What `cluster` takes as `method`.
    solver : callable
        ``solver(views, n_clusters, *, parameters...) -> Solution``. It is handed a generator
        if it declares `rng`, and "corrected" or "original" if it declares `variant`. If it declares
        `order`, it gets the given position of each of its samples, or None if they are as given.
    title : str
        The name in tables and figures.
    dense_arrays : (float, float)
        Peak memory in N x N arrays: so many per view, and so many more. (0, 0) if scalable.
    dense_data : float
        How many dense arrays of the views' own size it makes, even of sparse views.
    data_copies : float
        How many working copies it makes of the views as they are stored.
    sparse : bool
        Whether sparse views are handed over as they are.
    precomputed : bool
        Whether the solver can start from affinities (``views.precomputed``).
    incomplete : bool
        Whether the solver honours ``views.mask``, and so takes views with absent samples.
    order_sensitive : bool or None
        Whether the solver needs similar samples side by side, as a DFT along them does. With
        None it is not known, so the samples are put in that order too. False saves the time.
    accelerated : bool
        Whether the solver honours ``views.device`` and ``views.dtype``.
    threaded_from : int
        The number of samples from which the solver gains from BLAS threads.
    estimates_k : bool
        Whether `n_clusters` may be None.
    normalize, original_normalize : str
        The default scaling of the corrected variant, and the one that the original applies.
    sample_params : dict
        For each parameter that runs over samples, such as a start, the axes that do (of each
        item, for a list). The pipeline reorders it with the views.
    predict : callable, optional
        ``predict(model, views) -> labels`` for new samples, from ``Solution.model``.
    """

    name: str
    solver: Callable[..., Solution]
    title: str
    dense_arrays: tuple[float, float] = (0, 0)
    dense_data: float = 0
    data_copies: float = 0
    sparse: bool = False
    precomputed: bool = False
    incomplete: bool = False
    order_sensitive: bool | None = None
    accelerated: bool = False
    threaded_from: int = THREADED_FROM
    estimates_k: bool = False
    normalize: str = "auto"
    original_normalize: str = "none"
    sample_params: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    predict: Callable[[Mapping[str, Any], Views], Array] | None = None

    @cached_property
    def keywords(self) -> dict[str, Any]:
        """The solver's keyword-only arguments and their defaults."""
        arguments = inspect.signature(self.solver).parameters.values()
        return {a.name: a.default for a in arguments if a.kind is a.KEYWORD_ONLY}

    @property
    def defaults(self) -> dict[str, Any]:
        """The parameters that users may set, and their defaults."""
        return {name: value for name, value in self.keywords.items() if name not in _SUPPLIED}

    @property
    def is_random(self) -> bool:
        """Whether the solver itself, and not only the final k-means, depends on the seed."""
        return "rng" in self.keywords

    def with_defaults(self, params: Mapping[str, Any]) -> dict[str, Any]:
        """Complete `params` with the defaults; an unknown name is an error."""
        for name in params:
            check_choice(name, f"{self.name} parameter", self.defaults)
        return {**self.defaults, **params}


_methods: dict[str, Method] = {}


def register(name: str, title: str | None = None, **traits: Any) -> Callable[[Solver], Solver]:
    """Make the decorated solver a method of `cluster`, the estimator and the runner.

    Parameters
    ----------
    name : str
        What `cluster` takes as `method`. It replaces your own earlier method of that name. The
        name of a built-in method is an error.
    title : str, optional
        The name in tables and figures.
    **traits
        Any other attribute of `mvsc_toolbox.core.registry.Method`.
    """
    if not isinstance(name, str):
        raise TypeError('register needs the method\'s name first, as in @register("my_method").')
    home, caller = _builtin_modules().get(name), sys._getframe(1).f_globals.get("__name__")
    if home:
        traits.setdefault("order_sensitive", False)

    def add(solver: Solver) -> Solver:
        if home and caller != home and solver is not get_method(name).solver:
            raise ValueError(
                f"{name!r} is a built-in method. Give yours another name, such as 'my_{name}'."
            )
        _methods[name] = Method(name, solver, title or name, **traits)
        return solver

    return add


def get_method(name: Any) -> Method:
    """Return the method registered as `name`, or that of an objective or of its function."""
    if isinstance(name, Method):
        return name
    if callable(name) or hasattr(name, "terms"):
        return importlib.import_module("mvsc_toolbox.models.method").as_method(name)
    if isinstance(name, str) and name in _builtin_modules():
        importlib.import_module(_builtin_modules()[name])
    if not (isinstance(name, str) and name in _methods):
        check_choice(name, "method", list_methods())
    return _methods[name]


def list_methods() -> list[str]:
    """Return the names that `cluster` takes as `method`, sorted."""
    return sorted({*_builtin_modules(), *_methods})


@cache
def _builtin_modules() -> dict[str, str]:
    """Map names to modules: the method `name` is ``methods.<family>.name``."""
    package = importlib.import_module("mvsc_toolbox.methods")
    return {
        module.name: f"{package.__name__}.{family.name}.{module.name}"
        for family in pkgutil.iter_modules(package.__path__)
        for module in pkgutil.iter_modules([os.path.join(package.__path__[0], family.name)])
        if not module.name.startswith("_")
    }
