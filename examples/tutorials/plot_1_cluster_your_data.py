"""
Cluster your own data
=====================

A *view* is one set of measurements of your samples. Here we have two tables about the same 178
wines. We read them, cluster the wines without labels, and draw the result.

The wines are from the UCI Machine Learning Repository (Forina and others), as bundled with
scikit-learn.
"""

# %%
# One file for each view
# ----------------------
# Each file has a row for each sample, and a column that names the sample. With your own files, skip
# this step. The second table is in another order, as real tables often are.

import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from sklearn.datasets import load_wine

import mvsc_toolbox as mv

wines, grapes = load_wine(return_X_y=True, as_frame=True)
wines.index = grapes.index = pd.Index([f"W{i:03}" for i in wines.index], name="wine")

scratch = tempfile.TemporaryDirectory()
folder = Path(scratch.name, "wines")
folder.mkdir()
wines.iloc[:, :6].to_csv(folder / "chemistry.csv")
wines.iloc[:, 6:].sample(frac=1, random_state=0).to_csv(folder / "colour.csv")
print(wines.iloc[:3, :3])

# %%
# Read the files
# --------------
# `~mvsc_toolbox.load` matches the rows by their names. It also reads Excel, MATLAB and NumPy files.
# Always look at the description, to see that the files were read as you meant.

data = mv.load([folder / "chemistry.csv", folder / "colour.csv"])
print(data.describe())

# %%
# Cluster
# -------
# The default method, ``auto``, needs no tuning. It scales the features itself, so their units do
# not matter. If you leave out the number of clusters, it makes an estimate.

result = mv.cluster(data, n_clusters=3)
clusters = pd.Series(result.labels, result.sample_ids, name="cluster")
print(clusters.value_counts())
print("Estimated number of clusters:", mv.cluster(data).n_clusters)

# %%
# A shell does the same with ``mvsc run chemistry.csv colour.csv -k 3 --out clusters.csv``.
#
# Check the clusters
# ------------------
# For these wines we know the grape. ACC is the share of wines that are in the right cluster. Any
# method of :doc:`/methods` can take the place of ``auto``.

for method in ("auto", "lt_msc", "gmc"):
    scores = mv.evaluate(grapes, mv.cluster(data, 3, method))
    print(f"{method:7} ACC {scores['acc']:.2f}  NMI {scores['nmi']:.2f}")

# %%
# Save the result, and label new samples
# --------------------------------------
# A saved result leaves out the parts that could reveal your features. ``predict`` needs them, so we
# keep them here. Three of the old wines serve as new ones.

mv.save_result(result, folder / "result.mat", keep_features=True)
new = wines.loc[["W000", "W100", "W170"]]
print(mv.load_result(folder / "result.mat").predict([new.iloc[:, :6], new.iloc[:, 6:]]))
scratch.cleanup()

# %%
# Draw the result
# ---------------
# On the left is the affinity: how similar each pair of wines is. Each cluster is a block. On the
# right, each wine is a point, coloured by its true grape.

figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.8), layout="constrained")
figure.get_layout_engine().set(wspace=0.08)
mv.plotting.plot_affinity(result, ax=left)
mv.plotting.plot_embedding(result, grapes, projection="pca", legend_title="Grape", ax=right)
plt.show()
