"""Absent samples on their way through `cluster` and `predict`."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from scipy.sparse import csr_array
from support import make_mask, make_views, same_partition, with_hidden

import mvsc_toolbox as mv
from mvsc_toolbox.core.arrays import to_dense
from mvsc_toolbox.pipeline import prepare

pytestmark = pytest.mark.filterwarnings("error")

VIEWS, Y = make_views(n=45, dims=(12, 3, 9))
MASK = make_mask(45, 3)
NAN = with_hidden(VIEWS, MASK)
IDS = np.array([f"P{i:02}" for i in range(45)])
FRAMES = {name: pd.DataFrame(X, IDS) for name, X in zip("abc", VIEWS)}
KERNELS = [np.exp(-((X[:, None] - X) ** 2).sum(axis=2) / 2) for X in VIEWS]


@pytest.fixture(scope="module")
def fitted():
    return mv.cluster(dict(zip("abc", NAN)), 3)


def solver_input(views, normalize="zscore", **options):
    problem = prepare(views, 3, "auto", normalize=normalize, **options)
    return [problem.order, problem.views.mask, *map(to_dense, problem.views)]


FORMS = {
    "flags": (VIEWS, MASK),
    "numbers, one vector per view": (VIEWS, list(MASK.T * 1)),
    "NaN and flags": (NAN, MASK),
    "zeros on request": (with_hidden(VIEWS, MASK, 0), "zeros"),
    "masked arrays": (list(map(np.ma.masked_invalid, NAN)), None),
    "Dataset": (mv.Dataset(VIEWS).with_mask(MASK), None),
    "frames with NaN": ([pd.DataFrame(X, IDS) for X in NAN], None),
    "frames that differ": ([X[m] for X, m in zip(FRAMES.values(), MASK.T)], None),
    "filtered default index": ([pd.DataFrame(X)[m] for X, m in zip(VIEWS, MASK.T)], None),
    "frame of flags": (FRAMES, pd.DataFrame(MASK, IDS, list("abc")).iloc[::-1, ::-1]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_solver_the_same(form):
    views, mask = FORMS[form]
    np.testing.assert_equal(solver_input(views, mask=mask), solver_input(NAN))


@given(st.floats(), st.sampled_from(["auto", "unit", "zscore", "none"]), st.booleans())
def test_hidden_values_change_nothing(value, normalize, sparse):
    store = csr_array if sparse else np.asarray
    changed = with_hidden(VIEWS, MASK, value)
    changed[0][MASK[:, 0].argmin(), 1] = np.nan
    ours, clean = (list(map(store, views)) for views in (changed, VIEWS))
    for fill in (None, "mean"):
        options = {"normalize": normalize, "mask": MASK, "fill": fill}
        np.testing.assert_equal(solver_input(ours, **options), solver_input(clean, **options))


@pytest.mark.parametrize("store", [np.asarray, csr_array])
def test_hidden_rows_and_columns_of_graphs_change_nothing(store):
    blanked = [np.where(np.outer(m, m), K, np.nan) for K, m in zip(KERNELS, MASK.T)]
    options = {"normalize": None, "precomputed": True}
    expected = solver_input(KERNELS, mask=MASK, **options)
    np.testing.assert_equal(solver_input(list(map(store, blanked)), **options), expected)
    assert same_partition(mv.cluster(list(map(store, blanked)), 3, precomputed=True).labels, Y)


def test_a_sparse_data_set_stays_sparse_and_keeps_its_mask():
    data = mv.Dataset(list(map(csr_array, VIEWS)), Y).with_mask(MASK)
    assert data.views[0].nnz == 12 * MASK[:, 0].sum() + np.sum(~MASK[:, 0])
    np.testing.assert_array_equal(mv.cluster([X[::-1] for X in data.views], 3).mask, MASK[::-1])
    part = data.subset(MASK.all(axis=1))
    assert part.mask.all() and same_partition(part.labels, Y[MASK.all(axis=1)])


@pytest.mark.parametrize("width", [2, 12])
@pytest.mark.parametrize("options", [{}, {"anchors_from": 1}])
def test_zeros_are_data(width, options):
    rng, truth = np.random.default_rng(0), np.arange(120) % 3
    centres = np.vstack([np.zeros(width), rng.normal(0, 5, (2, width))])
    views = [centres[truth] + rng.normal(0, 0.1, (120, width)) for _ in range(2)]
    for X in views:
        X[:30:3] = 0
    mask = make_mask(120, 2)
    result = mv.cluster(views, 3, mask=mask, **options)
    np.testing.assert_array_equal(result.mask, mask)
    assert same_partition(result.labels, truth)


@pytest.mark.parametrize("fill", ["mean", "zero"])
def test_fill_runs_any_method(fill):
    scaled = [X / np.linalg.norm(X, axis=1, keepdims=True) for X in VIEWS]
    rows = [X[m].mean(axis=0) * (fill == "mean") for X, m in zip(scaled, MASK.T)]
    by_hand = [np.where(m[:, None], X, row) for X, m, row in zip(scaled, MASK.T, rows)]
    result = mv.cluster(NAN, 3, "spc", fill=fill, normalize="unit")
    expected = mv.cluster(by_hand, 3, "spc", normalize="none")
    np.testing.assert_allclose(result.affinity, expected.affinity, atol=1e-7)
    assert result.fill == fill


def test_a_mean_filled_kernel_is_the_kernel_of_mean_filled_features():
    options = {"variant": "original", "mask": MASK, "fill": "mean", "normalize": "none"}
    features = prepare(VIEWS, 3, "spc", **options).views
    kernels = prepare([X @ X.T for X in VIEWS], 3, "spc", precomputed=True, **options).views
    np.testing.assert_allclose(kernels, [X @ X.T for X in features])


def changed(mask, rows, columns, value):
    mask = mask.copy()
    mask[rows, columns] = value
    return mask


@pytest.mark.parametrize(
    ("views", "options", "message"),
    [
        (VIEWS, dict(mask=changed(MASK, 4, slice(None), False)), "1 of 45 .* no view.*row 4"),
        (FRAMES, dict(mask=changed(MASK, 4, slice(None), False)), "no view.*'P04'"),
        (NAN, dict(mask=np.ones((45, 3))), "mask contradicts view 1"),
        (VIEWS[:2], dict(mask=np.eye(2)[Y % 2]), "share no sample"),
        (VIEWS, dict(mask=np.tile([1, 0, 1], (45, 1))), "Every sample is absent from view 2"),
        ([changed(VIEWS[0], 4, 2, np.nan)], {}, "row 4, column 2.*impute.*mask="),
        ([csr_array(changed(VIEWS[0], 4, 2, np.nan))], {}, "row 4, column 2.*impute.*mask="),
        ([changed(VIEWS[0], 4, slice(None), np.inf)], {}, "12 NaN or Inf"),
        (VIEWS, dict(mask=MASK[1:]), r"shape \(44, 3\).*45 samples"),
        (VIEWS, dict(mask=MASK * 2), "only True or 1"),
        (VIEWS, dict(mask=[np.flatnonzero(m) for m in MASK.T]), "not indices"),
        (VIEWS, dict(mask="folds.mat"), "pass it to load"),
        (VIEWS, dict(mask=pd.DataFrame(MASK, IDS)), "cannot be matched"),
        (NAN, dict(method="lt_msc"), "lt_msc does not take incomplete.*auto.*fill='mean'"),
        (NAN, dict(fill="median"), "Unknown fill"),
    ],
)
def test_message_names_the_cause(views, options, message):
    with pytest.raises(ValueError, match=message):
        mv.cluster(views, 3, **options)


def test_predict_takes_absent_samples(fitted, tmp_path):
    assert same_partition(fitted.labels, Y)
    mv.save_result(fitted, tmp_path / "r.mat", keep_features=True)
    result = mv.load_result(tmp_path / "r.mat")
    np.testing.assert_array_equal(result.mask, MASK)
    np.testing.assert_array_equal(result.predict(NAN), fitted.labels)
    np.testing.assert_array_equal(result.predict([None, VIEWS[1], None]), fitted.labels)
    backwards = dict(zip("cba", with_hidden(VIEWS, MASK, 99)[::-1]))
    np.testing.assert_array_equal(result.predict(backwards, MASK[:, ::-1]), fitted.labels)
    frames = {"a": FRAMES["a"][20:], "b": FRAMES["b"][:20][::-1], "c": None}
    np.testing.assert_array_equal(result.predict(frames), fitted.labels)
    with pytest.raises(ValueError, match="in no view"):
        result.predict([NAN[0], None, None])


def test_a_method_for_complete_views_predicts_only_with_its_fill():
    with pytest.raises(ValueError, match=r"needs complete views.*fill="):
        mv.cluster(VIEWS, 3, "anchor_tensor").predict(NAN)
    result = mv.cluster(NAN, 3, "anchor_tensor", fill="mean")
    np.testing.assert_array_equal(result.predict(NAN), result.labels)
