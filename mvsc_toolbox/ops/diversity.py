"""The Z-step with an HSIC term that pushes the views' representations apart."""

from ..core.arrays import Array, namespace
from .self_representation import SelfRepresentation

# An eigendecomposition and its two rotations cost about as much as this many products.
_MOST_SERIES_TERMS = 12


class DiverseZStep:
    """Solve (ρI + μXᵀX) Z_v + β Z_v K = Xᵀ(μ(X − E) + Y) + ρM, with K = Σ_{u≠v} H Z_uᵀZ_u H.

    In a complete basis Q of eigenvectors of XᵀX the left factor is diagonal, and K is unchanged.
    """

    def __init__(self, data: SelfRepresentation, beta: float) -> None:
        self.data, self.beta = data, beta
        self.bases = [_completed(Qt) for Qt in data.Qt]
        self.rotated = data.zeros(data.shape)  # QᵀZ_v
        self.grams = data.zeros(data.shape)  # H Z_vᵀZ_v H

    def __call__(self, v: int, M: Array, Z: Array, mu: float, rho: float) -> None:
        """Set Z to view v's solution, and update its residual."""
        data, xp = self.data, self.data.xp
        s, rank = data.s[v][:, None], len(data.s[v])
        X = s * data.Qt[v]
        self.grams[v] = 0
        K = self.grams.sum(axis=0)
        K *= self.beta / rho
        C = self.bases[v] @ M
        C[:rank] += (mu / rho * s) * (X - data.E[v] + data.Y[v] / mu)
        diagonal = 1 + data.zeros((len(C), 1))
        diagonal[:rank] += mu / rho * s * s
        rotated = self.rotated[v]
        solve_diagonal_sylvester(diagonal, K, C, rotated)
        xp.matmul(self.bases[v].T, rotated, out=Z)
        xp.subtract(X, s * rotated[:rank], out=data.R[v])
        centred = xp.subtract(rotated, rotated.mean(axis=1, keepdims=True), out=C)
        xp.matmul(centred.T, centred, out=self.grams[v])


def solve_diagonal_sylvester(diagonal: Array, K: Array, C: Array, Z: Array) -> None:
    """Solve diagonal·Z + ZK = C in place, from the guess Z, for K ⪰ 0 and a column diagonal ≥ 1.

    A small K is iterated on, which converges in a few products; a large one is diagonalised.
    """
    xp = namespace(K)
    bound = min(float(xp.linalg.norm(K)), float(abs(K).sum(axis=0).max()))  # on K's eigenvalues
    # Moving half the bound to the diagonal centres the spectrum, which halves the rate.
    rate = bound / (2 + bound)
    accuracy = 500 * float(xp.finfo(K.dtype).eps)
    if rate**_MOST_SERIES_TERMS > accuracy:
        values, vectors = xp.linalg.eigh(K)
        xp.matmul((C @ vectors) / (diagonal + values), vectors.T, out=Z)
        return
    K.reshape(-1)[:: len(K) + 1] -= bound / 2
    inverse = 1 / (diagonal + bound / 2)
    step = Z @ K
    xp.subtract(C, step, out=step)
    step *= inverse
    step -= Z
    Z += step
    wanted = accuracy * float(xp.linalg.norm(Z))
    while rate * float(xp.linalg.norm(step)) > wanted:
        step = step @ K
        step *= -inverse
        Z += step


def _completed(Qt: Array) -> Array:
    """Extend orthonormal rows to a square orthogonal matrix."""
    xp, (rank, n) = namespace(Qt), Qt.shape
    if rank == n:
        return Qt
    return xp.concatenate([Qt, xp.linalg.qr(Qt.T, mode="complete")[0][:, rank:].T])
