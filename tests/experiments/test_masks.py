"""The generators of masks and of noise."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.sparse import csr_array
from support import TOY_CASES, make_mask, make_views, recording, with_hidden

import mvsc_toolbox as mv


@pytest.mark.parametrize("case", TOY_CASES)
def test_the_default_mask_is_that_of_the_recordings(case):
    mask = recording(f"daimc__{case}")["mask"]
    np.testing.assert_array_equal(mv.draw_mask(*mask.shape, 0.3), mask)


@given(st.integers(1, 80), st.integers(2, 6), st.floats(0, 1), st.integers(0, 99))
def test_each_view_lacks_exactly_its_share_up_to_the_limit(n, n_views, share, seed):
    for rate in (share * (1 - 1 / n_views), 1 - 1 / n_views):
        mask = mv.draw_mask(n, n_views, rate, random_state=seed)
        assert mask.any(axis=1).all() and set(np.sum(~mask, axis=0)) == {int(rate * n + 1e-9)}


@pytest.mark.parametrize(
    ("meaning", "n_views", "absent", "complete"),
    [
        ("absent-per-view", 3, 0.3, 0.33),
        ("complete", 3, 0.35, 0.3),
        ("paired", 2, 0.35, 0.3),
        ("incomplete", 3, 0.1, 0.7),
        ("incomplete", 4, 0.15, 0.7),
        ("single-view", 3, 0.2, 0.7),
        ("absent-per-sample", 3, 0.1, 0.72),
    ],
)
def test_what_a_rate_of_30_per_cent_means(meaning, n_views, absent, complete):
    mask = mv.draw_mask(20_000, n_views, 0.3, meaning)
    np.testing.assert_allclose(1 - mask.mean(axis=0), absent, atol=0.01)
    assert mask.all(axis=1).mean() == pytest.approx(complete, abs=0.015)
    assert mask.any(axis=1).all()
    assert not np.array_equal(mask, mv.draw_mask(20_000, n_views, 0.3, meaning, random_state=1))


def test_the_rules_of_the_original_generators():
    few, many = (mv.draw_mask(100, 3, rate, "complete") for rate in (0.2, 0.7))
    assert np.all(few <= many)  # the rates are nested
    assert np.sum(~mv.draw_mask(10, 2, 0.3, "paired"), axis=0).tolist() == [4, 3]
    labels = np.repeat([0, 1], [20, 80])
    mask = mv.draw_mask(100, 7, 0.1, "incomplete", labels=labels)
    assert np.bincount(labels[~mask.all(axis=1)]).tolist() == [2, 8]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mv.draw_mask(9, 2, 0.6), "at most 0.5"),
        (lambda: mv.draw_mask(9, 3, 30, "complete"), "as a fraction"),
        (lambda: mv.draw_mask(9, 3, 0.3, "paired"), "exactly two views"),
        (lambda: mv.draw_mask(9, 1, 0.3), "at least two views"),
        (lambda: mv.draw_mask(9, 3, 0.3, "per-view"), "Did you mean 'absent-per-view'"),
        (lambda: mv.add_noise([np.eye(3)], 2, "outliers"), "at most 1"),
        (lambda: mv.add_noise(mv.Affinities([np.eye(3)]), 1), "graphs or kernels"),
    ],
)
def test_message_names_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("kind", ["gaussian", "salt-and-pepper", "outliers"])
def test_noise_has_its_level_in_each_feature_and_spares_absent_samples(kind):
    mask = make_mask(3000, 2)
    views = with_hidden([X * [1, 1e6, 1e-6] for X in make_views(3000, dims=(3, 3))[0]], mask)
    views[0].flags.writeable = False
    noisy = mv.add_noise([views[0], csr_array(views[1])], 0.2, kind)
    np.testing.assert_array_equal(mv.Dataset(noisy).mask, mask)
    for X, Y, present in zip(views, noisy, mask.T):
        X, Y = X[present], Y[present]
        level = (Y - X).std(axis=0) / X.std(axis=0) if kind == "gaussian" else (X != Y).mean(axis=0)
        np.testing.assert_allclose(level, 0.2, atol=0.02)
    np.testing.assert_equal(noisy, mv.add_noise(views, 0.2, kind))
