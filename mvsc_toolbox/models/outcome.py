"""From the last pass's variables to a `Solution`."""

from functools import cache, partial

import numpy as np

from ..core.arrays import to_host
from ..core.solution import Solution
from ..ops.graph.spectral import spectral_embedding, summed_affinity
from .landmarks import LARGEST_RETURNED, landmark_embedding, neighbour_model
from .state import State


def gather(state: State, n_clusters: int | None, *, predicts: bool = False) -> Solution:
    """Return Z, E, and what the labels come from. `state` is used up."""
    views, landmarks, (n_rows, m, V) = state.views, state.landmarks, state.shape
    solution = Solution(
        passes=state.passes, variables={"E": cache(state.constraint.stacked_error())}
    )
    state.release()
    if predicts and not views.precomputed:
        solution.model = partial(neighbour_model, views)
    if landmarks is not None:
        solution.variables["landmarks"], solution.positions = landmarks, ("landmarks",)
        solution.variables["Z"] = cache(lambda: to_host(state.tensor()))
        solution.sample_axes["Z"] = (0,) if n_rows == views.n_samples else ()
        if n_clusters is not None and n_rows == views.n_samples:
            solution.embedding = landmark_embedding(map(state.Z, range(V)), landmarks, n_clusters)
            sizes = {"Z": n_rows * m * V, "E": m * sum(X.shape[1] for X in views)}
            for name in (name for name, size in sizes.items() if size > LARGEST_RETURNED):
                del solution.variables[name]
        return solution

    Z = state.tensor()
    solution.variables["Z"], is_square = to_host(Z), n_rows == m
    solution.sample_axes |= {"Z": (0, 1) if is_square else (1,), "E": (1,)}
    if is_square:
        S = summed_affinity(Z.transpose(2, 0, 1))
        solution.affinity = to_host(S).astype(float, copy=False)
        if state.backend.xp is not np and n_clusters is not None:
            solution.embedding = to_host(spectral_embedding(S.astype(float), n_clusters))
    return solution
