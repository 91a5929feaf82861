"""`evaluate` against scikit-learn, brute force and its invariances."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, strategies as st
from sklearn import metrics

import mvsc_toolbox as mv

pairs = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=60).map(
    np.transpose
)


@given(pairs)
def test_agrees_with_scikit_learn(pair):
    scores = mv.evaluate(*pair)
    assert scores["nmi"] == pytest.approx(metrics.normalized_mutual_info_score(*pair), abs=1e-12)
    assert scores["ari"] == pytest.approx(metrics.adjusted_rand_score(*pair), abs=1e-12)
    assert scores["ri"] == pytest.approx(metrics.rand_score(*pair))


@given(pairs)
def test_agrees_with_brute_force(pair):
    truth, labels = pair
    scores = mv.evaluate(truth, labels)
    best = max(np.mean(np.array(names)[labels] == truth) for names in permutations(range(5)))
    assert scores["acc"] == pytest.approx(best)
    majorities = [np.bincount(truth[labels == label]).max() for label in set(labels)]
    assert scores["purity"] == pytest.approx(sum(majorities) / len(truth))
    i, j = np.triu_indices(len(truth), 1)
    same_class, same_cluster = truth[i] == truth[j], labels[i] == labels[j]
    if len(i):
        expected = metrics.precision_recall_fscore_support(
            same_class, same_cluster, average="binary", zero_division=1.0
        )
        assert [scores[key] for key in ("precision", "recall", "f")] == pytest.approx(expected[:3])


@given(pairs, st.permutations(list("abcde")))
def test_names_order_and_shape_do_not_matter(pair, names):
    truth, labels = pair
    moved = mv.evaluate(0.5 * truth[::-1, None] - 7, np.array(names)[labels][None, ::-1])
    assert moved == pytest.approx(mv.evaluate(truth, labels), abs=1e-12)


@given(pairs)
def test_a_partition_matches_itself(pair):
    assert list(mv.evaluate(pair[0], 9 - pair[0]).values()) == pytest.approx([1] * 8)


def test_pair_counts_do_not_overflow():
    truth = np.arange(400_000) % 2
    labels = np.where(np.arange(400_000) < 40_000, 1 - truth, truth)
    expected = metrics.adjusted_rand_score(truth, labels)
    assert mv.evaluate(truth.astype(np.uint8), labels)["ari"] == pytest.approx(expected)


@pytest.mark.parametrize("labels", [[1, 2], [1, np.nan, 2], np.eye(3), []])
def test_bad_labels_are_refused(labels):
    with pytest.raises(ValueError, match="labels"):
        mv.evaluate([1, 2, 2], labels)
