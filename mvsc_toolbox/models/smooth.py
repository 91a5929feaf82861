"""The terms that enter the Z-step directly, without a copy of Z."""

from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from ..core.arrays import Array, Matrix, is_sparse, namespace, to_dense
from ..core.validation import check_integer, check_matrix
from ..ops.graph.graphs import laplacian, pkn_graph
from ..ops.linalg.distances import squared_distances
from ..ops.linalg.semidefinite import Eigenproblem
from ..ops.ordering import take_samples
from .landmarks import coarsened
from .objective import Term

if TYPE_CHECKING:
    from .state import State

_MAGNIFICATION = 1000


class Quadratic(NamedTuple):
    """A function of one Z_v: ½ tr(Z K Zᵀ) + ½ c‖Z‖² + ⟨C, Z⟩.

    Attributes
    ----------
    K : N x N array, optional
        Symmetric and positive semidefinite.
    c : float
    C : N x N array, optional
    """

    K: Array | None = None
    c: float = 0.0
    C: Array | None = None


class Smooth(Term):
    """A term that is quadratic in one Z_v while everything else is fixed.

    Derive a class that defines `quadratic` and `value`. Both read the running problem from
    ``self.state``.

    Attributes
    ----------
    constant : bool
        A promise that each view's K is the same in every pass, so that it is decomposed once.
    """

    name, constant = "smooth", False
    _plain: ClassVar[dict[str, Any]] = {**Term._plain, "constant": False}

    def quadratic(self, v: int) -> Quadratic:
        """Return the term, without its weight, as a function of Z_v for the next Z-step."""
        raise TypeError(f"{type(self).__name__} must define quadratic(v).")

    def value(self) -> float:
        """Return the term's value, without its weight, for the history."""
        raise TypeError(f"{type(self).__name__} must define value() for exact_history=True.")


