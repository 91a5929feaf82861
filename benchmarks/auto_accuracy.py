"""ACC of `auto` and `anchor_tensor` beside scikit-learn's SpectralClustering, on shuffled samples.

MVSC_DATA=folder python benchmarks/auto_accuracy.py [nine] [harder] [stress] [held-out]

The method "rivals" is the best of the peer, concat_pca, lmvsc, cotrain and uomvsc.
"""

import argparse
import os
import warnings
from pathlib import Path

import numpy as np
from stress_sets import MAKERS

import mvsc_toolbox as mv

REAL = {
    "nine": "msrc bbcsport 3sources 100leaves handwritten yale orl yaleb coil20",
    "harder": "scene15 citeseer cora hdigit WebKB203 CUB LandUse21 BDGP BBC4view",
}
STRESS = {maker.__name__: maker for maker in MAKERS}
RIVALS = ("peer", "concat_pca", "lmvsc", "cotrain", "uomvsc")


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


def held_out():
    from held_out_sets import MAKERS

    return {maker.__name__: maker for maker in MAKERS}


def names_of(group):
    return (
        REAL[group].split() if group in REAL else list(STRESS if group == "stress" else held_out())
    )


def shuffled(name, seed):
    """Return the views and the classes, numbered from 0."""
    rng = np.random.default_rng(seed)
    if name in STRESS:
        return STRESS[name](rng)
    if name in mv.list_datasets() or name in names_of("harder"):
        known = name in mv.list_datasets()
        data = (
            mv.fetch_dataset(name)
            if known
            else mv.load(Path(os.environ["MVSC_DATA"], f"{name}.mat"))
        )
        views, labels = data.views, data.labels
    else:
        views, labels = held_out()[name]()
    order = rng.permutation(len(labels))
    return [X[order] for X in views], np.unique(labels, return_inverse=True)[1][order]


def score(views, truth, method, seed):
    k = truth.max() + 1
    if method == "true k":
        return k
    if method == "estimated k":
        return mv.cluster(views, random_state=seed).n_clusters
    if method == "rivals":
        return max(score(views, truth, rival, seed) for rival in RIVALS)
    if method == "peer":
        return mv.evaluate(truth, peer(views, k, seed))["acc"]
    return mv.evaluate(truth, mv.cluster(views, k, method, random_state=seed).labels)["acc"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", default=list(REAL))
    parser.add_argument("--methods", nargs="+", default=["peer", "auto", "anchor_tensor"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0], help="average over these")
    parser.add_argument("--estimate-k", action="store_true", help="report k instead of ACC")
    options = parser.parse_args()
    columns = ["true k", "estimated k"] if options.estimate_k else options.methods

    def show(name, row):
        cells = (f"{x:{'.3g' if options.estimate_k else '.3f'}} |" for x in row)
        print(f"| {name} |", *cells, flush=True)

    for group in options.groups:
        print(f"\n| {group} | {' | '.join(columns)} |\n|---|{'---:|' * len(columns)}")
        rows = []
        for name in names_of(group):
            draws = ((shuffled(name, seed), seed) for seed in options.seeds)
            scores = [[score(*data, column, seed) for column in columns] for data, seed in draws]
            rows.append(np.mean(scores, axis=0))
            show(name, rows[-1])
        if not options.estimate_k:
            show("**mean**", np.mean(rows, axis=0))


if __name__ == "__main__":
    main()
