r"""
Port a MATLAB script
====================

We port a small tensor method line by line. We make three typical mistakes, and the tracer finds
each one. Then we write the same method as an objective, which is shorter and faster.

The method is like t-SVD-MSC:

.. math::

    \min_{Z, E} \; \mathrm{TNN}(Z) + \lambda \|E\|_{2,1}
    \quad \text{subject to} \quad X_v = X_v Z_v + E_v.

Its MATLAB files are in the folder ``examples/tutorials/tensor_msc``. We run them in GNU Octave, so
install that first. With MATLAB, the steps are the same. If this page shows no output, the manual
was built without Octave.
"""

# %%
# Scan the script
# ---------------
# ``mvsc scan FOLDER`` reads the files without running them. It lists the helpers that the toolbox
# already has, the files that are left to port, and the built-ins that behave differently in NumPy.

import shutil
import subprocess
import tempfile
from pathlib import Path
from time import perf_counter

import matplotlib.pyplot as plt
import numpy as np

import mvsc_toolbox as mv
from mvsc_toolbox import models as M

if shutil.which("octave-cli") is None:
    raise SystemExit("This tutorial runs a MATLAB script. Install GNU Octave, and start it again.")

here = Path(globals().get("__file__", "")).parent  # a notebook has no __file__
scratch = tempfile.TemporaryDirectory()
folder = Path(shutil.copytree(here / "tensor_msc", Path(scratch.name) / "tensor_msc"))
print(mv.scan(folder))

# %%
# Record a run
# ------------
# The script has one more line after each step, such as ``mvsc_trace('Z', Z)``:
#
# .. literalinclude:: /../examples/tutorials/tensor_msc/tensor_msc.m
#    :language: matlab
#
# We put the recorder beside it, and record a run on 40 digits. Small data is enough.

mv.save_recorder(folder)


def run_script(views, first_line):
    """Run run_method.m on N x d views, and return the scaled d x N views."""
    mv.savemat(folder / "data.mat", {"X": [view.T for view in views]})
    code = f"{first_line}; run_method"
    command = ["octave-cli", "--norc", "--no-history", "--quiet", "--eval", code]
    subprocess.run(command, cwd=folder, check=True)
    return [mv.NormalizeData(view.T) for view in views]


X = run_script(mv.load_digit_views(40).views, "mvsc_trace('-start', 'record')")

# %%
# Port it line by line
# --------------------
# Each ``mvsc_trace`` becomes a call of ``trace``. The three small functions at the end have one
# mistake each. Can you see them?


def tensor_msc(X, lam, trace):
    V, N = len(X), X[0].shape[1]
    Z, G, W = np.zeros((3, N, N, V))
    E, Y = [0 * x for x in X], [0 * x for x in X]
    mu = rho = 1e-4

    for _ in range(200):
        for v in view_numbers(V):
            B = X[v].T @ (Y[v] + mu * (X[v] - E[v])) + rho * G[:, :, v] - W[:, :, v]
            Z[:, :, v] = np.linalg.solve(rho * np.eye(N) + mu * (X[v].T @ X[v]), B)
        trace(Z=Z)

        F = np.vstack([X[v] - X[v] @ Z[:, :, v] + Y[v] / mu for v in range(V)])
        E = np.split(mv.solve_l1l2(F, lam / mu), np.cumsum([len(x) for x in X[:-1]]))
        R = [X[v] - X[v] @ Z[:, :, v] - E[v] for v in range(V)]
        Y = [Y[v] + mu * R[v] for v in range(V)]
        trace(E=E, Y=Y)

        t = flatten(Z) + flatten(W) / rho
        trace(t=t)
        T = np.fft.fft(t.reshape((N, N, V), order="F"), axis=0)
        G = np.fft.ifft([shrink_slice(T[k], 1 / rho) for k in range(N)], axis=0).real
        W = W + rho * (Z - G)
        trace(G=G, W=W)

        R += [Z[:, :, v] - G[:, :, v] for v in range(V)]
        if max(np.linalg.norm(residual, np.inf) for residual in R) < 1e-7:
            break
        mu, rho = min(2 * mu, 1e10), min(2 * rho, 1e10)

    S = abs(Z).sum(axis=2)
    return S + S.T


