"""The estimator in scikit-learn's own tools."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from scipy.sparse import coo_matrix, csr_array
from sklearn.base import clone
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks
from support import make_views, same_partition

import mvsc_toolbox as mv
from mvsc_toolbox import MultiViewClustering, models as M

VIEWS, TRUTH = make_views(45)
X, WIDTHS = np.hstack(VIEWS), [12, 20, 8]
TITLES = [[f"{name}{j}" for j in range(d)] for name, d in zip("abc", WIDTHS)]
FRAME = pd.DataFrame(X, [f"s{i}" for i in range(45)], np.concatenate(TITLES))


@parametrize_with_checks([MultiViewClustering(), MultiViewClustering(2, "spc")])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("matrix", "columns"),
    [
        (X, WIDTHS),
        (X.tolist(), np.array(WIDTHS)),
        (coo_matrix(X), {"a": 12, "b": 20, "c": 8}),
        (csr_array(X), [slice(12), range(12, 32), np.arange(40) >= 32]),
        (FRAME, WIDTHS),
        (FRAME.iloc[:, ::-1].assign(label=TRUTH, note="text"), TITLES),
        (FRAME, [slice("a0", "a11"), make_column_selector("^b"), slice(32, None)]),
        (FRAME.set_axis([0] * 45), WIDTHS),
        (pd.concat(dict(zip("abc", map(pd.DataFrame, VIEWS))), axis=1), ["a", "b", "c"]),
    ],
)
def test_one_matrix_gives_the_result_of_its_views(matrix, columns):
    fitted = MultiViewClustering(3, "spc", view_columns=columns).fit(matrix)
    assert np.allclose(fitted.affinity_matrix_, mv.cluster(VIEWS, 3, "spc").affinity)
    assert fitted.n_features_in_ == np.shape(matrix)[1]
    assert np.array_equal(fitted.predict(matrix), fitted.labels_)
    assert np.array_equal(fitted.predict(VIEWS), fitted.labels_)


def test_a_frame_keeps_its_names_and_new_ones_must_have_them():
    fitted = MultiViewClustering(3, "spc", view_columns=dict(zip("abc", TITLES))).fit(FRAME)
    assert fitted.sample_ids_.tolist() == list(FRAME.index)
    assert (fitted.result_.view_names, fitted.result_.feature_names) == (list("abc"), TITLES)
    assert fitted.score(FRAME, pd.Series(TRUTH, FRAME.index)) == 1
    with pytest.raises(ValueError, match="feature names"):
        fitted.predict(FRAME.iloc[:, ::-1])


@pytest.mark.parametrize(
    ("matrix", "columns", "message"),
    [
        (X, [12, 20], "add up to 32, but X has 40"),
        (X, [12, slice(12, 40)], "mixes widths and columns"),
        (X, [[0, 1], [40]], "does not fit X, for view 2"),
        (X, {"a": slice(40), "b": slice(40, 50)}, "no column of X for view 'b'"),
        (X, TITLES, "not a DataFrame"),
        (FRAME, [["a0", "z"]], "'z'"),
        (X, 3, "one item for each view"),
        (VIEWS, WIDTHS, "separate views"),
        (np.ma.masked_greater(X, 3), WIDTHS, "NaN"),
    ],
)
def test_columns_that_do_not_fit_are_named(matrix, columns, message):
    estimator = MultiViewClustering(3, "spc", view_columns=columns)
    with pytest.raises(ValueError, match=message):
        estimator.fit(matrix)
    with pytest.raises(NotFittedError):
        estimator.predict(matrix)


def test_every_form_of_views_still_works():
    cell = np.empty((1, 3), object)
    cell[0, :] = VIEWS
    estimator = MultiViewClustering(3)
    for views in (X, csr_array(X).tocsc(), np.stack([X, X]), [V.tolist() for V in VIEWS], cell):
        assert same_partition(estimator.fit_predict(views), TRUTH)
        assert np.array_equal(estimator.predict(views), estimator.result_.predict(views))
    assert not hasattr(estimator, "n_features_in_")
    assert same_partition(estimator.fit(X).predict([X]), estimator.fit([X]).predict(X))


def test_set_params_reaches_the_methods_parameters():
    given = {"lam": 0.3}
    estimator = MultiViewClustering(3, "tmscdse", given, variant="original")
    assert estimator.get_params()["method__lam"] == 0.3
    estimator.set_params(method__beta=0.1, method_params__alpha=0.2, gamma=2, random_state=4)
    assert given == {"lam": 0.3}
    result = pickle.loads(pickle.dumps(clone(estimator).fit(VIEWS))).result_
    assert [result.params[name] for name in ("lam", "beta", "alpha", "gamma")] == [0.3, 0.1, 0.2, 2]
    assert (result.variant, result.random_state) == ("original", 4)
    changed = MultiViewClustering().set_params(method__n_init=3, method="opmc")
    assert changed.method_params == {"n_init": 3}
    for name, message in {"method__lamb": "mean 'lam'", "method__variant": "prefix"}.items():
        with pytest.raises(ValueError, match=message):
            estimator.set_params(**{name: 1})


@pytest.mark.parametrize("labelled", [False, True])
def test_a_grid_search_finds_k_with_and_without_labels(labelled):
    estimator = MultiViewClustering(method="lt_msc", view_columns=WIDTHS)
    grid = {"n_clusters": [2, 3, 6], "method__gamma": [2.0]}
    search = GridSearchCV(estimator, grid, cv=3, error_score="raise")
    search.fit(X, TRUTH if labelled else None)
    assert search.best_params_["n_clusters"] == 3
    assert search.best_estimator_.result_.params["gamma"] == 2


def test_a_grid_search_reaches_an_objectives_weights():
    objective = M.TubalNorm() + 0.5 * M.L21().named("lam")
    estimator = MultiViewClustering(3, objective, view_columns=WIDTHS)
    assert estimator.get_params()["method__lam"] == 0.5
    search = GridSearchCV(estimator, {"method__lam": [0.1]}, scoring="adjusted_rand_score", cv=2)
    assert search.fit(X, TRUTH).best_score_ == 1
    assert "0.1 * " in search.best_estimator_.result_.variables["formula"]


def test_a_pipeline_in_cross_validate():
    reduce = ColumnTransformer([(name, PCA(3), part) for name, part in zip("abc", TITLES)])
    columns = [make_column_selector(f"^{name}__") for name in "abc"]
    last = MultiViewClustering(3, "smvsc", view_columns=columns)
    pipeline = make_pipeline(reduce, last).set_output(transform="pandas")
    pipeline.set_params(multiviewclustering__method__lam=2)
    scores = cross_validate(pipeline, FRAME, TRUTH, cv=3, scoring="normalized_mutual_info_score")
    assert np.allclose(scores["test_score"], 1)


def test_one_affinity_is_split_by_rows_and_columns():
    K = np.exp(-((X[:, None] - X) ** 2).sum(axis=2) / 8)
    estimator = MultiViewClustering(3, "spc", precomputed=True)
    assert np.allclose(cross_validate(estimator, K, TRUTH, cv=3)["test_score"], 1)
    fitted = estimator.fit([K[:30, :30], csr_array(K[:30, :30])])
    assert same_partition(fitted.predict([K[30:, :30]] * 2), TRUTH[30:])
    with pytest.raises(ValueError, match="Pass y"):
        fitted.score([K[30:, :30]] * 2)


@settings(max_examples=8)
@given(st.integers(0, 1000), st.sampled_from([None, "zscore", "none"]))
def test_fitted_samples_keep_their_labels_however_noisy(seed, normalize):
    views, _ = make_views(30, dims=(2, 12), noise=2, seed=seed)
    fitted = MultiViewClustering(3, "opmc", {"n_init": 1}, normalize=normalize).fit(views)
    assert np.array_equal(fitted.predict(views), fitted.labels_)


@pytest.mark.parametrize("options", [{}, {"method": "spc", "fill": "mean"}])
def test_absent_samples_come_as_nan_or_in_a_mask(options):
    mask = np.arange(45)[:, None] % 9 != np.arange(3)
    holed = np.where(np.repeat(mask, WIDTHS, axis=1), X, np.nan)
    estimator = MultiViewClustering(3, view_columns=WIDTHS, **options)
    labels = estimator.fit_predict(holed)
    assert same_partition(labels, TRUTH) and np.array_equal(estimator.result_.mask, mask)
    assert np.array_equal(estimator.fit_predict(X, mask=mask), labels)
    assert np.array_equal(estimator.predict(X, ~mask | np.roll(mask, 1, axis=0)), labels)
    assert estimator.score(holed) > 0.5


def test_the_score_matches_labels_by_identifier():
    truth = pd.Series(TRUTH, FRAME.index)
    model = MultiViewClustering(3, "spc").fit(FRAME)
    assert model.score(FRAME, truth[::-1]) == model.score(FRAME[9:], pd.Series(TRUTH)[9:]) == 1
