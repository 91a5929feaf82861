"""What is recorded after each pass."""

from typing import Any

from ..ops.linalg.norms import max_entry
from .state import State


def bounds(state: State) -> dict[str, float]:
    """Return the longest column of each kind of residual. It bounds the entries, at no cost."""
    return {
        name: max(float(part.gaps.max()) for part in parts) ** 0.5
        for name, parts in _residuals(state).items()
    }


def exact_measures(state: State) -> dict[str, float]:
    """Return each residual's largest entry, averaged over the views, and the objective's value."""
    views = range(state.shape[2])
    measures = {
        name: max(sum(max_entry(part.gap(v)) for v in views) for part in parts) / len(views)
        for name, parts in _residuals(state).items()
    }
    return measures | {"objective": _objective_value(state)}


def _residuals(state: State) -> dict[str, list[Any]]:
    if state.copies:
        return {"RE": [state.constraint], "ME": state.copies}
    return {"RE": [state.constraint], "change": state.changes}  # type: ignore[attr-defined]


def _objective_value(state: State) -> float:
    errors, error, Z = state.constraint.errors(), state.error, state.tensor()
    blocks = errors if error.per_view else [state.backend.xp.concatenate(errors)]
    return (
        error.weight * state.gain * sum(error.value(E) for E in blocks)
        + sum(term.weight * term.value(Z) for term in state.penalties if term.weight)
        + sum(term.weight * term.value() for term in state.smooth)
    )
