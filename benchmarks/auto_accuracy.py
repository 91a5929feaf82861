"""ACC of `auto` and `anchor_tensor` beside scikit-learn's SpectralClustering, on shuffled samples.

MVSC_DATA=folder python benchmarks/auto_accuracy.py [nine] [harder] [stress] [--estimate-k]
"""

import argparse
import warnings

import numpy as np
from stress_sets import MAKERS

import mvsc_toolbox as mv

REAL = {
    "nine": "msrc bbcsport 3sources 100leaves handwritten yale orl yaleb coil20",
    "harder": "scene15 citeseer cora hdigit",
}
STRESS = {maker.__name__: maker for maker in MAKERS}


def peer(views, n_clusters, seed=0, **options):
    """Cluster the concatenated unit-length views on scikit-learn's 10-neighbour graph."""
    from scipy.sparse import issparse
    from sklearn.cluster import SpectralClustering
    from sklearn.preprocessing import normalize

    X = np.hstack([normalize(X.toarray() if issparse(X) else X) for X in views])
    model = SpectralClustering(n_clusters, affinity="nearest_neighbors", random_state=seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # a graph that is not connected
        return model.set_params(**options).fit_predict(X)


def shuffled(name, seed):
    rng = np.random.default_rng(seed)
    if name in STRESS:
        return STRESS[name](rng)
    data = mv.fetch_dataset(name)
    order = rng.permutation(len(data.labels))
    return [X[order] for X in data.views], data.labels[order]


def score(name, method, seed):
    views, truth = shuffled(name, seed)
    k = len(np.unique(truth))
    if method == "true k":
        return k
    if method == "estimated k":
        return mv.cluster(views, max_clusters=max(50, 3 * k // 2), random_state=seed).n_clusters
    if method == "peer":
        return mv.evaluate(truth, peer(views, k, seed))["acc"]
    return mv.evaluate(truth, mv.cluster(views, k, method, random_state=seed).labels)["acc"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", default=list(REAL), help="nine, harder or stress")
    parser.add_argument("--methods", nargs="+", default=["peer", "auto", "anchor_tensor"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0], help="average over these")
    parser.add_argument("--estimate-k", action="store_true", help="report k instead of ACC")
    options = parser.parse_args()
    columns = ["true k", "estimated k"] if options.estimate_k else options.methods

    def show(name, row):
        print(f"| {name} |", *(f"{x:{'.3g' if options.estimate_k else '.3f'}} |" for x in row))

    for group in options.groups:
        print(f"\n| {group} | {' | '.join(columns)} |\n|---|{'---:|' * len(columns)}")
        rows = []
        for name in STRESS if group == "stress" else REAL[group].split():
            scores = [[score(name, column, seed) for column in columns] for seed in options.seeds]
            rows.append(np.mean(scores, axis=0))
            show(name, rows[-1])
        if not options.estimate_k:
            show("**mean**", np.mean(rows, axis=0))


if __name__ == "__main__":
    main()
