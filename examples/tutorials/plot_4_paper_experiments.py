"""
Produce a paper's experiments
=============================

We compare a method of our own with four baselines on four data sets. One call gives the tables,
the statistical tests and the figures.
"""

# %%
# Choose the data
# ---------------
# Each data set needs true labels, for the scores. No method sees them. We use small parts of the
# bundled digits, so that this runs in seconds. For a paper, pass names such as
# ``["msrc", "bbcsport", "orl"]``, or your own files.

import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import mvsc_toolbox as mv
from mvsc_toolbox import models as M

digits = mv.load_digit_views(250)
parts = {"Low": [0, 1, 2, 3, 4], "High": [5, 6, 7, 8, 9], "Odd": [1, 3, 5, 7, 9]}
parts["Even"] = [0, 2, 4, 6, 8]
datasets = {name: digits.subset(np.isin(digits.labels, kept)) for name, kept in parts.items()}

# %%
# Choose the methods
# ------------------
# A baseline is a name. A dict sets parameters, and a list of values is a grid. The grid's best
# point is chosen without the true labels, unless you pass ``select="best"``.


def ours(lam=0.1):
    return M.TubalNorm(M.schatten(0.5)) + lam * M.L21()


lams = [0.003, 0.03, 0.3, 3]
methods = ["spc", "gmc", "lmvsc", "lt_msc", {"method": ours, "title": "Ours", "lam": lams}]

# %%
# Run
# ---
# With ``subsample=0.8``, each repeat uses a new 80 % of the samples. The deviations then show how
# much a score depends on the data. Without it, only the seed varies. Leave out ``n_jobs=1`` to use
# all cores.

report = mv.benchmark(datasets, methods, repeats=5, subsample=0.8, n_jobs=1)
print(report.to_markdown("combined", scores=["acc"], percent=True, decimals=1))

# %%
# Is the lead real?
# -----------------
# The Friedman test compares the methods' ranks over all data sets. ``compare`` tests two methods on
# one data set. A large p-value means that the difference may be chance.

ranking = report.ranking("acc")
print(f"Friedman test: p = {ranking.p_value:.3f}")
lead, p_value = report.compare("Odd", "Ours", "LT-MSC")
print(f"Ours minus LT-MSC on the odd digits: {lead:+.3f}, p = {p_value:.2f}")

# %%
# Write the files
# ---------------
# ``save`` writes each table as Markdown and as LaTeX, and the scores as CSV. For a long run, pass
# ``out=`` to ``benchmark`` instead. Each fit is then stored, and an interrupted run can go on.

with tempfile.TemporaryDirectory() as folder:
    report.save(folder, figure_formats="pdf")
    print(*sorted(file.name for file in Path(folder).rglob("[!.]*.*")), sep="\n")

# %%
# Draw the figures
# ----------------
# On the left is the effect of our parameter. On the right is the critical-difference diagram: a bar
# joins the methods that the test cannot tell apart. Four small data sets cannot separate many.

figure, (left, right) = plt.subplots(1, 2, figsize=(10, 3.4), layout="constrained")
points = report["Odd", "Ours"].points
mv.plotting.plot_sensitivity(lams, [point.scores for point in points], "lam", ax=left)
mv.plotting.plot_critical_difference(
    ranking.mean_ranks, ranking.critical_difference, significant=ranking.significant, ax=right
)
plt.show()
