"""A typical MATLAB demo, ported line by line. The MATLAB is in the comments."""

from pathlib import Path

import numpy as np

import mvsc_toolbox as mv

# load digits.mat
data = mv.loadmat(Path(__file__).parents[1] / "data" / "digits.mat")
X, gt = data["X"], data["y"]
# c = length(unique(gt));
c = len(np.unique(gt))
# for v = 1:length(X), X{v} = NormalizeData(X{v}'); end
X = [mv.NormalizeData(view.T) for view in X]

# [acc, nmi, f, ri] = lt_msc(X, gt, 0.1);
acc, nmi, f, ri = mv.lt_msc(X, gt, 0.1)
print(f"LT-MSC: ACC {acc:.3f}, NMI {nmi:.3f}, F {f:.3f}, RI {ri:.3f}")

# [Z, E] = solve_lrr(X{1}, X{1}, 0.5);
Z, E = mv.solve_lrr(X[0], X[0], 0.5)
# groups = SpectralClustering(abs(Z) + abs(Z'), c);
groups = mv.SpectralClustering(abs(Z) + abs(Z.T), c)
# [~, nmi] = compute_nmi(gt, groups);
_, nmi, _ = mv.compute_nmi(gt, groups)
print(f"LRR on the first view: ACC {mv.Accuracy(groups, gt):.3f}, NMI {nmi:.3f}")
