"""The original variants and their MATLAB names against the recordings of the authors' code."""

import numpy as np
import pytest
from support import TOY_CASES, recording, relative_error, toy_case

import mvsc_toolbox as mv
from mvsc_toolbox.core.absence import present_part
from mvsc_toolbox.pipeline import prepare

pytestmark = pytest.mark.parametrize("case", TOY_CASES)


class Run:
    """A recording, and its inputs as the authors' demos prepare them."""

    def __init__(self, name, case):
        self.theirs = recording(f"{name}__{case}")
        self.whole, self.gt = toy_case(case)
        self.mask, self.c = self.theirs["mask"] > 0, self.gt.max()
        self.data = [np.where(m, X, np.nan) for X, m in zip(self.whole, self.mask.T)]
        self.index = [np.flatnonzero(m) + 1 for m in self.mask.T]
        self.X, self.ind = mv.findindex(self.data, self.index)

    def __getitem__(self, name):
        value = self.theirs[name]
        return list(value.ravel()) if value.dtype == object else value

    def cluster(self, method, **params):
        return mv.cluster([X.T for X in self.data], self.c, method, variant="original", **params)

    def check(self, tolerance=1e-10, **ours):
        for name, value in ours.items():
            pairs = zip(value, self[name], strict=True) if isinstance(value, list) else None
            for a, b in pairs or [(value, self[name])]:
                assert relative_error(a, b) < tolerance, name

    def check_span(self, **ours):
        for name, value in ours.items():
            pairs = zip(value, self[name], strict=True) if isinstance(value, list) else None
            for a, b in pairs or [(value, self[name])]:
                assert relative_error(a @ a.T, b @ b.T) < 1e-9, name


@pytest.mark.parametrize("name", ["psimvc_pg", "psimvc_pg_m"])
def test_psimvc_pg(name, case):
    run = Run(name, case)
    U, V, A, W, Z, n, obj, alpha, ts = mv.missingalgo_qp_pg(
        run.X, run.gt, run["d"], run["m"], run.ind
    )
    run.check(Z=Z, iters=n, obj=obj, alpha=alpha)
    run.check_span(U=U)
    for ours, theirs in zip(W, run["W"]):
        assert relative_error(ours @ A, theirs @ run["A"]) < 1e-10
    if name == "psimvc_pg":
        run.check(A=A, W=W)
    assert len(ts) == n and np.array_equal(ts[-1], U) and V.shape == (len(Z), len(Z))
    first = run.cluster("psimvc_pg", d=run["d"], n_anchors=run["m"], max_iter=1).variables
    run.check(W1=first["W"], A1=first["A"])


@pytest.mark.parametrize("name", ["fimvc_via", "fimvc_via_m"])
def test_fimvc_via(name, case):
    run = Run(name, case)
    lam, m, A1 = run["lambda"], run["m"], run["A1"]
    U, _, A, Z, n, obj = mv.missingalgo_qp_via(run.X, run.gt, lam, m, run.ind, A1=A1)
    run.check(A=A, Z=Z, iters=n, obj=obj)
    run.check_span(U=U)
    run.check(alpha=run.cluster("fimvc_via", lam=lam, n_anchors=m, A1=A1).variables["alpha"])
    # Our own first anchors agree wherever the first m samples determine them.
    first = run.cluster("fimvc_via", n_anchors=m, max_iter=1).variables["A"]
    for ours, theirs, present in zip(first, A1, run.mask[: len(Z)].T):
        assert relative_error(ours[:, present], theirs[:, present]) < 1e-10


