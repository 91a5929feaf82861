r"""
Write your own method
=====================

Many papers change one term of a known model. We do that here: we give t-SVD-MSC another penalty
and one more term. We write only the objective, and the toolbox supplies the solver.

t-SVD-MSC writes each view as a combination of its own samples:

.. math::

    \min_{Z, E} \; \mathrm{TNN}(Z) + \lambda \|E\|_{2,1}
    \quad \text{subject to} \quad X_v = X_v Z_v + E_v.

TNN is the tensor nuclear norm: the sum of the singular values of each Fourier slice of Z, averaged
over the slices.
"""

# %%
# Start from the known model
# --------------------------
# An objective is a sum of terms. It goes into `~mvsc_toolbox.cluster` in place of a method's name.

import matplotlib.pyplot as plt
import numpy as np

import mvsc_toolbox as mv
from mvsc_toolbox import models as M

data = mv.load_digit_views(200)
known = M.TubalNorm() + 0.05 * M.L21()
print(known)
print(f"ACC {mv.evaluate(data.labels, mv.cluster(data, 10, known))['acc']:.3f}")

# %%
# Change the penalty
# ------------------
# The nuclear norm lowers every singular value by the same amount, tau. But the large values carry
# the clusters. So we write a *rule* that lowers them less. A rule takes the singular values and
# tau, and returns the new values.


def spare_large(s, tau):
    return np.maximum(s - tau * np.exp(-s / 10), 0)


# %%
# Add a term
# ----------
# We also ask that neighbouring samples get similar columns of Z. The objective now stands in a
# function, whose arguments are the parameters of our method.


def ours(lam=0.05, beta=0.01):
    return M.TubalNorm(spare_large) + lam * M.L21() + beta * M.GraphSmoothness()


print(ours())
result = mv.cluster(data, 10, ours, beta=0.1, exact_history=True)
print(f"ACC {mv.evaluate(data.labels, result)['acc']:.3f} after {result.n_iter} passes")

# %%
# One score on 200 samples does not show that a method is better. The
# :doc:`next tutorial <plot_4_paper_experiments>` makes a fair comparison.
#
# Run it on more samples
# ----------------------
# Z has N x N entries for each view. With ``n_landmarks``, the solver finds only some of the
# columns, and the cost grows in proportion to N. This works for every objective.

every = mv.load_digit_views(None)
large = mv.cluster(every, 10, ours, n_landmarks=200)
print(large.variables["Z"].shape, f"ACC {mv.evaluate(every.labels, large)['acc']:.3f}")

# %%
# A method of another kind
# ------------------------
# If your method is not such an objective, register a function that returns an affinity. It gets
# the scaled views, with samples in rows. The toolbox adds spectral clustering and k-means.


@mv.register("mean_cosine", "Mean cosine")
def mean_cosine(views, n_clusters, *, power=16):
    return mv.Solution(affinity=sum(np.abs(X @ X.T) ** power for X in views))


print(f"ACC {mv.evaluate(data.labels, mv.cluster(data, 10, 'mean_cosine'))['acc']:.3f}")

# %%
# Look inside
# -----------
# The figure shows our rule, the solver's progress, and the affinity that it learned. RE is the
# error of the constraint, and ME the difference between Z and its low-rank copy. Both must fall.

figure, (rule, passes, blocks) = plt.subplots(1, 3, figsize=(11, 3.4), layout="constrained")
s = np.linspace(0, 30, 200)
rule.plot(s, M.soft_threshold(s, 8), label="nuclear norm")
rule.plot(s, spare_large(s, 8), label="our rule")
rule.set(xlabel="Singular value", ylabel="New value, at tau = 8")
rule.legend()
mv.plotting.plot_convergence(result, ["RE", "ME"], ax=passes)
mv.plotting.plot_affinity(result, ax=blocks)
plt.show()
