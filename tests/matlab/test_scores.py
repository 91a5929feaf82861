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
        ("ClusteringMeasure", "result", {"copy": "separate"}),
        ("Clustering8Measure", "result_Ffirst", {"order": "Ffirst"}),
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


@pytest.mark.parametrize("options", [{}, {"order": "NMI"}])
def test_the_order_is_required_and_the_error_says_how_to_tell(options):
    told = r'(?s)mvsc scan.*order="ACCfirst" if .*result = \[ACC.*order="Ffirst" if .*\[Fscore'
    with pytest.raises(ValueError, match=told):
        mv.Clustering8Measure([1], [1], **options)


def test_other_copies_against_the_eight_recorded_scores():
    theirs, pairs = cases("Clustering8Measure")
    for (Y, predY), eight in zip(pairs[:7], theirs["result_ACCfirst"]):
        assert mv.compute_nmi(Y, predY, copy="entropy") == pytest.approx(eight[[1, 7]], abs=1e-12)
        result, res = mv.ClusteringMeasure(Y, predY, copy="extended")
        assert result == pytest.approx([*mv.ClusteringMeasure(Y, predY), *eight[3:7]], abs=1e-12)
        classes = np.unique(Y.ravel(), return_inverse=True)[1] + 1
        assert same_partition(res, predY) and np.mean(res == classes) == pytest.approx(eight[0])


def test_purity():
    theirs = recording("helper_purFuc")
    ours = [mv.purFuc(theirs["Y"], predY) for predY in theirs["predY"].ravel()]
    assert ours == pytest.approx(theirs["purity"].ravel(), abs=1e-15)
    assert mv.pur_fun([0, 0, 1, 1, 2], [1, 1, 1, 1, 2]) == 0.6


def test_my_eval_y():
    theirs = recording("helper_my_eval_y")
    for y, res in zip(theirs["y"].ravel(), theirs["res"].ravel(), strict=True):
        np.testing.assert_allclose(mv.my_eval_y(y, theirs["Y"]), res.ravel(), atol=1e-14)
    y, Y = [1, 2, 3, 3, 4, 4], [1, 1, 1, 2, 2, 2]  # more clusters than classes crash the original
    assert mv.my_eval_y(y, Y)[:3] == pytest.approx(mv.ClusteringMeasure(Y, y))


def test_hungarian():
    theirs = recording("helper_hungarian")
    for A, T in zip(theirs["A"].ravel(), theirs["T"].ravel(), strict=True):
        C, total = mv.hungarian(A)
        assert sorted(C) == list(range(1, len(A) + 1))
        assert total == pytest.approx(T) == A[C - 1, range(len(A))].sum()
    assert np.array_equal(mv.hungarian(theirs["A"][0, 0])[0], theirs["C"][0, 0].ravel())
    with pytest.raises(ValueError, match="square"):
        mv.hungarian(np.ones((2, 3)))
