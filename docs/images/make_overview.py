"""Draw overview.png, the picture of the README."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import mvsc_toolbox as mv

data = mv.load_digit_views(300)
result = mv.cluster(data, 10, "tmscdse")

figure = plt.figure(figsize=(10.5, 3), layout="constrained")
inputs, affinity, clusters = figure.subfigures(1, 3, width_ratios=[1, 1.35, 1.25])

inputs.suptitle("Three views of handwritten digits")
shown = [np.flatnonzero(data.labels == digit)[0] for digit in (0, 2, 4, 7)]
pixels, gradients, ink = (X[shown] for X in data.views)
axes = inputs.subplots(3, len(shown), subplot_kw={"xticks": [], "yticks": []})
for i, (top, middle, bottom) in enumerate(axes.T):
    top.imshow(pixels[i].reshape(8, 8), cmap="Greys")
    middle.imshow(gradients[i, 64:].reshape(8, 8), cmap="RdBu")
    bottom.stairs(ink[i], fill=True, color="0.4")
    bottom.set_box_aspect(1)
for ax, name in zip(axes[:, 0], ("pixels", "gradients", "ink")):
    ax.set_ylabel(name)

affinity.suptitle("One affinity, learned by TMSCDSE")
mv.plotting.plot_affinity(result, ax=affinity.subplots())

clusters.suptitle("Its embedding, and the true digits")
mv.plotting.plot_embedding(result, data.labels, legend_title="Digit", ax=clusters.subplots())

figure.savefig(Path(__file__).with_name("overview.png"), dpi=110)
