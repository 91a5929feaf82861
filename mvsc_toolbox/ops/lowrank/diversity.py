"""The Z-step with an HSIC term that pushes the views' representations apart."""

from ...core.arrays import Array, namespace
from ..linalg.accuracy import cheapest
from ..linalg.completion import Completion
from ..linalg.semidefinite import solve_damped
from .self_representation import SelfRepresentation

_SERIES_UP_TO = 0.12  # the ratio of terms up to which the series wins


class DiverseZStep:
    """Solve (ρI + μXᵀX) Z_v + β Z_v K = Xᵀ(μ(X − E) + Y) + ρM, with K = Σ_{u≠v} H Z_uᵀZ_u H.

    In a complete basis Q of eigenvectors of XᵀX the left factor is diagonal, and K is unchanged.
    The solution is the plain Z-step plus a correction, which fades as ρ grows.
    """

    def __init__(self, data: SelfRepresentation, beta: float) -> None:
        self.data, self.beta = data, beta
        V, _, N = data.shape
        self.bases = [Completion(Qt) for Qt in data.Qt]
        self.rotated = data.zeros(data.shape)  # each Z_v in its basis
        self.grams = [data.zeros((N, N)) for _ in range(V)]  # H Z_vᵀZ_v H
        self.bounds = [0.0] * V  # on their eigenvalues

    def __call__(self, v: int, M: Array, Z: Array, mu: float, rho: float) -> None:
        """Set Z to view v's solution, and update its residual."""
        data, xp = self.data, self.data.xp
        rotated, s, rank = self.rotated[v], data.s[v][:, None], len(data.s[v])
        weights = xp.full((len(Z), 1), self.beta / rho, Z.dtype)
        weights[:rank] /= 1 + mu / rho * s * s
        ratio = float(weights.max()) * (sum(self.bounds) - self.bounds[v])

        target = self.bases[v].times(M, out=data.spare[v])
        data.correction(v, xp.subtract(target[:rank], rotated[:rank], out=rotated[:rank]), mu, rho)
        rotated[rank:] = 0
        rotated += target

        del self.grams[v]
        K = sum(self.grams[1:], self.grams[0])
        correction = _correction(rotated, weights, K, ratio, data.precision)
        data.move(v, correction[:rank])
        rotated += correction
        self.bases[v].transpose_times(rotated, out=Z)

        influence = ratio + self.beta / rho * max(self.bounds[v], 1)  # on the other views' steps
        centred = cheapest(rotated, influence, data.precision)
        centred = centred - centred @ xp.full((len(Z), 1), 1 / len(Z), centred.dtype)
        self.grams.insert(v, centred.T @ centred)
        self.bounds[v] = _largest_eigenvalue(self.grams[v])


def _correction(plain: Array, weights: Array, K: Array, ratio: float, precision: float) -> Array:
    """Solve D + weights·((plain + D) K) = 0, where `ratio` is about the norm of that operator."""
    xp = namespace(plain)
    if ratio < _SERIES_UP_TO:
        scale = float(xp.linalg.norm(plain)) or 1.0
        term, total, size, opposite = plain, None, 1.0, -weights
        while True:
            term = cheapest(term, size * ratio, precision)
            K = K.astype(term.dtype, copy=False)
            term = term @ K
            term *= opposite.astype(term.dtype)
            total = term if total is None else xp.add(total, term, out=total)
            previous, size = size, float(xp.linalg.norm(term)) / scale
            if size * ratio <= precision / 20:  # the passes add their errors up
                return total
            if not size <= previous / 2:  # the estimate of the ratio was too low, or NaN
                break
    solution = solve_damped(K.astype(plain.dtype, copy=False), weights, plain)
    return xp.subtract(solution, plain, out=solution)


def _largest_eigenvalue(gram: Array) -> float:
    """Estimate it by a few power steps from the column with the largest diagonal entry."""
    xp = namespace(gram)
    vector, length = gram[int(gram.diagonal().argmax())], 0.0
    for _ in range(4):
        if not (length := float(xp.linalg.norm(vector))):
            break
        vector = gram @ (vector / length)
    return 1.2 * length
