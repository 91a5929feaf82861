"""What a user asks to compare: a method with its parameters and options is one entry."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import numpy as np

from ..core.filling import FILLS
from ..core.registry import Method, get_method
from ..core.scaling import SCALINGS
from ..core.validation import check_choice, check_integer
from ..pipeline import VARIANTS

SELECTIONS = ("label-free", "best")
_FROM_SCORES = ("comparison", "sensitivity", "views")
FIGURES = (*_FROM_SCORES, "sensitivity-3d", "convergence", "affinity", "embedding")

_CHOICES = {
    "variant": VARIANTS,
    "normalize": SCALINGS,
    "fill": FILLS,
    "order": ("shuffled", "stored"),
    "select": SELECTIONS,
}
_OPTIONS = ("title", "views", "datasets", "repeats", "figures", *_CHOICES)


@dataclass(frozen=True, eq=False)
class Entry:
    """A method, the values to try for each given parameter, and the options of `benchmark`."""

    method: Method
    title: str
    grid: dict[str, list[Any]] = field(default_factory=dict)
    variant: str = "corrected"
    normalize: str | None = None
    order: str = "shuffled"
    views: str | tuple[int, ...] = "all"
    select: str | None = None
    datasets: tuple[str, ...] | None = None
    repeats: int | None = None
    figures: tuple[str, ...] = ()
    fill: str | None = None

    @property
    def needs_fill(self) -> bool:
        """Whether it cannot run on incomplete views as it is. Some of them may miss a sample."""
        return self.fill is None and not (self.method.incomplete and self.views == "all")

    @property
    def axes(self) -> dict[str, list[Any]]:
        """The parameters that take more than one value."""
        return {name: values for name, values in self.grid.items() if len(values) > 1}

    @property
    def shuffled(self) -> bool:
        """Whether the runner must shuffle the samples, since their order could help the method."""
        return (self.variant, self.order) == ("original", "shuffled")

    def points(self) -> list[dict[str, Any]]:
        """Return every combination of the values, the last parameter changing fastest."""
        return [dict(zip(self.grid, values)) for values in product(*self.grid.values())]

    def labels(self, name: str) -> list[Any]:
        """Return a parameter's values, with a short name for each that is not a number."""
        values = self.grid[name]
        return [
            _label(v, f"no. {i + 1}" if values[1:] else "(given)") for i, v in enumerate(values)
        ]

    def audited(self, order: str, precomputed: bool) -> "Entry":
        """Return the original variant, at unit length if its code leaves scaling to the caller."""
        normalize = self.normalize
        if normalize is None and self.method.original_normalize == "none" and not precomputed:
            normalize = "unit" if self.method.normalize == "auto" else self.method.normalize
        return replace(self, variant="original", order=order, normalize=normalize)


def as_list(items: Any) -> list[Any]:
    """Return several items as a list, or one item in a list."""
    return list(items) if isinstance(items, list | tuple) else [items]


def as_options(methods: Any) -> list[dict[str, Any]]:
    """Return each of `methods` as a new dict that has the key "method"."""
    options = [item if isinstance(item, Mapping) else {"method": item} for item in as_list(methods)]
    for item in options or [{}]:
        if "method" not in item:
            raise ValueError(
                f"{item!r} does not name a method. List names or objectives, or dicts with the key "
                "'method', such as {'method': 'lt_msc', 'gamma': [0.1, 1]}."
            )
    return [dict(item) for item in options]


def make_entry(options: Mapping[str, Any], fill: str | None = None) -> Entry:
    """Check one dict of `as_options`. It gets the `fill` if it needs one."""
    method = get_method(options["method"])
    grid, chosen = {}, {}
    for name, value in options.items():
        check_choice(
            name, f"{method.name} parameter or option", [*method.defaults, "method", *_OPTIONS]
        )
        if name in _OPTIONS and value is not None:
            chosen[name] = _option(name, value)
        elif name in method.defaults:
            grid[name] = [value] if name in method.sample_params else _values(name, value)
    title = chosen.pop("title", None)
    entry = Entry(method, title or "", grid, **chosen)
    if fill is not None and entry.needs_fill:
        entry = replace(entry, fill=fill)
    return entry if title else replace(entry, title=_title(entry))


def figure_kinds(figures: Any) -> tuple[str, ...]:
    """Check the argument `figures` of `benchmark`, and return the kinds that it stands for."""
    if isinstance(figures, bool | None):
        return _FROM_SCORES if figures else ()
    kinds = [check_choice(kind, "figure", (*FIGURES, "all")) for kind in as_list(figures)]
    return FIGURES if "all" in kinds else tuple(kinds)


def view_names(views: tuple[int, ...]) -> str:
    """Name views as tables do, counting from 1."""
    return f"view{'s' * (len(views) > 1)} {'+'.join(str(v + 1) for v in views)}"


def _values(name: str, value: Any) -> list[Any]:
    if isinstance(value, np.ndarray | np.generic) and value.ndim < 2:
        value = value.tolist()
    if not isinstance(value, list | tuple | range):
        return [value]
    if not value:
        raise ValueError(f"The grid of {name} is empty. List at least one value, or omit it.")
    return [item.item() if isinstance(item, np.generic) else item for item in value]


def _label(value: Any, otherwise: str) -> Any:
    if isinstance(value, int | float):
        return value
    text = " ".join(str(getattr(value, "__name__", value)).split())
    return otherwise if len(text) > 40 or re.search("<lambda>| at 0x", text) else text


def _option(name: str, value: Any) -> Any:
    if name in _CHOICES:
        return check_choice(value, name, _CHOICES[name])
    if name == "views" and isinstance(value, str):
        return check_choice(value, name, ("all", "best", "each"))
    if name == "views":
        return tuple(check_integer(view, name, 0) for view in _values(name, value))
    if name == "figures":
        return figure_kinds(value)
    if name == "datasets":
        return tuple(as_list(value))
    return check_integer(value, name) if name == "repeats" else str(value)


def _title(entry: Entry) -> str:
    details = [view_names(entry.views)] if isinstance(entry.views, tuple) else []
    if entry.variant == "original":
        details += ["original", "as stored"] if entry.order == "stored" else ["original"]
    details += [f"{entry.fill}-filled"] * bool(entry.fill)
    title = entry.method.title + "-best" * (entry.views == "best")
    return f"{title} ({', '.join(details)})" if details else title
