"""Choose the basis of Z and the form of the constraint from what the terms promise."""

from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.validation import check_matrix, view_name
from ...core.views import Views
from ...ops.linalg.factor import Factor, factor_view, factor_views
from ..errors import Error
from ..landmarks import leading_factors
from ..objective import Objective
from ..penalties import Penalty
from .backend import Backend
from .basis import Basis, FourierBasis, Subspace
from .constraint import Constraint
from .feature_constraint import FeatureConstraint
from .frames import Frame, IdentityFrame

_COMPRESSED_BELOW = 0.9  # the share of N up to which a joint row space saves time


def make_constraint(
    objective: Objective, views: Views, dictionary: Any, landmarks: Array | None, backend: Backend
) -> tuple[Basis, Constraint]:
    """Factor the dictionary: the views if it is None, "identity", or a matrix for each view."""
    samples = views if landmarks is None else [X[landmarks] for X in views]
    frames: list[Frame]
    if isinstance(dictionary, str):
        basis = _basis(objective, views[0].shape[1], [], backend)
        frames = [IdentityFrame(X, basis, backend) for X in samples]
    else:
        if dictionary is not None:
            factors = factor_views(Views(dictionary, device=views.device))
        elif landmarks is None:
            factors = views.cached(factor_views)
        else:
            factors = views.cached(leading_factors, tuple(landmarks.tolist()))
        basis = _basis(objective, len(factors[0].Q), factors, backend)
        columns = landmarks if dictionary is None else np.arange(0)
        frames = [Frame(factor, basis, backend, columns) for factor in factors]
        for frame, X in zip(frames, samples) if dictionary is not None else ():
            frame.represent(X)
    error = objective.of_kind(Error)[0]
    stays_inside = error.scales_columns and frames[0].outside is None
    return basis, (Constraint if stays_inside else FeatureConstraint)(frames, error)


def check_dictionary(dictionary: Any, views: Views) -> Any:
    """Return None, "identity", or one float64 matrix of atoms for each view."""
    widths = [X.shape[1] for X in views]
    if dictionary is None:
        return None
    if isinstance(dictionary, str):
        if dictionary != "identity":
            raise ValueError(f"Unknown dictionary {dictionary!r}. Pass 'identity' or matrices.")
        if len(set(widths)) > 1:
            raise ValueError(
                f"With dictionary='identity' the views are stacked, but they have {widths} "
                "columns. Pass graphs of one size."
            )
        return dictionary
    atoms = [check_matrix(A, f"The dictionary of {view_name(v)}") for v, A in enumerate(dictionary)]
    if [A.shape for A in atoms] != [(atoms[0].shape[0] if atoms else 0, d) for d in widths]:
        raise ValueError(
            f"The dictionary has the shapes {[A.shape for A in atoms]}. Pass a matrix for each "
            f"view, with the same number of atoms in rows, and {widths} columns."
        )
    return atoms


def is_compressed(objective: Objective, length: int, rank: int) -> bool:
    """Tell whether Z is held in the dictionaries' joint row space, of at most this `rank`."""
    on_z = [term for term in objective.terms if not isinstance(term, Error)]
    return all(term.rotation_invariant for term in on_z) and 0 < rank < _COMPRESSED_BELOW * length


def _basis(objective: Objective, length: int, factors: list[Factor], backend: Backend) -> Basis:
    if is_compressed(objective, length, sum(len(factor.s) for factor in factors)):
        joint = factor_view(np.hstack([factor.Q for factor in factors]), backend.device)
        return Subspace(backend.array(joint.Q.T).T)
    penalties = objective.of_kind(Penalty)
    if any(term.takes_fourier for term in penalties) and all(
        term.takes_fourier or term.rotation_invariant for term in penalties
    ):
        return FourierBasis(length)
    return Basis(length)
