"""Graphs on a fixed sparsity pattern, held as plain vectors with one value per edge."""

from collections.abc import Sequence

import numpy as np

from ..._ext.graph_rows import edge_products, project_rows
from ...core.arrays import Array, Matrix


class Edges:
    """The entries that any of some sparse graphs stores, and their mirror images, row by row."""

    def __init__(self, graphs: Sequence[Matrix]) -> None:
        from scipy.sparse import csr_array

        marks = [csr_array((np.ones(S.nnz), S.indices, S.indptr), shape=S.shape) for S in graphs]
        union = sum(marks[1:], marks[0])
        pattern = (union + union.T).tocsr()
        pattern.sort_indices()
        self.n = pattern.shape[0]
        self.starts = pattern.indptr.astype(np.intp)
        self.columns = pattern.indices.astype(np.intp)
        self.rows = np.repeat(np.arange(self.n, dtype=np.intp), np.diff(self.starts))
        self._keys = self.rows * self.n + self.columns

    def positions(self, rows: Array, columns: Array) -> Array:
        """Return where the entries (rows, columns) lie in a vector."""
        return np.searchsorted(self._keys, rows.astype(np.intp) * self.n + columns)

    def mirror(self) -> Array:
        """Return the permutation that transposes a vector."""
        return np.argsort(self.columns, kind="stable")

    def vector(self, graph: Matrix) -> Array:
        """Return one of the graphs as a vector."""
        entries, values = graph.tocoo(), np.zeros(len(self.rows))
        values[self.positions(entries.row, entries.col)] = entries.data
        return values

    def graph(self, values: Array) -> Matrix:
        """Return a vector as a CSR array without stored zeros."""
        from scipy.sparse import csr_array

        graph = csr_array((values, self.columns, self.starts), shape=(self.n, self.n), copy=True)
        graph.eliminate_zeros()
        return graph

    def products(self, A: Array, B: Array) -> Array:
        """Return ABᵀ on the edges."""
        return edge_products(self.rows, self.columns, *map(np.ascontiguousarray, (A, B)))

    def squared_distances(self, F: Array) -> Array:
        """Return the squared distance between the rows of `F` at the ends of each edge."""
        lengths = np.einsum("ij,ij->i", F, F)
        return np.maximum(lengths[self.rows] + lengths[self.columns] - 2 * self.products(F, F), 0)

    def project(self, values: Array, allowed: Array) -> Array:
        """Project each row on the simplex over its `allowed` edges; a row with none is 0."""
        projected = np.where(allowed, values, -np.inf)
        project_rows(self.starts, projected)
        return projected
