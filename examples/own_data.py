"""Cluster your own unlabelled views, label new samples, and save the result."""

import numpy as np
from sklearn.datasets import load_wine

import mvsc_toolbox as mv

# One matrix per view, a row per sample: here two groups of measurements of the same wines.
measurements = load_wine().data
known, new = measurements[::2], measurements[1::2]

result = mv.cluster([known[:, :6], known[:, 6:]], n_clusters=3)
print(result.variables["choice"])
print("Cluster sizes:", np.bincount(result.labels))
print("New samples:  ", np.bincount(result.predict([new[:, :6], new[:, 6:]])))

# The file holds no features. To predict from it, pass keep_features=True.
mv.save_result(result, "wine_result.mat")
print(mv.load_result("wine_result.mat"))
