"""The MATLAB-named scores against recordings of the originals, made in Octave."""

import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score
from support import recording, same_partition

import mvsc_toolbox as mv

# The originals fail on these recorded cases: one class with one cluster, and labels {0, 1, 3}.
FAULTS = (7, 9)


def cases(name):
    theirs = recording(f"helper_{name}")
    return theirs, list(zip(theirs["Y"].ravel(), theirs["predY"].ravel()))


@pytest.mark.parametrize("reshape", [lambda y: y, lambda y: y.T, lambda y: y.ravel() - 1])
def test_lt_msc_scores_for_columns_rows_and_labels_from_zero(reshape):
    theirs = recording("helper_metrics")
    gt, C = reshape(theirs["gt"]), reshape(theirs["C"])
    ours = {"acc": mv.Accuracy(C, gt), "cont": mv.Contingency(gt, C)}
    ours |= zip(["A", "nmi", "avgent"], mv.compute_nmi(gt, C))
    ours |= zip(["f", "p", "r"], mv.compute_f(gt, C))
    ours |= zip(["AR", "RI", "MI", "HI"], mv.RandIndex(gt, C))
    for name, value in ours.items():
        np.testing.assert_allclose(value, theirs[name].squeeze(), rtol=1e-12, err_msg=name)
    assert np.array_equal(mv.bestMap(gt, C), reshape(theirs["mapped"]).ravel())


@pytest.mark.parametrize(
    ("name", "variable", "options"),
    [
        ("ClusteringMeasure", "result", {}),
        ("Clustering8Measure", "result_Ffirst", {}),
        ("Clustering8Measure", "result_ACCfirst", {"order": "ACCfirst"}),
    ],
)
def test_measure_vectors(name, variable, options):
    theirs, pairs = cases(name)
    ours = np.array([getattr(mv, name)(*pair, **options) for pair in pairs])
    assert np.isfinite(ours).all()
    valid = np.delete(np.arange(len(pairs)), FAULTS)
    np.testing.assert_allclose(ours[valid], theirs[variable][valid], atol=1e-12)


def test_the_recorded_faults_are_mended():
    assert mv.ClusteringMeasure([1, 1, 1], [1, 1, 1]).tolist() == [1, 1, 1]
    assert mv.ClusteringMeasure([0, 1, 3, 3], [1, 2, 3, 3]) == pytest.approx([1, 1, 1])


def test_mutual_info_keeps_its_bias_and_mends_its_failures():
    theirs, pairs = cases("MutualInfo")
    for (Y, predY), expected in zip(pairs, theirs["MIhat"].ravel()):
        if np.isnan(expected):
            expected = normalized_mutual_info_score(Y.ravel(), predY.ravel(), average_method="max")
        assert mv.MutualInfo(Y, predY) == pytest.approx(expected, abs=1e-12)


def test_calc_measures():
    truth, labels = [1, 1, 1, 2, 2, 2, 3], [5, 5, 4, 4, 4, 4, 5]
    scores = mv.evaluate(truth, labels)
    expected = [5 / 7, scores["nmi"], scores["ari"], 2]
    assert mv.CalcMeasures(truth, labels) == pytest.approx(expected)


@pytest.mark.parametrize("gt", [[2, 2, 2, 7, 7, 7], list("aaabbb"), [1, 1, 2, 3, 4, 5]])
def test_best_map_keeps_the_partition_for_unequal_counts(gt):
    C = [0, 0, 1, 2, 2, 3]
    mapped = mv.bestMap(gt, C)
    assert same_partition(mapped, C)
    assert np.mean(mapped == gt) == pytest.approx(mv.Accuracy(C, gt))


def test_adjusted_rand_is_zero_where_it_is_undefined():
    assert mv.RandIndex([1, 1, 1], [2, 2, 2]) == (0, 1, 0, 1)


def test_an_unknown_order_lists_both():
    with pytest.raises(ValueError, match="Ffirst, ACCfirst"):
        mv.Clustering8Measure([1], [1], order="NMI")
