"""The solver against a plain NumPy ADMM, on random sums of terms."""

import runpy
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.sparse import csr_array
from support import ROOT, relative_error

from mvsc_toolbox import models as M

plain = SimpleNamespace(**runpy.run_path(str(ROOT / "benchmarks" / "plain_admm.py")))
shaped = runpy.run_path(str(ROOT / "benchmarks" / "inputs.py"))["shaped"]

RULES = [
    M.soft_threshold,
    M.weighted([0.1, 1, 3]),
    M.schatten(0.6),
    M.log_det(2.0),
    M.log_square,
    M.concave(lambda x: np.exp(-x), steps=3),
    lambda s, tau: np.maximum(s - tau / (1 + s), 0),
    lambda s, tau: s / (1 + tau),  # never zero
    lambda s, tau: np.maximum(s - tau * (1 + s.mean(axis=-1, keepdims=True)), 0),  # needs them all
]


def entrywise(A, tau):
    return np.sign(A) * plain.soft(abs(A), tau / 50)


def penalties():
    rules = st.sampled_from(RULES)
    axes = st.sampled_from([("rows", 1), ("rows", 1), ("views", 0), ("columns", 2)])
    return st.one_of(
        st.builds(lambda r, a: (M.TubalNorm(r, along=a[0]), plain.tubal(r, a[1])), rules, axes),
        st.builds(
            lambda r, m: (M.UnfoldingNorm(m, r), plain.unfolding(m, r)), rules, st.integers(1, 3)
        ),
        st.just((M.Penalty(entrywise), entrywise)),
    )


def by_rows(A, tau):
    return plain.l21([A.T], tau)[0].T


ERRORS = [
    (M.L21(), plain.l21),
    (M.L21(per_view=True), plain.l21_per_view),
    (M.L1(), plain.l1),
    (M.Frobenius(), plain.frobenius),
    (M.Error(by_rows, per_view=True), lambda blocks, tau: [by_rows(b, tau) for b in blocks]),
    (M.Error(lambda A, tau: plain.l21([A], tau)[0]), plain.l21),
]
weights = st.floats(-2, 0.3).map(lambda power: 10**power)


def laplacian(n, seed):
    rng = np.random.default_rng(seed)
    S = rng.random((n, n)) * (rng.random((n, n)) < 0.2)
    return np.diag((S + S.T).sum(axis=1)) - S - S.T


def smooth_terms(n, V):
    each = [laplacian(n, v) for v in range(V)]
    return {
        "graph": (M.GraphSmoothness(csr_array(each[0])), plain.graph([each[0]] * V), 0.1),
        "graphs": (M.GraphSmoothness(each), plain.graph(each), 0.1),
        "diversity": (M.Diversity(), plain.diversity, 0.1),
        "consensus": (M.Consensus(), plain.consensus, 0.1),
        "embedding": (M.SpectralEmbedding(3), plain.embedding(3), 1e-5),
    }


def assert_equals_plain(views, pairs, error, smooth=(), *, passes=40, dictionary=None, **options):
    """Each of `pairs`, `error` and `smooth` is a weight, our term and the plain one."""
    objective = sum(weight * term for weight, term, _ in [*pairs, error, *smooth])
    ours = M.solve(objective, views, max_iter=passes, tol=0, dictionary=dictionary, **options)
    options.pop("exact_history", None)
    atoms = [np.eye(X.shape[1]) for X in views] if isinstance(dictionary, str) else dictionary
    history = []
    Z, E = plain.admm(
        [X.T for X in views],
        [p[::2] for p in pairs],
        error[::2],
        [s[::2] for s in smooth],
        history=history,
        passes=passes,
        A=atoms and [A.T for A in atoms],
        **options,
    )
    assert ours.n_iter == passes
    for name, expected in [("Z", Z.transpose(1, 2, 0)), ("E", E)]:  # either can be zero
        scale = max(np.linalg.norm(expected), 0.01)
        assert np.linalg.norm(ours.variables[name] - expected) < 1e-8 * scale, name
    return ours, np.array(history)


