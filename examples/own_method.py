"""Add an iterative method in one file, and compare it with a built-in one."""

import numpy as np

import mvsc_toolbox as mv


@mv.register("reweighted", "Reweighted mean", dense_arrays=(1, 4))
def reweighted(views: mv.Views, n_clusters: int, *, power: float = 16.0) -> mv.Solution:
    """Find the affinity whose summed distance from the views' similarities is least."""
    graphs = [np.abs(X @ X.T) ** power for X in views]
    weights, passes = np.full(len(views), 1 / len(views)), mv.Passes("Reweighted mean", 200)
    for _ in passes:
        S = sum(weight * graph for weight, graph in zip(weights, graphs))
        distances = np.array([np.linalg.norm(S - graph) for graph in graphs]) + 1e-12
        previous, weights = weights, (1 / distances) / (1 / distances).sum()
        passes.record(converged=abs(weights - previous).max() < 1e-4, objective=distances.sum())
    return mv.Solution(affinity=S, passes=passes, variables={"weights": weights})


if __name__ == "__main__":
    data = mv.load_digit_views(150)
    print("View weights:", mv.cluster(data.views, 10, "reweighted").variables["weights"])
    print(mv.benchmark(data, [{"method": "reweighted", "power": [8, 32]}, "spc"], repeats=3))
