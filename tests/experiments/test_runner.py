import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st
from scipy.sparse import csr_array
from support import make_views

import mvsc_toolbox as mv
from mvsc_toolbox.ops.graph.modularity import modularity, reference_graph


def run(datasets, methods, **options):
    return mv.benchmark(datasets, methods, **{"n_jobs": 1, "repeats": 2, **options})


@pytest.mark.parametrize(
    ("method", "name", "values"),
    [("lt_msc", "gamma", [0.1, 3.0]), ("lmvsc", "n_anchors", [6, 12]), ("gmc", "lam", [1, 2])],
)
def test_every_run_has_the_labels_of_cluster(noisy, method, name, values):
    (row,) = run(noisy, {"method": method, name: values}, repeats=3, random_state=5).rows
    for point, value in zip(row.points, values, strict=True):
        for seed, labels, acc in zip((5, 6, 7), point.labels, point.scores["acc"], strict=True):
            expected = mv.cluster(noisy.views, 4, method, random_state=seed, **{name: value}).labels
            np.testing.assert_array_equal(labels, expected)
            assert acc == mv.evaluate(noisy.labels, expected)["acc"]
        np.testing.assert_array_equal(point.result().labels, point.labels[0])


def test_a_grid_solves_each_point_once_and_shares_what_is_cached(noisy, counted):
    run(noisy, {"method": "counted", "power": np.array([2, 4, 8])}, repeats=5)
    assert (counted("solve"), counted("gram")) == (3, 1)


def test_a_random_solver_is_solved_for_every_repeat(noisy):
    @mv.register("dice")
    def dice(views, n_clusters, *, rng):
        return mv.Solution(labels=rng.integers(n_clusters, size=views.n_samples))

    point = run(noisy, "dice", repeats=4).rows[0].chosen
    assert len(np.unique(point.labels, axis=0)) == 4
    assert point.std("acc") == np.std(point.scores["acc"], ddof=1) > 0


def test_the_default_choice_ignores_true_labels_and_best_is_marked():
    views, labels = make_views()
    stripes = np.arange(60) % 3

    @mv.register("either")
    def either(views, n_clusters, *, answer="stripes"):
        return mv.Solution(labels=stripes if answer == "stripes" else labels)

    entry = {"method": "either", "variant": "original", "order": "stored"}
    entry["answer"] = ["stripes", "clusters"]
    misleading = mv.Dataset(views, stripes)
    free, best = run(misleading, entry), run(misleading, entry, select="best")
    assert free.rows[0].chosen.params == {"answer": "clusters"}
    assert best.rows[0].chosen.params == {"answer": "stripes"}
    for form in (str, type(free).to_markdown):
        assert "†" in form(best) and "†" not in form(free) and "label-free of 2" in form(free)
    assert "dagger" in best.to_latex() and "true labels" in best.to_csv()


def test_each_way_of_choosing_is_named(noisy):
    entries = [
        "spc",
        {"method": "spc", "sigma": 1.0, "title": "given"},
        {"method": "spc", "sigma": 1.0, "title": "tuned before", "select": "best"},
        {"method": "spc", "views": "best"},
    ]
    ways = [row.chosen_by for row in run(noisy, entries).rows]
    assert ways == ["defaults", "given", "true labels", "true labels"]


def test_the_best_view_is_the_best_of_each(noisy):
    report = run(noisy, [{"method": "spc", "views": v} for v in ("each", "best", [0, 2])])
    single = [report["noisy", f"SPC, view {v}"].chosen.mean("acc") for v in (1, 2, 3)]
    assert report["noisy", "SPC-best"].chosen.mean("acc") == max(single) > min(single)
    pair = mv.cluster(noisy.views[::2], 4, "spc").labels
    np.testing.assert_array_equal(report["noisy", "SPC (views 1+3)"].chosen.labels[0], pair)


def test_an_entry_can_be_limited_to_some_data_sets(noisy, sorted_data):
    report = run([noisy, sorted_data], ["spc", {"method": "awp", "datasets": "sorted"}])
    assert [len(report.on(name)) for name in ("noisy", "sorted")] == [1, 2]


def test_the_audit_exposes_a_method_that_profits_from_sorted_rows(sorted_data):
    report = run(sorted_data, ["t_svd_msc", "spc"], order_audit=True, shuffles=2)
    (_, stored, shuffled), (_, spc_stored, spc_shuffled) = report.audit
    expected = mv.cluster(sorted_data.views, 3, "t_svd_msc", variant="original").labels
    np.testing.assert_array_equal(stored.chosen.labels[0], expected)
    assert len(shuffled.chosen.labels) == 4
    assert stored.chosen.mean("acc") > shuffled.chosen.mean("acc") + 0.2
    assert spc_stored.chosen.mean("acc") == pytest.approx(spc_shuffled.chosen.mean("acc"), abs=0.05)
    assert "which is grouped by class, and on 2 shuffled orders" in str(report)