@settings(max_examples=100)
@given(
    st.integers(0, 999),
    st.integers(9, 24),
    st.lists(st.integers(3, 30), min_size=1, max_size=3),
    st.lists(st.tuples(weights, penalties()), min_size=1, max_size=3),
    st.tuples(weights, st.sampled_from(ERRORS)),
    st.dictionaries(st.sampled_from(list(smooth_terms(2, 1))), weights, max_size=3),
    st.sampled_from([{}, {}, {"interleaved": True}, {"mu": 0.01, "rho": 0.02, "growth": 1.5}]),
)
def test_random_sums_equal_the_plain_admm(seed, n, dims, drawn, error, chosen, options):
    known = smooth_terms(n, len(dims))
    assert_equals_plain(
        shaped(n, dims, 3, seed)[0],
        [(weight, *pair) for weight, pair in drawn],
        (error[0], *error[1]),
        [(weight * known[name][2], *known[name][:2]) for name, weight in chosen.items()],
        **options,
    )


@pytest.mark.parametrize("rule", RULES[5:])
@pytest.mark.parametrize("dims", [(6, 9), (12, 70)])
def test_a_users_rule_on_large_unfoldings(rule, dims):
    pairs = [(0.5, M.UnfoldingNorm(m, rule), plain.unfolding(m, rule)) for m in (1, 2)]
    assert_equals_plain(shaped(60, dims, 3)[0], pairs, (1, *ERRORS[0]))


@pytest.mark.parametrize("error", ERRORS[:3])
@pytest.mark.parametrize("n_atoms", [4, 30])
def test_a_given_dictionary(n_atoms, error):
    views = shaped(50, (8, 20), 3)[0]
    pairs, smooth = [(1, M.TubalNorm(), plain.tubal())], [(0.01, M.Diversity(), plain.diversity)]
    views, atoms = [X[:20] for X in views], [X[-n_atoms:] for X in views]
    ours, _ = assert_equals_plain(views, pairs, (0.2, *error), smooth, dictionary=atoms)
    assert ours.variables["Z"].shape == (n_atoms, 20, 2)


@pytest.mark.parametrize("error", ERRORS[:3])
def test_the_identity_as_dictionary(error):
    graphs = [X @ X.T for X in shaped(15, (8, 20), 3)[0]]
    pairs = [(1, M.TubalNorm(), plain.tubal()), (1, M.UnfoldingNorm(1), plain.unfolding(1))]
    assert_equals_plain(graphs, pairs, (0.2, *error), dictionary="identity")


@pytest.mark.parametrize("error", [M.L21(), M.L1()])
def test_a_single_penalty_on_the_identity_reaches_the_optimum_without_a_copy(error):
    graphs = [X @ X.T for X in shaped(12, (8, 20), 3)[0]]
    options = {"mu": 0.1, "rho": 0.1, "growth": 1.02, "max_iter": 2000, "exact_history": True}
    direct, copied = (
        M.solve(M.TubalNorm() + 0.1 * error + more, graphs, dictionary="identity", **options)
        for more in (0, 0 * M.Consensus())
    )
    assert list(direct.history) == ["RE", "change", "objective"]
    assert direct.history["objective"][-1] == pytest.approx(copied.history["objective"][-1], 1e-4)


@pytest.mark.parametrize("error", ERRORS[1:3])
def test_the_exact_history_is_the_papers_and_the_default_bounds_it(error):
    views = shaped(21, (5, 40), 3)[0]
    pairs = [(1, M.TubalNorm(), plain.tubal()), (0.1, M.UnfoldingNorm(2), plain.unfolding(2))]
    cheap, _ = assert_equals_plain(views, pairs, (0.1, *error))
    exact, history = assert_equals_plain(views, pairs, (0.1, *error), exact_history=True)
    for name, expected in zip(("RE", "ME"), history.T):
        np.testing.assert_allclose(exact.history[name], expected, rtol=1e-6, atol=1e-11)
        assert np.all(exact.history[name] <= cheap.history[name] + 1e-12)