class GraphSmoothness(Smooth):
    """Σ_v tr(Z_v L_v Z_vᵀ): samples that are linked in a graph get similar columns of Z_v.

    Parameters
    ----------
    L : N x N matrix, or a list with one per view, optional
        The graph's Laplacian, dense or sparse, in the order of your samples. By default that of
        each view's neighbour graph.
    n_neighbours : int
        The neighbours of each sample in the default graphs.
    """

    name, symbol = "graph", "sum_v tr(Z_v L_v Z_v')"
    constant, rotation_invariant, order_sensitive = True, True, False
    _doubled: list[Array]  # 2 L_v

    def __init__(self, L: Any = None, *, n_neighbours: int = 10) -> None:
        self.n_neighbours = check_integer(n_neighbours, "n_neighbours")
        is_many = isinstance(L, list | tuple) and all(getattr(item, "ndim", 0) == 2 for item in L)
        given = [] if L is None else L if is_many else [L]
        self.laplacians = [_check_laplacian(matrix) for matrix in given]

    def reordered(self, order: Array) -> Self:
        return self._replace(
            laplacians=[take_samples(L, order, (0, 1), "L") for L in self.laplacians]
        )

    def start(self, state: "State") -> Self:
        views, columns = state.views, state.landmarks
        n, laplacians = views.n_samples, self.laplacians
        if len(laplacians) not in (0, 1, len(views)) or any(L.shape[0] != n for L in laplacians):
            raise ValueError(
                f"GraphSmoothness has Laplacians of shapes {[L.shape for L in laplacians]}. Pass "
                f"one of shape {(n, n)}, or one for each of the {len(views)} views."
            )
        if not laplacians:
            kept = views if columns is None else [X[columns] for X in views]
            laplacians = [laplacian(pkn_graph(X, self.n_neighbours)) for X in kept]
        elif columns is not None:
            laplacians = coarsened(laplacians, views, columns)
        doubled = [state.backend.array(to_dense(L + L.T)) for L in laplacians]
        return self._replace(state=state, _doubled=doubled * (len(views) // len(doubled)))

    def quadratic(self, v: int) -> Quadratic:
        return Quadratic(K=self._doubled[v])

    def value(self) -> float:
        pairs = zip(self.state.coordinates, self._doubled)
        return self.state.gain * sum(float((Z @ K * Z).sum()) for Z, K in pairs) / 2


def _check_laplacian(L: Any) -> Matrix:
    L = check_matrix(L, "L")
    if L.shape[0] != L.shape[1]:
        raise ValueError(f"L has shape {L.shape}. Pass an N x N Laplacian, or a list of them.")
    if L.diagonal().min() < 0 or (not L.diagonal().any() and abs(L).max() > 0):
        raise ValueError("L is not a Laplacian. For an affinity S, pass diag(S.sum(1)) - S.")
    return L if is_sparse(L) else L.copy()


class Diversity(Smooth):
    """½ Σ HSIC(Z_v, Z_u) over the pairs of views, which pushes them apart, as in TMSCDSE.

    HSIC(Z_v, Z_u) = tr(H Z_vᵀZ_v H Z_uᵀZ_u), where H subtracts the mean of the samples.
    """

    name, symbol = "diversity", "1/2 sum_v<u HSIC(Z_v, Z_u)"
    rotation_invariant, order_sensitive = True, False

    def quadratic(self, v: int) -> Quadratic:
        others = [self._gram(u) for u in range(self.state.shape[2]) if u != v]
        return Quadratic(K=sum(others[1:], others[0]) if others else None)

    def value(self) -> float:
        grams = [self._gram(v) for v in range(self.state.shape[2])]
        total = sum(grams[1:], grams[0])
        return sum(float(((total - K) * K).sum()) for K in grams) / 4

    def _gram(self, v: int) -> Array:
        return self.state.of_view(v, self._centred_gram)

    def _centred_gram(self, state: "State", v: int) -> Array:
        """Return H Z_vᵀZ_v H. Its weight fades as ρ grows, and then float32 is enough."""
        Z = state.coordinates[v]
        size = state.shape[2] * state.gain * float(namespace(Z).linalg.norm(Z)) ** 2
        if state.tolerates_single(self.weight, size / len(Z) ** 0.5):
            Z = Z.astype("float32", copy=False)
        gram = Z.T @ Z
        means = gram.mean(axis=0)
        means -= means.mean() / 2
        gram -= means
        gram -= means[:, None]
        return gram if state.gain == 1 else state.gain * gram


class SpectralEmbedding(Smooth):
    """2 tr(FᵀLF), which favours an affinity with k components, as in TMSCDSE.

    L is the Laplacian of S = Σ_v (|Z_v| + |Z_v|ᵀ)/(2V), and F its first k eigenvectors. F and the
    signs of Z are those of the previous pass.

    Parameters
    ----------
    n_clusters : int
        k.
    """

    name, symbol, order_sensitive = "embedding", "2 tr(F' L F)", False

    def __init__(self, n_clusters: int) -> None:
        self.n_clusters = check_integer(n_clusters, "n_clusters")

    def quadratic(self, v: int) -> Quadratic:
        state, V = self.state, self.state.shape[2]
        if state.is_negligible(self.weight * self.n_clusters / V / state.gain**0.5):  # C's norm
            return Quadratic()
        # The term fades as ρ grows. Eigenvectors magnify rounding, so they stay exact for longer.
        of_f, dtype = (
            "float32" if state.tolerates_single(self.weight, size) else state.backend.dtype
            for size in (_MAGNIFICATION, 1)
        )
        P, signs = state.of_pass(_embedding, self.n_clusters, of_f)
        return Quadratic(C=state.backend.xp.multiply(P, signs[v], dtype=dtype))

    def value(self) -> float:
        P, _ = self.state.of_pass(_embedding, self.n_clusters, self.state.backend.dtype)
        return self.state.gain * float((self.state.affinity() * P).sum()) / 2


def _embedding(state: "State", n_clusters: int, dtype: str) -> tuple[Array, list[Array]]:
    """Return the squared distances between the rows of F, over V, and the signs of each Z_v."""
    xp, columns, signs = state.backend.xp, state.landmarks, []

    def entries(v: int) -> Array:
        Z = state.basis.expand(state.coordinates[v].astype(dtype, copy=False))
        signs.append((Z > 0).view("int8") - (Z < 0).view("int8"))
        return Z

    S = state.affinity(map(entries, range(state.shape[2])))
    if columns is None:
        F = Eigenproblem(-laplacian(S)).vectors(n_clusters)
        return squared_distances(F / state.shape[2] ** 0.5), signs
    columns = xp.asarray(columns)
    known = Eigenproblem(-laplacian(S[columns])).vectors(n_clusters)
    known /= (state.gain * state.shape[2]) ** 0.5
    F = S @ known / xp.maximum(S.sum(axis=1, keepdims=True), 1e-30)  # the mean of its landmarks
    F[columns] = known
    del S
    return squared_distances(F, known), signs


class Consensus(Smooth):
    """Σ_v ‖Z_v − C‖², where C is the mean of the Z_v in the previous pass."""

    name, symbol = "consensus", "sum_v ||Z_v - mean(Z)||_F^2"
    rotation_invariant, order_sensitive = True, False

    def quadratic(self, v: int) -> Quadratic:
        return Quadratic(c=2.0, C=-2 * self.state.of_pass(_mean))

    def value(self) -> float:
        return self.state.gain * float(((self.state.coordinates - _mean(self.state)) ** 2).sum())


def _mean(state: "State") -> Array:
    return state.coordinates.mean(axis=0)