@pytest.mark.parametrize("name", ["daimc", "daimc_ab1"])
def test_daimc(name, case):
    run = Run(name, case)
    W, V = [np.diag(flags) for flags in run.ind.T], len(run.X)
    options = {"afa": run["alpha"], "beta": run["beta"]}
    U0, H0, B0 = mv.newinit(run.X, W, run.c, V, labels=run["labels0"])
    run.check(U0=U0, H0=H0)
    run.check(1e-6, B0=B0)  # the original loses digits here
    for tolerance, H, B in ((1e-10, run["H0"], run["B0"]), (1e-6, H0, B0)):
        U, H, B, F, *_ = mv.DAIMC(run.X, W, U0, H, B, run.gt, run.c, V, options)
        run.check(tolerance, U=U, H=H, B=B, obj=F)
    result = run.cluster("daimc", alpha=run["alpha"], beta=run["beta"], H0=run["H0"], B0=run["B0"])
    run.check(inner=result.history["inner"], iters=result.n_iter)


@pytest.mark.parametrize("name", ["imsc_agl", "imsc_agl_k5", "imsc_agl_e"])
def test_imsc_agl(name, case):
    run = Run(name, case)
    weights = {key: run[key] for key in ("lambda1", "lambda2", "lambda3")}
    result = run.cluster("imsc_agl", **weights, n_neighbours=run["k"])
    Z, W = (
        [present_part(result.variables[x][:, :, v], m, True) for v, m in enumerate(run.mask.T)]
        for x in "ZW"
    )
    run.check(1e-9, Z=Z, W=W, obj=result.history["objective"], iters=result.n_iter)
    run.check_span(U=result.variables["U"])

    X, G, *_ = mv.DataPreparing(run.data, [rows[::-1] for rows in run.index])
    options = {"k": run["k"], "WeightMode": "Binary"}
    Z0 = [mv.constructW(X_v.T, options).toarray() for X_v in X]
    F0 = mv.solveF(Z0, G, run.c)
    run.check(Z0=[Z_v[::-1, ::-1] for Z_v in Z0])
    run.check_span(F0=F0, U=mv.IMSAGL(X, G, Z0, F0, [], run.c, *weights.values(), 0.01, 1.1, 100))


@pytest.mark.parametrize("name", ["hcp_imsc", "hcp_imsc_b"])
def test_hcp_imsc(name, case):
    run = Run(name, case)
    weights = {key: run[key] for key in ("lambda1", "lambda2")}
    prepared = mv.DataPreparing(run.data, run.index)
    R, history, X, omega, G, Z = mv.HCPIMSC(*prepared, *weights.values(), run.c)
    run.check(S=R, obj=history["term1"], Xfill=X, omega=omega, G=G, Z=np.stack(Z, 2))
    run.check_span(Ekm=run.cluster("hcp_imsc", **weights).embedding)


def test_bsv_and_concat(case):
    run = Run("bsv_concat", case)
    views = [X.T for X in run.whole]
    problem = prepare(views, run.c, "bsv", mask=run.mask, fill="mean", variant="original")
    run.check(Xfill=[X.T for X in problem.views])

    def accuracy(X):
        return 100 * mv.Accuracy(mv.kmeans(X.T, run.c)[0], run.gt)

    mv.rng(3)
    expected = max(map(accuracy, run["Xfill"])), accuracy(np.vstack(run["Xfill"])), mv.rand()
    mv.rng(3)
    scores = [f(run.whole, run.ind, run.gt, run.c) for f in (mv.BSV, mv.Concat)]
    assert (scores[0]["ACC"], scores[1]["ACC"], mv.rand()) == pytest.approx(expected)
    assert scores[0].keys() == {"ACC", "NMI", "Purity", "ARi"}


def test_newinit_draws_one_litekmeans_for_each_view(case):
    run = Run("bsv_concat", case)
    mv.rng(1)
    labels = np.column_stack([mv.litekmeans(X.T, run.c, Replicates=20)[0] for X in run["Xfill"]])
    arguments = run.X, [np.diag(flags) for flags in run.ind.T], run.c, len(run.X)
    mv.rng(1)
    np.testing.assert_equal(mv.newinit(*arguments), mv.newinit(*arguments, labels=labels))
