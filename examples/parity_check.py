"""Compare a Python run with a saved workspace: here, the LT-MSC authors' code run in Octave."""

from pathlib import Path

from scipy.io import loadmat

import mvsc_toolbox as mv

recordings = Path(__file__).parents[1] / "matlab_ref" / "recordings"
X = loadmat(recordings / "cases" / "toy_shuffled.mat")["X"].ravel()
workspace = recordings / "lt_msc__toy_shuffled.mat"
lam = loadmat(workspace)["lambda"].item()

result = mv.cluster([view.T for view in X], 3, "lt_msc", variant="original", gamma=lam)
ours = {"Z": result.variables["Z"], "E": result.variables["E"], "S": result.affinity}
report = mv.check_parity({**ours, "iters": result.n_iter}, workspace)
print(report)
assert report