def test_an_original_variant_is_shuffled_unless_marked(sorted_data):
    entry = {"method": "t_svd_msc", "variant": "original"}
    report = run(sorted_data, [entry, entry | {"order": "stored"}], shuffles=1)
    assert [record["order"] for record in report.records()] == ["shuffled", "stored"]
    assert "grouped by class: t-SVD-MSC (original, as stored)" in report.to_markdown()


def test_a_start_follows_its_samples_through_a_shuffle(noisy):
    @mv.register("echo", sample_params={"start": (0,)})
    def echo(views, n_clusters, *, start=None):
        return mv.Solution(labels=start)

    report = run(noisy, {"method": "echo", "variant": "original", "start": noisy.labels})
    assert report.rows[0].chosen.mean("acc") == 1


@pytest.mark.parametrize("storage", [np.asarray, csr_array])
def test_affinities_are_shuffled_along_both_axes(storage):
    views, labels = make_views()
    graphs = mv.Affinities(storage(np.exp(X @ X.T)) for X in views)
    report = run(mv.Dataset(graphs, labels), {"method": "spc", "view": [0, 1]}, order_audit=True)
    assert [row.chosen.mean("acc") for row in report.audit[0]] == [1, 1, 1]


def test_a_failure_or_a_warning_is_reported_and_the_rest_go_on(noisy, counted):
    entries = [
        {"method": "counted", "trouble": ["raise", "warn"]},
        {"method": "counted", "trouble": "raise", "title": "Hopeless"},
    ]
    report = run(noisy, entries, out="out", figures=True)
    assert report.failures[0] == "Counted on noisy (trouble=raise): RuntimeError: no luck"
    assert report.rows[0].chosen.params == {"trouble": "warn"}
    assert "Counted: 1 of 2 failed" in str(report) and "Counted: take care" in str(report)
    assert report.records()[1]["acc"] is None


@pytest.mark.parametrize(
    ("methods", "options", "message"),
    [
        ("lt-msc", {}, "Did you mean 'lt_msc'"),
        ({"method": "lt_msc", "gama": 1}, {}, "Did you mean 'gamma'"),
        ({"method": "lt_msc", "gamma": []}, {}, "grid of gamma is empty"),
        ({"lt_msc": {"gamma": 1}}, {}, "does not name a method"),
        ([], {}, "does not name a method"),
        (["spc", "spc"], {}, "2 entries have the title 'SPC'"),
        ({"method": "spc", "views": [3]}, {}, "Count them from 0"),
        ({"method": "spc", "datasets": ["nosy"]}, {}, "Did you mean 'noisy'"),
        ("spc", {"repeats": 0}, "repeats=0"),
        ("spc", {"n_jobs": 0}, "n_jobs=0"),
        ("spc", {"select": "acc"}, "Unknown select"),
        ("spc", {"scores": ["purty"]}, "Did you mean 'purity'"),
        ("spc", {"layout": "tall"}, "Unknown layout"),
        ("spc", {"decimals": -1}, "decimals=-1"),
        ("spc", {"figures": True}, "Pass out"),
    ],
)
def test_a_bad_request_is_refused(noisy, methods, options, message):
    with pytest.raises(ValueError, match=message):
        run(noisy, methods, **options)


def test_tables_and_labels_are_matched_by_identifier():
    views, labels = make_views()
    ids = [f"s{i}" for i in range(60)]
    frames = {
        f"v{v}": pd.DataFrame(X, ids).sample(frac=1, random_state=v) for v, X in enumerate(views)
    }
    data = mv.Dataset(frames, pd.Series(labels, ids).sort_index())
    report = run({"frames": data}, {"method": "spc", "views": "each"})
    assert report.to_frame()["acc"].tolist() == [1] * 4


def test_bad_data_sets_are_refused(noisy):
    for datasets, message in [
        (mv.Dataset(noisy.views), "no true labels"),
        ([noisy, noisy], "2 data sets are named 'noisy'"),
        (noisy.views, "not a data set"),
        ([], "no data sets"),
    ]:
        with pytest.raises(ValueError, match=message):
            run(datasets, "spc")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 1000), st.integers(1, 5))
def test_modularity_is_newmans(seed, k):
    graph = reference_graph(make_views(n=20, noise=1, seed=seed)[0], precomputed=False)
    labels, A = np.random.default_rng(seed).integers(k, size=20), graph.toarray()
    surplus = A / A.sum() - np.outer(A.sum(0), A.sum(0)) / A.sum() ** 2
    assert modularity(graph, labels) == pytest.approx(surplus[labels[:, None] == labels].sum())