def test_the_objectives_value_is_its_definition():
    views, L = shaped(21, (5, 40), 3)[0], laplacian(21, 0)
    own = M.UnfoldingNorm(1, lambda s, tau: s / (1 + 2 * tau)) + M.Penalty(entrywise)
    smooth = M.GraphSmoothness(L) + M.Diversity() + M.Consensus() + M.SpectralEmbedding(3) / 100
    objective = M.TubalNorm(M.log_det(2)) + 0.3 * M.L21(per_view=True) + 0.1 * own + 0.01 * smooth
    solution = M.solve(objective, views, exact_history=True)
    Z, E = solution.variables["Z"].transpose(2, 0, 1), solution.variables["E"]
    s = np.linalg.svd(np.fft.fft(Z, axis=1).transpose(1, 0, 2), compute_uv=False)
    S = solution.affinity / 4
    K = [plain.diversity(v, Z, Z)[0] for v in (0, 1)]
    expected = (
        np.log1p(2 * s).sum() / 2 / 21
        + 0.3 * sum(np.linalg.norm(block, axis=0).sum() for block in np.split(E, [5]))
        + 0.1 * ((Z**2).sum() + abs(Z).sum() / 50)
        + 0.01 * (sum(np.trace(z @ L @ z.T) for z in Z) + np.trace(K[0] @ K[1]) / 2)
        + 0.01 * ((Z - Z.mean(axis=0)) ** 2).sum()
        + 2e-4 * np.linalg.eigvalsh(np.diag(S.sum(axis=1)) - S)[:3].sum()
    )
    assert solution.history["objective"][-1] == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("norm", ["row_sum", "max", "column", "frobenius"])
@pytest.mark.parametrize("error", [M.L21(), M.L1()])
def test_it_stops_at_the_first_pass_within_the_tolerance(norm, error):
    measure = {
        "row_sum": lambda A: np.linalg.norm(A, np.inf),
        "max": lambda A: abs(A).max(),
        "column": lambda A: np.linalg.norm(A, axis=0).max(),
        "frobenius": np.linalg.norm,
    }[norm]

    def record(state):
        parts = [state.constraint, *state.copies]
        return {"worst": max(measure(part.gap(v)) for part in parts for v in range(2))}

    objective = M.TubalNorm() + 0.05 * error
    solution = M.solve(objective, shaped(30, (9, 70), 3)[0], norm=norm, tol=1e-6, record=record)
    assert solution.converged
    assert solution.history["worst"][-1] <= 1e-6 < solution.history["worst"][:-1].min()


def test_a_rule_is_called_once_per_pass_with_all_singular_values():
    seen = []

    def rule(s, tau):
        seen.append((s.shape, tau))
        assert np.all(np.diff(s) <= 0)
        return plain.soft(s, tau)

    M.solve(3 * M.UnfoldingNorm(1, rule) + M.L21(), shaped(30, (4, 5), 3)[0], max_iter=35, tol=0)
    assert seen == [((30,), 3 / (1e-4 * 2**k)) for k in range(35)]


def test_a_subclass_that_changes_the_map_loses_its_bases_shortcuts():
    class Rows(M.L21):
        def prox(self, A, tau):
            return by_rows(A, tau)

    class Clipped(M.TubalNorm):
        def prox(self, A, tau):
            return np.maximum(super().prox(A, tau), 0)

    def stacked_rows(blocks, tau):
        return [by_rows(block, tau) for block in blocks]

    pairs = [(1, Clipped(), lambda A, tau: np.maximum(plain.tubal()(A, tau), 0))]
    assert_equals_plain(shaped(20, (4, 5), 3)[0], pairs, (0.1, Rows(), stacked_rows))


def test_a_users_smooth_term():
    class Ridge(M.Smooth):
        def quadratic(self, v):
            return M.Quadratic(c=2, C=-0.1 * np.eye(self.state.shape[0]))

    smooth = [(0.5, Ridge(), lambda v, Z, _: (2 * np.eye(20), -0.1 * np.eye(20)))]
    pairs = [(1, M.TubalNorm(), plain.tubal())]
    assert_equals_plain(shaped(20, (4, 5), 3)[0], pairs, (0.1, *ERRORS[0]), smooth)


def test_each_penalty_may_have_its_own_rho():
    pairs = [(1, M.UnfoldingNorm(m), plain.unfolding(m)) for m in (1, 3)]
    assert_equals_plain(shaped(20, (4, 25), 3)[0], pairs, (1, *ERRORS[0]), rho=[1e-3, 1e-6])


def test_sparse_views_equal_dense_ones():
    views = [X * (X > 0.1) for X in shaped(20, (9, 60), 3)[0]]
    objective = M.TubalNorm() + 0.05 * M.L1() + 0.01 * M.GraphSmoothness()
    dense, sparse = (M.solve(objective, list(map(f, views))) for f in (np.asarray, csr_array))
    assert relative_error(sparse.variables["Z"], dense.variables["Z"]) < 1e-8
