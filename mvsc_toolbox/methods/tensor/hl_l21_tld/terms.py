"""The three penalties that HL-L21-TLD adds. Each acts on every Z_v alone."""

import numpy as np

from ....core.arrays import Array, namespace, to_host
from ....core.validation import check_integer
from ....models import Penalty
from ....ops.graph.graphs import laplacian, pkn_weights, symmetrized
from ....ops.graph.neighbours import nearest_neighbours
from ....ops.linalg.semidefinite import solve_shifted
from ....ops.proximal import column_scales, shrink_squared_l1


class LearnedGraph(Penalty):
    """Σ_v tr(Z_v L_v Z_vᵀ), where L_v belongs to the neighbours in the previous pass's affinity."""

    name, symbol = "graph", "sum_v tr(Z_v L(Z_v) Z_v')"
    _laplacians: tuple[Array, ...] = ()  # none in the first pass

    def __init__(self, n_neighbours: int, *, released: bool) -> None:
        self.n_neighbours, self.released = check_integer(n_neighbours, "n_neighbours"), released

    def prox(self, A: Array, tau: float) -> Array:
        """Return A_v (I + 2τL_v)⁻¹ for every view, and build the next pass's graphs."""
        for v, L in enumerate(self._laplacians):
            A[:, :, v] = solve_shifted(2 * tau * L, A[:, :, v])
        self._laplacians = tuple(map(self._laplacian, range(A.shape[2])))
        return A

    def value(self, Z: Array) -> float:
        """Return the term with the graphs of this Z."""
        pairs = zip(Z.transpose(2, 0, 1), self._laplacians)
        return self.state.gain * sum(float((Z_v @ L * Z_v).sum()) for Z_v, L in pairs)

    def _laplacian(self, v: int) -> Array:
        points = to_host(self.state.affinity([self.state.Z(v)])).T
        nearest, squared = nearest_neighbours(points, self.n_neighbours + 1)
        graph = np.zeros((len(points),) * 2)
        np.put_along_axis(graph, nearest, pkn_weights(squared / 4, original=self.released), axis=1)
        return self.state.backend.array(laplacian(symmetrized(graph)))


class ColumnSparsity(Penalty):
    """Σ_v ‖Z_v‖₂,₁, the sum of the columns' lengths."""

    name, symbol = "columns", "sum_v ||Z_v||_2,1"

    def prox(self, A: Array, tau: float) -> Array:
        """Shorten every column by tau."""
        A *= column_scales(_lengths(A), tau)
        return A

    def value(self, Z: Array) -> float:
        """Return the sum of the lengths."""
        return self.state.gain * float(_lengths(Z).sum())


def _lengths(Z: Array) -> Array:
    return namespace(Z).einsum("ijv,ijv->vj", Z, Z).T ** 0.5


class ExclusiveRows(Penalty):
    """The sum of ‖row‖₁² over the rows of all Z_v, which lets few entries of a row survive."""

    name, symbol = "rows", "sum_v sum_i ||Z_v[i]||_1^2"

    def prox(self, A: Array, tau: float) -> Array:
        """Soft-threshold each row, at a level that its largest entries set."""
        for columns in A.transpose(2, 1, 0):
            columns[...] = shrink_squared_l1(columns, 2 * tau * self.state.gain)
        return A

    def value(self, Z: Array) -> float:
        """Return the sum of the squares."""
        return float(((self.state.gain * abs(Z).sum(axis=1)) ** 2).sum())