def view_numbers(V):  # for v = 1:V
    return range(1, V)


def flatten(Z):  # Z(:)
    return Z.ravel()


def shrink_slice(A, tau):  # [U, D, V] = svd(A, 'econ'); U * max(D - tau, 0) * V'
    U, d, V = np.linalg.svd(A, full_matrices=False)
    return U * np.maximum(d - tau, 0) @ V.conj().T


# %%
# Find the mistakes
# -----------------
# The trace follows the record, and stops at the first variable that differs.


def first_difference():
    try:
        with mv.Trace(folder / "record") as trace:
            tensor_msc(X, 0.1, trace)
    except mv.TraceMismatch as mismatch:
        print(mismatch)
        return mismatch
    raise RuntimeError("The port agrees with the record.")


assert first_difference().name == "Z"

# %%
# Only the first view is wrong. Python counts from 0, so our loop left it out.


def view_numbers(V):
    return range(V)


assert first_difference().name == "t"

# %%
# MATLAB's ``Z(:)`` goes column by column, and NumPy goes row by row unless we tell it otherwise.


def flatten(Z):
    return Z.ravel(order="F")


wrong_svd = first_difference()
assert wrong_svd.name == "G"

# %%
# This mistake hides for many passes, because G is 0 until the threshold is small enough. It lies
# between ``t``, which still agrees, and ``G``. NumPy's ``svd`` returns ``V'``, not ``V``.


def shrink_slice(A, tau):
    U, d, Vh = np.linalg.svd(A, full_matrices=False)
    return U * np.maximum(d - tau, 0) @ Vh


with mv.Trace(folder / "record") as trace:
    tensor_msc(X, 0.1, trace)
print(trace)

# %%
# Now the port agrees in every pass. The errors of the multipliers Y and W double in each pass,
# because the penalties double. The tracer knows that this is rounding, and lets it pass.
#
# Write it as an objective
# ------------------------
# The whole loop is a standard ADMM. So we can write only the objective, and let the toolbox solve
# it. We run all three versions on 200 digits, and check that they give the same affinity.

objective = M.TubalNorm() + 0.1 * M.L21()

data = mv.load_digit_views(200)
X = run_script(data.views, "mvsc_trace('-off')")
theirs = mv.loadmat(folder / "result.mat")
seconds = {"Octave": theirs["seconds"].item()}

began = perf_counter()
ported = tensor_msc(X, 0.1, trace=lambda **variables: None)
seconds["port"] = perf_counter() - began

began = perf_counter()
solution = M.solve(objective, [x.T for x in X], mu=1e-4, rho=1e-4, growth=2, tol=1e-7)
seconds["objective"] = perf_counter() - began

assert mv.check_parity({"S": ported}, theirs) and mv.check_parity({"S": solution.affinity}, theirs)
for version, time in seconds.items():
    print(f"{version}: {time:.2f} s")

# %%
# A script usually ends with ``SpectralClustering``. The toolbox's version draws the same random
# numbers as MATLAB's, so its k-means has the same starts.

labels = mv.SpectralClustering(solution.affinity, 10)
print(f"ACC {mv.Accuracy(labels, data.labels):.3f}")

# %%
# Rounding grows a little in each pass. A mistake makes the error jump.

figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.5), layout="constrained")
curves = {"Z": trace.errors["Z"], "W": trace.errors["W"], "G, with the mistake": wrong_svd.errors}
for name, errors in curves.items():
    left.semilogy(np.arange(1, len(errors) + 1), np.maximum(errors, 1e-17), label=name)
left.set(xlabel="pass", ylabel="relative error", title="The port against the record")
left.legend()
right.bar_label(right.bar(list(seconds), list(seconds.values())), fmt="%.2f")
right.set(ylabel="seconds", title="One run on 200 digits")
right.margins(y=0.12)
scratch.cleanup()
plt.show()
