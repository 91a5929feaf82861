"""Terms, and their weighted sums."""

import copy
import numbers
from collections import Counter
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from ..core.arrays import Array
from ..core.validation import check_choice, check_number

if TYPE_CHECKING:
    from .state import State

T = TypeVar("T")


class _Summand:
    """What can be added, scaled and printed."""

    __array_ufunc__ = None  # so that a NumPy number times a term is a term
    terms: tuple["Term", ...]

    def __add__(self, other: Any) -> "Objective":
        if isinstance(other, _Summand):
            return Objective(self.terms + other.terms)
        if isinstance(other, numbers.Real) and other == 0:  # the start of sum()
            return Objective(self.terms)
        raise TypeError(
            f"Only terms can be added to an objective, not {other!r}. Call a term's class, as in "
            "L21(), and give a rule to a penalty, as in TubalNorm(rule)."
        )

    __radd__ = __add__

    def __mul__(self, factor: Any) -> Self:
        raise NotImplementedError

    def __rmul__(self, factor: Any) -> Self:
        return self * factor

    def __truediv__(self, divisor: float) -> Self:
        return self * (1 / check_number(divisor, "A term's divisor", above=True))

    def __repr__(self) -> str:
        return " + ".join(
            term.symbol if term.weight == 1 else f"{term.weight:g} * {term.symbol}"
            for term in self.terms
        )


class Term(_Summand):
    """One term of an objective. A new kind of term derives from `Penalty`, `Error` or `Smooth`.

    Attributes
    ----------
    weight : float
        ``0.1 * term`` is a copy of the term with a tenth of its weight.
    name : str
        The name of the weight as a parameter of `cluster` and `benchmark`; see `named`.
    symbol : str
        How the term prints.
    state : State
        The running problem. The solver works on a copy of the term that has this attribute.
    rotation_invariant : bool
        A promise that the term keeps its value if all Z_v are multiplied from the left by one
        orthogonal matrix. The solver may then work in a cheaper basis. The default is False.
    order_sensitive : bool
        Whether the term needs similar samples side by side. The default is True.
    """

    weight: float = 1.0
    name: str = "term"
    symbol: str = "f(Z)"
    state: "State"
    rotation_invariant: bool = False
    order_sensitive: bool = True
    _is_named = False
    # What holds for any term. A class that changes the mathematics falls back on these.
    _plain: ClassVar[dict[str, Any]] = {"rotation_invariant": False, "order_sensitive": True}

    def __init_subclass__(cls) -> None:
        if "_plain" not in vars(cls) and {"prox", "quadratic"} & vars(cls).keys():
            for name in cls._plain.keys() - vars(cls).keys():
                setattr(cls, name, cls._plain[name])

    @property
    def terms(self) -> tuple["Term", ...]:  # type: ignore[override]
        """The term itself, as the only one of a sum."""
        return (self,)

    def __mul__(self, factor: Any) -> Self:
        return self._replace(weight=self.weight * check_number(factor, "A term's weight"))

    def named(self, name: str) -> Self:
        """Return a copy whose weight has this `name`. Terms may share a name."""
        if not (isinstance(name, str) and name.isidentifier()):
            raise ValueError(f"{name!r} cannot name a parameter. Use a word such as 'lam'.")
        return self._replace(name=name, _is_named=True)

    def reordered(self, order: Array) -> Self:
        """Return the term for the samples taken in `order`.

        `cluster` changes the order of the samples. A term that holds data about them overrides
        this.
        """
        return self

    def start(self, state: "State") -> Self:
        """Return the copy of the term that one run uses, and may change."""
        return self._replace(state=state)

    def _take_functions(self, **functions: Callable[..., Any] | None) -> None:
        """Use the functions that are given in place of the methods of their names."""
        for name, function in functions.items():
            if function is not None and not callable(function):
                raise TypeError(f"{name}={function!r} is not a function.")
        vars(self).update({name: f for name, f in functions.items() if f is not None})

    def _replace(self, **attributes: Any) -> Self:
        changed = copy.copy(self)
        vars(changed).update(attributes)
        return changed


class Objective(_Summand):
    """A sum of terms. Build it with ``+`` and ``*``.

    It needs exactly one error term and at least one penalty. Pass it to `solve`, or as the method
    to `cluster`, `MultiViewClustering` or `benchmark`.
    """

    def __init__(self, terms: Iterable[Term]) -> None:
        from .errors import Error

        self.terms = tuple(terms)
        if len(errors := self.of_kind(Error)) > 1:
            raise ValueError(
                f"The objective has two error terms, {errors[0]} and {errors[1]}, but there is one "
                "error E. Keep one, or write the proximal map of their sum as Error(prox)."
            )

    def __mul__(self, factor: Any) -> "Objective":  # type: ignore[override]
        return Objective(term * factor for term in self.terms)

    def of_kind(self, kind: type[T]) -> list[T]:
        """Return the terms that are of the class `kind`."""
        return [term for term in self.terms if isinstance(term, kind)]

    def named(self, name: str) -> "Objective":
        """Return a copy in which all terms share one weight of this `name`."""
        return Objective(term.named(name) for term in self.terms)

    @property
    def names(self) -> list[str]:
        """The name of each term's weight. A default name that repeats gets a number."""
        seen = Counter(term.name for term in self.terms if term._is_named)
        names = []
        for term in self.terms:
            seen[term.name] += 1
            is_free = term._is_named or seen[term.name] == 1
            names.append(term.name if is_free else f"{term.name}_{seen[term.name]}")
        return names

    @property
    def weights(self) -> dict[str, float]:
        """The terms' weights by name."""
        weights: dict[str, float] = {}
        for name, term in zip(self.names, self.terms):
            if weights.setdefault(name, term.weight) != term.weight:
                raise ValueError(
                    f"The terms named {name!r} have the weights {weights[name]:g} and "
                    f"{term.weight:g}. Give them one weight, or different names."
                )
        return weights

    def with_weights(self, **weights: float) -> "Objective":
        """Return a copy in which the named weights have new values."""
        for name in weights:
            check_choice(name, "weight", self.weights)
        return Objective(
            term._replace(weight=check_number(weights.get(name, term.weight), name))
            for name, term in zip(self.names, self.terms)
        )


def check_objective(objective: Any) -> Objective:
    """Return `objective` if it is a sum of terms that can be solved."""
    from .errors import Error
    from .penalties import Penalty
    from .smooth import Smooth

    if not isinstance(objective, _Summand):
        raise TypeError(
            f"{objective!r} is not an objective. Add up terms, as in TubalNorm() + 0.1 * L21()."
        )
    objective = Objective(objective.terms)
    for term in objective.terms:
        if not isinstance(term, Penalty | Error | Smooth):
            raise TypeError(f"Derive {type(term).__name__} from Penalty, Error or Smooth.")
    if not objective.of_kind(Error):
        raise ValueError(f"The objective {objective} has no error term. Add one, such as L21().")
    if not objective.of_kind(Penalty):
        raise ValueError(f"The objective {objective} has no penalty. Add one, such as TubalNorm().")
    return objective
