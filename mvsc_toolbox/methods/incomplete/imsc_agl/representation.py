"""The constraint X = XZ + E, through the Gram matrix for as long as E is zero."""

import numpy as np

from ....core.arrays import Array, Matrix
from ....ops.linalg.distances import inner_products
from ....ops.proximal import soft


class SelfRepresentation:
    """E and the multiplier C of one view X (d x n), which is given with samples in rows.

    C is held as XY − B, where B sums up the errors, and `XC` is XᵀC.
    """

    def __init__(self, rows: Matrix) -> None:
        self.rows, self.gram = rows, inner_products(rows)
        self.identity = np.eye(len(self.gram))
        self.inverse = np.linalg.inv(self.gram + 2 * self.identity)
        self.Y, self.XC = np.zeros((2, *self.gram.shape))
        self.B: Array | None = None
        self.XE: Array | float = 0.0

    def update(self, other_terms: Array, lambda2: float, mu: float) -> tuple[Array, float]:
        """Solve (XᵀX + 2I)Z = Xᵀ(X − E + C/μ) + `other_terms`, and then update E and C.

        Returns Z, and λ₂‖E‖₁ + ‖X − XZ − E‖².
        """
        rest = self.XC / mu - self.XE + other_terms
        Z = self.inverse @ (self.gram + rest)
        D, GD = self.identity - Z, 2 * Z - rest  # X − XZ = XD, and GD = XᵀXD by the equation above
        self.Y += mu * D
        self.XC += mu * GD
        misfit = np.vdot(D, GD)
        # No entry of C is larger than the length of its column.
        if self.B is None and np.einsum("ij,ij->j", self.Y, self.XC).max() <= lambda2**2:
            return Z, misfit
        C = self.rows.T @ self.Y
        self.B = np.zeros_like(C) if self.B is None else self.B
        E = soft(C - self.B, lambda2) / mu
        self.XE = self.rows @ E
        self.B += mu * E
        self.XC -= mu * self.XE
        return Z, lambda2 * abs(E).sum() + misfit - 2 * np.vdot(D, self.XE) + np.vdot(E, E)
