from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st
from scipy import stats
from support import make_views

import mvsc_toolbox as mv
from mvsc_toolbox.experiments.statistics import rank_scores, subsample_p_value


def ranking(table):
    return rank_scores(dict(zip("abcdefghij", np.asarray(table).tolist())), "acc", [], [])


@pytest.fixture
def erring():
    """Three data sets whose first feature is the class, and a method that mislabels `wrong`."""

    @mv.register("erring", normalize="none")
    def solver(views, n_clusters, *, wrong=0):
        classes, numbers = views[0].T
        return mv.Solution(labels=((classes + (numbers < wrong)) % n_clusters).astype(int))

    def data(n):
        labels = np.arange(n) % 3
        return mv.Dataset([np.column_stack([labels, np.arange(n)])], labels, f"n{n}")

    entries = [{"method": "erring", "wrong": w, "title": f"wrong {w}"} for w in (0, 1, 20)]
    return [data(n) for n in (60, 90, 120)], entries


def test_the_tests_agree_with_their_formulas_and_published_quantiles():
    table = np.random.default_rng(0).random((4, 14)) + np.arange(4)[:, None] / 5
    found, ranks = ranking(table), (np.argsort(np.argsort(-table, 0), 0) + 1).mean(axis=1)
    assert [found.mean_ranks[name] for name in "abcd"] == pytest.approx(ranks)
    statistic = 12 * 14 / (4 * 5) * (ranks @ ranks - 4 * 25 / 4)
    assert (found.statistic, found.p_value) == pytest.approx(
        (statistic, stats.chi2.sf(statistic, 3))
    )
    assert found.critical_difference == pytest.approx(2.569 * (4 * 5 / (6 * 14)) ** 0.5, abs=1e-3)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 999), st.integers(3, 5), st.integers(3, 12))
def test_a_pair_differs_exactly_beyond_the_critical_difference(seed, k, n):
    found = ranking(np.random.default_rng(seed).integers(3, size=(k, n)) + np.arange(k)[:, None])
    assert sum(found.mean_ranks.values()) == pytest.approx(k * (k + 1) / 2)
    for (a, b), p in found.pair_p_values.items():
        gap = abs(found.mean_ranks[a] - found.mean_ranks[b])
        assert (p < 0.05) == (gap > found.critical_difference)


def test_ties_and_two_methods():
    tied = ranking([[0.1 + 0.2] * 3, [0.3] * 3, [0.3] * 3])
    assert tied.p_value == 1 and set(tied.mean_ranks.values()) == {2}
    pair = ranking([[1] * 6, [0] * 6])
    assert (pair.test, pair.p_value) == ("sign test", pytest.approx(2 / 2**6))


def test_three_data_sets_get_statistics_by_default_and_repeats_add_no_evidence(erring):
    datasets, entries = erring
    entries.append({"method": "erring", "datasets": ["n60"], "title": "partial"})
    report = mv.benchmark(datasets, entries, repeats=10, n_jobs=1, out="out", scores="acc")
    found = report.ranking()
    assert found.mean_ranks == {"wrong 0": 1, "wrong 1": 2, "wrong 20": 3}
    assert found.left_out == ["partial"]
    assert found == mv.benchmark(datasets, entries, repeats=1, n_jobs=1).ranking()
    assert "Friedman test, statistic 6.00" in Path("out/statistics.md").read_text("utf-8")
    assert {file.name for file in Path("out/figures").iterdir()} == {
        "ranks_acc.pdf",
        "ranks_acc.png",
    }


def test_seeds_alone_are_never_tested(erring):
    report = mv.benchmark(erring[0][0], erring[1], n_jobs=1, out="out")
    assert "only the seed of k-means varied" in report.to_markdown()
    assert report.tables("statistics") == [] and not Path("out/statistics.md").exists()
    with pytest.raises(ValueError, match="subsample"):
        report.compare("n60", "wrong 0", "wrong 1")
    with pytest.raises(ValueError, match="3 or more data sets"):
        report.ranking()


def test_over_subsamples_a_lead_of_one_sample_is_not_significant_and_a_wide_one_is(erring):
    report = mv.benchmark(erring[0][2], erring[1], subsample=0.8, n_jobs=1)
    lead, p = report.compare("n120", "wrong 0", "wrong 1")
    assert 0 < lead <= 1 / 96 + 1e-12 and p > 0.2
    assert report.compare("n120", "wrong 0", "wrong 20")[1] < 0.01
    assert "random 80% of the samples" in report.to_markdown("statistics")
    assert subsample_p_value(np.full(100, 1 / 96), 0.8, 120) > 0.2  # in every subsample


def test_equally_good_methods_are_rarely_called_different():
    rng, p_values = np.random.default_rng(0), []
    for _ in range(300):
        gains = rng.choice([-1, 0, 1], 200, p=[0.1, 0.8, 0.1])
        leads = np.array([rng.permutation(gains)[:160].mean() for _ in range(10)])
        p_values.append(subsample_p_value(leads, 0.8, 200))
    assert np.mean(np.array(p_values) < 0.05) < 0.07


def test_single_views_are_not_ranked_as_methods():
    datasets = [mv.Dataset(*make_views(n=18, seed=seed), str(seed)) for seed in range(3)]
    report = mv.benchmark(
        datasets, ["awp", {"method": "spc", "views": "each"}], repeats=1, n_jobs=1
    )
    assert set(report.ranking().mean_ranks) == {"AWP", "SPC"}
