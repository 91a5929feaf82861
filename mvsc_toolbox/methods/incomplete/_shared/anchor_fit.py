"""What PSIMVC-PG and FIMVC-VIA share: each view is fitted by B_v Z, where it is present."""

import numpy as np

from ....core.arrays import Array
from ....core.filling import fill_rows
from ....core.loop import Passes
from ....core.scaling import squared_norms, unit_rows
from ....core.solution import Solution
from ....core.validation import check_integer
from ....core.views import Views
from ....ops.graph.graphs import EPS
from ....ops.graph.neighbours import fastest_storage
from ....ops.graph.partitions import one_hot
from ....ops.linalg.svd import svd
from ....ops.proximal import project_simplex
from .filled_kmeans import start_labels


class AnchorFit:
    """The graph Z (m x N), and its products `XZ` with each view X_v (d_v x N).

    The `original` starts from the first m samples, and otherwise Z starts from k-means. With
    `centred`, X_v is measured from the mean of its present samples; a sparse view stays sparse.
    """

    def __init__(
        self,
        views: Views,
        m: int,
        n_clusters: int,
        rng: np.random.Generator,
        original: bool,
        centred: bool = False,
    ) -> None:
        self.views, self.mask = [fastest_storage(X) for X in views], views.mask
        self.means = fill_rows(views, "mean" if centred else "zero")
        self.squares = [squared_norms(X).sum() for X in self.views]
        self.squares -= self.mask.sum(axis=0) * [mean @ mean for mean in self.means]
        self.n_clusters, self.original = n_clusters, original
        if original:
            self._set(np.eye(m, views.n_samples))
        else:
            self._set(one_hot(start_labels(views, m, n_clusters, rng), m).T)

    def update(self, bases: list[Array], weights: Array, ridge: float = 0.0) -> Array:
        """Minimise Σ_v w_v‖X_v − B_v Z D_v‖² + ridge·‖Z‖² over Z, and return the squared norms."""
        targets = sum(X @ (w * B) for X, B, w in zip(self.views, bases, weights))
        targets -= self.mask @ [w * mean @ B for mean, B, w in zip(self.means, bases, weights)]
        self._set(project_simplex(targets / (ridge + self.mask @ weights)[:, None]).T)
        residuals = []
        for square, XZ, B, present in zip(self.squares, self.XZ, bases, self.mask.T):
            ZZ = (self.Z * present) @ self.Z.T
            # With too few features, B's columns are not orthonormal. Zero features would fix that.
            fitted = np.vdot(B.T @ B, ZZ) if self.original else ZZ.trace()
            residuals.append(max(square - 2 * np.vdot(XZ, B) + fitted, EPS * max(fitted, 1)))
        return np.array(residuals)

    def solution(self, passes: Passes, **variables: object) -> Solution:
        """Embed the samples by the left singular vectors of Zᵀ."""
        U, sigma, Vt = svd(self.Z.T)
        U = U[:, : self.n_clusters]
        # The released code also clusters the columns that rounding chooses.
        used = U if self.original else U[:, sigma[: self.n_clusters] > 1e-8 * sigma[0]]
        return Solution(
            embedding=unit_rows(used),
            passes=passes,
            variables={"Z": self.Z, "U": U, "V": Vt.T, **variables},
            sample_axes={"Z": (1,), "U": (0,)},
        )

    def _set(self, Z: Array) -> None:
        parts = zip(self.views, self.means, (Z @ self.mask).T)
        self.Z, self.XZ = Z, [(Z @ X).T - np.outer(mean, mass) for X, mean, mass in parts]


def anchor_count(n_anchors: int | None, n_clusters: int, n_samples: int) -> int:
    """Validate `n_anchors`, which is the number of clusters by default."""
    if n_anchors is None:
        return n_clusters
    return check_integer(n_anchors, "n_anchors", n_clusters, n_samples)


def record_objective(passes: Passes, objective: float, tol: float) -> None:
    """Close a pass by the released stopping rule, of which the last pass is a part."""
    before = passes.history.get("objective", [])[-1:]
    settled = any(abs(objective - x) < tol * x or objective < 1e-10 for x in before)
    passes.record(settled or passes.n_iter == passes.max_iter, objective=objective)
