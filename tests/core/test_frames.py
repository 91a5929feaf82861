"""DataFrames and Series passed to `cluster`, `evaluate`, `predict`, the estimator and `Dataset`."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from support import make_views, same_partition

import mvsc_toolbox as mv
from mvsc_toolbox.core.frames.gather import gather_views

VIEWS, CLASSES = make_views(n=30, dims=(4, 4))
IDS = [f"s{i}" for i in range(30)]
A, B = (pd.DataFrame(X, IDS, [f"{v}{c}" for c in range(4)]) for v, X in zip("ab", VIEWS))
Y = pd.Series(np.array(["ash", "elm", "oak"])[CLASSES], IDS)
SHUFFLE = np.random.default_rng(0).permutation(30)
INDEXES = [
    pd.Index(IDS),
    pd.RangeIndex(30),
    pd.Index(SHUFFLE),
    pd.Index(SHUFFLE + 2**60),
    pd.date_range("2020-01-01", periods=30),
    pd.MultiIndex.from_product([["x", "y", "z"], range(10)]),
]


@pytest.fixture(scope="module")
def fitted():
    return mv.cluster({"rna": A, "protein": B.iloc[SHUFFLE]}, 3)


@given(st.sampled_from(INDEXES), st.permutations(range(30)), st.permutations(range(30)))
def test_rows_are_matched_by_any_index(index, first, second):
    a, b = A.set_axis(index).iloc[first], B.set_axis(index).iloc[second]
    data = mv.Dataset([a, b], Y.set_axis(index).iloc[second])
    np.testing.assert_array_equal(data.views, [X[first] for X in VIEWS])
    np.testing.assert_array_equal(data.labels, CLASSES[first])
    assert list(data.sample_ids) == list(a.index)


def test_result_is_that_of_the_matched_arrays(fitted):
    np.testing.assert_array_equal(fitted.labels, mv.cluster(VIEWS, 3).labels)
    assert fitted.sample_ids.tolist() == IDS and fitted.view_names == ["rna", "protein"]
    estimator = mv.MultiViewClustering(3, "spc").fit([A, B[::-1]])
    assert same_partition(estimator.labels_, Y) and estimator.sample_ids_.tolist() == IDS
    assert mv.cluster({"a": VIEWS[0], "b": VIEWS[1]}, 3, "spc").sample_ids is None


@pytest.mark.parametrize("ids", [IDS, SHUFFLE * 7 + 100])
def test_a_column_of_identifiers_outranks_a_left_over_index(ids):
    a = A.assign(mouse=ids).reset_index(drop=True).iloc[::-1]
    b = B.assign(mouse=ids).iloc[SHUFFLE].reset_index(drop=True)
    np.testing.assert_array_equal(gather_views([a, b]), [X[::-1] for X in VIEWS])


def test_labels_in_a_frame_are_no_feature():
    with pytest.warns(UserWarning, match=r"\(label\).*\(tree\)"):
        np.testing.assert_array_equal(gather_views(A.assign(label=CLASSES, tree=Y)), VIEWS[:1])
    with pytest.warns(UserWarning, match=r"\(outcome\).*could be the classes"):
        gather_views(A.assign(outcome=CLASSES))


def test_rows_without_identifiers_go_by_position():
    joined = [pd.concat([pd.DataFrame(X[:10]), pd.DataFrame(X[10:])]) for X in VIEWS]
    for views in ([A, VIEWS[1]], [A, B.reset_index(drop=True)], joined):
        np.testing.assert_array_equal(gather_views(views), VIEWS)


@pytest.mark.parametrize(
    ("views", "message"),
    [
        ([A, B.rename(index={"s1": "s0"})], "'s0' more than once"),
        ([A.rename(index={"s1": None}), B], "Sample 2 .* has no identifier"),
        ([A, B[::-1], VIEWS[0]], "different orders.*view 3"),
        ([A.reset_index(drop=True), B.set_axis(range(1, 31))], "different samples"),
        ([A.astype("Float64").mask(A.eq(A.iat[2, 1]))], r"row s2, column 2 \(a1\).*missing"),
        ([A + 1j], "not a finite number|no numeric column"),
        ([A[:0]], "empty"),
        (np.ones((40, 64, 64)), "image"),
        (np.ones((8, 28, 28)), "image"),
    ],
)
@pytest.mark.filterwarnings("ignore:Not used")
def test_message_names_the_cause(views, message):
    with pytest.raises(ValueError, match=message):
        mv.cluster(views, 3)


@pytest.mark.parametrize("dtype", [object, str, "category", "Float64", "Sparse[float]"])
def test_numbers_of_any_type(dtype):
    np.testing.assert_array_equal(gather_views([A.astype(dtype), B[::-1].astype(dtype)]), VIEWS)


def test_a_short_stack_is_views():
    np.testing.assert_array_equal(gather_views(np.array(VIEWS)), VIEWS)


def test_both_axes_of_affinities_are_matched():
    kernel = A @ A.T
    views = gather_views([kernel, kernel.iloc[SHUFFLE, ::-1]], precomputed=True)
    np.testing.assert_array_equal(views, [kernel, kernel])


def test_a_parameter_that_runs_over_samples_is_matched():
    groups = pd.Series(CLASSES, IDS)
    results = [mv.cluster([A, B], 3, "convex_reg", must_link=x) for x in (groups[::-1], CLASSES)]
    np.testing.assert_array_equal(results[0].affinity, results[1].affinity)


def test_evaluate_matches_series_and_results(fitted):
    found = pd.Series(fitted.labels, IDS)
    for labels in (found, found.to_frame(), fitted):
        assert mv.evaluate(Y.iloc[SHUFFLE], labels)["acc"] == 1
    assert mv.evaluate(Y, pd.Series(fitted.labels))["acc"] == 1
    with pytest.raises(ValueError, match="1 only in truth, such as 's0'"):
        mv.evaluate(Y, found[1:])


@pytest.mark.parametrize("gap", [np.nan, None, pd.NA])
@pytest.mark.parametrize("kind", [list, np.array, pd.Series, pd.Categorical])
def test_missing_text_labels(kind, gap):
    labels = kind(["ash", gap, *Y[2:]])
    for arguments in ((labels, CLASSES), (CLASSES, labels)):
        with pytest.raises(ValueError, match=r"NaN.*1 of 30.*number 2"):
            mv.evaluate(*arguments)
    with pytest.raises(ValueError, match=r"no label for 1 of 30.*number 2"):
        mv.Dataset(VIEWS, labels)


@pytest.mark.parametrize("views", [VIEWS, list(map(pd.DataFrame, VIEWS))])
def test_named_labels_cannot_be_matched_to_unnamed_views(views):
    with pytest.raises(ValueError, match="cannot be matched"):
        mv.Dataset(views, Y)
    with pytest.raises(ValueError, match="cannot be matched"):
        mv.evaluate(Y, mv.cluster(views, 3, "spc"))


def test_predict_matches_views_columns_and_rows(fitted, tmp_path):
    mv.save_result(fitted, tmp_path / "r.mat", keep_features=True)
    expected = fitted.predict(VIEWS)
    assert same_partition(expected, Y)
    for result in (fitted, mv.load_result(tmp_path / "r.mat")):
        for views in (
            [A.iloc[:, ::-1], B.iloc[SHUFFLE]],
            {"protein": B[::-1], "rna": A.assign(remark="x", extra=np.nan)},
            [A.reset_index(), B[::-1].reset_index()],
            mv.Dataset([A.iloc[:, ::-1], B]),
            list(map(pd.DataFrame, VIEWS)),
        ):
            np.testing.assert_array_equal(result.predict(views), expected)
        assert result.predict([A[:1], B[:1]]) == expected[0]


@pytest.mark.parametrize(
    ("views", "message"),
    [
        ([B, A], "lacks 4 .* such as 'a0'"),
        ([A.rename(columns={"a2": "z"}), B], "such as 'a2'"),
        ({"rna": A, "dna": B}, "'dna'.*'protein'"),
        ([A], "1 new views"),
    ],
)
def test_predict_refuses_other_names(fitted, views, message):
    with pytest.raises(ValueError, match=message):
        fitted.predict(views)


def test_names_survive_pickling_but_not_a_replaced_view():
    views = pickle.loads(pickle.dumps(mv.Dataset([A, B]))).views
    assert views.names.samples.tolist() == IDS
    views[0] = views[0][::-1]
    assert mv.cluster(views, 3, "spc").sample_ids is None


def test_benchmark_scores_matched_frames():
    data = mv.Dataset({"rna": A, "protein": B.iloc[SHUFFLE]}, Y[::-1])
    (row,) = mv.benchmark([data], ["spc"], repeats=1, n_jobs=1).rows
    assert same_partition(row.chosen.labels[0], Y)


@pytest.mark.parametrize("name", ["n_clusters", "method", "random_state", "normalize"])
def test_method_params_cannot_override_the_estimator(name):
    with pytest.raises(ValueError, match=f"'{name}'.*method_params"):
        mv.MultiViewClustering(3, method_params={name: 5}).fit(VIEWS)
