import numpy as np
import pytest
from scipy.sparse import csr_array

import mvsc_toolbox as mv


def run(data, methods, **options):
    return mv.benchmark(data, methods, **{"n_jobs": 1, "repeats": 3, "subsample": 0.75, **options})


def test_every_method_clusters_the_same_subsamples_and_is_scored_on_them(noisy):
    report = run(noisy, ["spc", {"method": "gmc", "lam": [1, 2], "variant": "original"}])
    point, other = (row.chosen for row in report.rows)
    kept = point.labels >= 0
    assert kept.sum(axis=1).tolist() == [36] * 3 and len(np.unique(kept, axis=0)) == 3
    np.testing.assert_array_equal(other.labels >= 0, kept)
    for seed, drawn in enumerate(kept):
        labels = mv.cluster([X[drawn] for X in noisy.views], 4, "spc", random_state=seed).labels
        np.testing.assert_array_equal(point.labels[seed, drawn], labels)
        assert point.scores["nmi"][seed] == mv.evaluate(noisy.labels[drawn], labels)["nmi"]


@pytest.mark.parametrize("variant", ["corrected", "original"])
def test_a_start_follows_its_samples(noisy, variant):
    @mv.register("echo", sample_params={"start": (0,)})
    def echo(views, n_clusters, *, start=None):
        return mv.Solution(labels=start)

    report = run(noisy, {"method": "echo", "variant": variant, "start": noisy.labels})
    assert report.rows[0].chosen.mean("acc") == 1


def test_affinities_lose_rows_and_columns(noisy):
    graph = csr_array(0.01 + (noisy.labels[:, None] == noisy.labels))
    report = run(mv.Dataset(mv.Affinities([graph]), noisy.labels), "spc")
    assert report.rows[0].chosen.mean("acc") == 1


def test_every_table_says_what_varied(noisy):
    entries = ["spc", "lmvsc", {"method": "awp", "variant": "original"}]
    seeds, parts = run(noisy, entries, subsample=None), run(noisy, entries)
    for kind in ("scores", "combined", "times"):
        assert "own random 75% of the samples" in parts.to_markdown(kind)
        assert "for LMVSC also the solver's seed" in seeds.to_markdown(kind)
        assert "for AWP (original) also the order of the samples" in seeds.to_markdown(kind)


@pytest.mark.parametrize(
    ("share", "message"), [(80, "such as 0.8"), (0.05, "keeps 2 of the 48"), (0.999, "not all")]
)
def test_a_useless_share_is_refused(noisy, share, message):
    with pytest.raises(ValueError, match=message):
        run(noisy, "spc", subsample=share)
