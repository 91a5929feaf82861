"""The marks that tell the known copies of each shared helper apart.

A copy is ours only if it has all the marks of one that the toolbox follows.
"""

import re
from collections.abc import Callable
from typing import Any

from .evidence import (
    Verdict,
    default,
    different,
    is_swapped,
    lacking,
    loop_ends,
    meanings,
    option,
    ours,
    results,
    returned_row,
    takes,
    takes_truth_first,
    unknown,
    unknown_signature,
    whole_code,
)
from .source import Routine, compact

_ROOT = r"sqrt\(|\.\^\(?0?\.5"
_OTHER_SCALING = r"(std|zscore|mapminmax|mapstd|mean|min)\("


def _clustering_8_measure(f: Routine) -> Verdict:
    if not takes_truth_first(f) or len(f.outputs) > 2:
        return unknown_signature(f)
    note = "its second output is mv.bestMap(Y, predY)" * (len(f.outputs) == 2)
    match meanings(returned_row(f)):
        case "acc nmi purity f p r ar entropy":
            return ours(note, order="ACCfirst")
        case "f p r nmi ar entropy acc purity":
            return ours(note, order="Ffirst")
        case "acc nmi ar f purity p r entropy":
            return different(
                "UEMC-TBG's copy, in neither of our orders. Take the entries "
                '[0, 1, 6, 3, 2, 4, 5, 7] of the result for order="ACCfirst"'
            )
    return _unknown_scores(f)


def _unknown_scores(f: Routine) -> Verdict:
    row = " ".join(returned_row(f))
    return unknown(f"no known copy returns [{row}]" if row else "its result could not be told")


def _clustering_measure(f: Routine) -> Verdict:
    if len(f.inputs) == 2 and not takes_truth_first(f):
        return different(
            "it takes the clustering first. AHLT's copy does, and it also returns a struct and "
            "divides the NMI by sqrt(H_T * H_P)"
        )
    if len(f.inputs) != 2:
        return unknown_signature(f)
    if meanings(f.outputs) == "acc nmi purity":
        return _other_nmi(f) or ours("one output alone is the ACC", copy="separate")
    second_is_set = len(f.outputs) > 1 and bool(f.values(f.outputs[1]))
    match meanings(returned_row(f)), second_is_set:
        case "acc nmi purity", False:
            return _other_nmi(f) or ours(copy="vector")
        case "acc nmi purity f p r ar", True if len(f.outputs) == 2:
            return _other_nmi(f) or ours(copy="extended")
        case "acc nmi purity f r ar", False:
            return different("WTSNM's copy appends F, recall and AR: see compute_f and RandIndex")
    return _unknown_scores(f)


def _other_nmi(f: Routine) -> Verdict | None:
    """Check that the NMI is divided by the larger entropy, as far as this file computes it."""
    formulas = re.findall(r"(?i)(?:mihat|nmi)=[^;=]*/[^;=]*", whole_code(f))
    if formulas and not any("max(" in formula for formula in formulas):
        return unknown("its NMI is not divided by the larger entropy")
    return None


def _compute_nmi(f: Routine) -> Verdict:
    copy = {"a nmi avgent": "table", "nmi clust_ent": "entropy"}.get(" ".join(f.outputs).lower())
    if copy is None or not takes_truth_first(f):
        return unknown_signature(f)
    return lacking(f, lacks=r"nmi=[^;=]*(sqrt|max|min)\(") or ours(copy=copy)


def _spectral_clustering(f: Routine) -> Verdict:
    outputs, inputs = " ".join(f.outputs), " ".join(f.inputs)
    by_outputs = {
        "kerNS": "HCP-IMSC's copy returns the row-scaled embedding, not labels",
        "H1 H2 LapN D": "CGL's copy returns the embedding before and after scaling, not labels",
        "group eigengap": "JSMC's copy finds the labels by a rotation, without k-means",
    }
    by_inputs = {
        "W n varargin": "HCLS-CGL's copy takes the random walk's eigenvectors and other starts",
        "S k isEmbedding iter": "AHLT's copy makes 10 starts, and may be given an embedding",
        "W k Type": "DGF's copy has three Laplacians, and makes 30 starts",
        "Z S para": "IMVC-CBG's copy takes an anchor graph or the unnormalised Laplacian",
    }
    if note := by_outputs.get(outputs) or by_inputs.get(inputs):
        return different(note)
    if outputs != "groups" or inputs != "CKSym n":
        return unknown_signature(f)
    if "kmeans" not in f.calls or "svd" not in f.calls:
        return unknown("the usual copy calls svd and then kmeans, and this one does not")
    if option(f, "replicates") != 20:
        return unknown("the usual copy runs kmeans with 20 replicates, and this one does not")
    return lacking(f, _ROOT, r"norm\(|\.\^2", lacks="'start'|'distance'|rng\\(") or ours()


def _normalize_data(f: Routine) -> Verdict:
    if takes(f, "X dim"):
        return different("AHLT's copy scales the rows by default: see NormalizeFea")
    if f.outputs == f.inputs == ["X"]:
        return different("like CGL's copy, which z-scores each row of each view: see mapstd")
    if f.outputs != ["ProcessData"] or len(f.inputs) != 1:
        return unknown_signature(f)
    by_rows = r"norm\(\w+\(\w+,:\)|sum\([^;]*\^2,2\)|norm\(\w+\(:,\w+\),1\)"
    return lacking(f, rf"norm\(|{_ROOT}", lacks=f"{_OTHER_SCALING}|{by_rows}") or ours()


def _pkn(f: Routine) -> Verdict:
    if not takes(f, "X k issymmetric"):
        return unknown_signature(f)
    defaults = {"k": (default(f, 1), 5), "issymmetric": (default(f, 2), 1)}
    changed: dict[str, Any] = {
        name: int(a) for name, (a, b) in defaults.items() if a is not None and a != b
    }
    note = "its defaults are not ours: pass these where the script omits them" * bool(changed)
    return lacking(f, r"sort\(", lacks=r"exp\(") or ours(note, **changed)


def _eig1(f: Routine) -> Verdict:
    if takes(f, "A c isMax B"):
        return different("SGL's copy averages A with its transpose, and returns absolute values")
    if not takes(f, "A c isMax isSym"):
        return unknown_signature(f)
    note = "first set NaN to 0 and Inf to 1e5, as this copy does" * ("isnan" in f.calls)
    return lacking(f, r"max\(A,A\.?'\)", r"eig\(", lacks=r"abs\(") or ours(note)


def _wshrink(f: Routine) -> Verdict:
    weighted = len(f.inputs) == 6 and f.inputs[5].lower() == "omega"
    if not (len(f.inputs) == 5 or weighted) or len(f.outputs) > 2:
        return unknown_signature(f)
    return lacking(f, r"fft\(", r"svd\(") or ours("it has the sixth argument, omega" * weighted)


def _my_svd(f: Routine) -> Verdict:
    if len(f.outputs) == 4:
        return different("MVSC-TLRR's copy has a fourth output and another cut-off for the rank")
    return ours() if takes(f, "X ReducedDim") and len(f.outputs) == 3 else unknown_signature(f)


def _restarts(f: Routine, runs: int | None, function: str) -> Verdict | None:
    """Check the k-means and its loop; `runs` is None if there is no loop."""
    if len(f.inputs) != 3:
        return unknown_signature(f)
    if function not in f.calls:
        return unknown(f"the known copies like it call {function}, and this one does not")
    if runs and runs not in loop_ends(f):
        return unknown(f"the known copies like it make {runs} runs, and this one does not")
    if option(f, "maxiter") not in (None, 100):
        return unknown("its k-means does not stop after 100 iterations")
    if "reset" not in f.calls:
        return unknown("the known copies reset the random stream, and this one does not")
    return None


def _with_mean(f: Routine) -> Verdict:
    values = list(map(compact, results(f)))
    if len(f.outputs) == 1 and values and all("max(" in value for value in values):
        copy, usual = "max", 1
    elif len(f.outputs) == 2 and values and all("mean(" in value for value in values):
        copy, usual = "mean", 3
    else:
        return unknown("it returns neither the maxima alone, nor the means and the deviations")
    replicates = option(f, "replicates") or 1.0
    if "Clustering8Measure" not in f.calls or not replicates.is_integer():
        return unknown("its scores or its number of replicates could not be told")
    changed: dict[str, Any] = {"replicates": int(replicates)} if replicates != usual else {}
    return _restarts(f, 50, "litekmeans") or ours(copy=copy, **changed)


def _my_nmi_acc(f: Routine) -> Verdict:
    if "kmeans" in f.calls:
        copy, runs, replicates = "kmeans", 20, 20
    elif "adjrandindex" in f.calls:
        copy, runs, replicates = "max", 50, 10
    elif set(re.findall(r"res\((\d)\)=", f.code)) == {"1", "2", "3"} and "max" not in f.calls:
        copy, runs, replicates = "best", None, 50
    else:
        return unknown("it has the marks of none of the three known copies")
    if option(f, "replicates") != replicates:
        return unknown(f'it is like copy="{copy}", but does not make {replicates} replicates')
    return _restarts(f, runs, "kmeans" if copy == "kmeans" else "litekmeans") or ours(copy=copy)


def _kernel_kmeans(f: Routine) -> Verdict:
    if len(f.inputs) != 2 or len(f.outputs) > 2:
        return unknown_signature(f)
    objective = "".join(compact(value) for name in f.outputs[1:] for value in f.values(name))
    trace = f"trace({f.inputs[0]})"
    if trace in objective and f"-{trace}" not in objective:
        return unknown("its obj is that of neither known copy")
    copy = "residual" if trace in objective else "sum"
    return lacking(f, r"eigs?\(", lacks=rf"kmeans\(|{_ROOT}") or ours(copy=copy)


def _clr(f: Routine) -> Verdict:
    if f.inputs[:1] != ["alpha"] or len(f.inputs) not in (4, 5):
        return unknown("ours is SwMC's CLR(alpha, A, c, lambda, S0), and this is another CLR")
    copy, passes = ("LTBPL", 30) if f.inputs[1] == "A00" else ("SwMC", 50)
    if passes not in loop_ends(f):
        return unknown(f'it is like copy="{copy}", but does not make {passes} passes at most')
    return ours(copy=copy)


def _l2_distance(f: Routine) -> Verdict:
    if len(f.inputs) != 2 or len(f.outputs) != 1:
        return unknown_signature(f)
    changed: dict[str, Any] = {"zero_diagonal": True} if {"eye", "diag"} & set(f.calls) else {}
    return lacking(f, r"sum\(", lacks=_ROOT) or ours(**changed)


def _mutual_info(f: Routine) -> Verdict:
    return _other_nmi(f) or _plain(2, 1, r"max\(", "log")(f)


def _accuracy(f: Routine) -> Verdict:
    if len(f.inputs) == 2 and is_swapped(*f.inputs):
        return unknown_signature(f)
    return _plain(2, 1, "bestMap|hungarian", lacks=r"100\*|\*100")(f)


def _best_map(f: Routine) -> Verdict:
    return (
        _plain(2, 2, "hungarian|munkres|matchpairs")(f)
        if takes_truth_first(f)
        else unknown_signature(f)
    )


def _eval_y(f: Routine) -> Verdict:
    if not takes(f, "y Y") or f.inputs[0] != "y":
        return unknown_signature(f)
    row = meanings(returned_row(f))
    if row and row != "acc nmi purity ar ri mi hi f p r":
        return _unknown_scores(f)
    return lacking(f, r"best_?Map\(") or ours()


def _plain(
    inputs: int, outputs: int | str, *needs: str, lacks: str = ""
) -> Callable[[Routine], Verdict]:
    """Return the check for a name with one known behaviour.

    `outputs` is their greatest number, or their names in order.
    """

    def check(f: Routine) -> Verdict:
        if isinstance(outputs, str):
            fits = meanings(f.outputs) == outputs
        else:
            fits = 0 < len(f.outputs) <= outputs
        if not fits or len(f.inputs) != inputs:
            return unknown_signature(f)
        return lacking(f, *needs, lacks=lacks) or ours()

    return check


def _normalize_fea(f: Routine) -> Verdict:
    inputs = 2 if len(f.inputs) == 2 else 3  # older copies lack the third
    if len(f.inputs) > 1 and default(f, 1) == 0:
        return unknown("it scales the columns by default")
    return _plain(inputs, 1, r"sum\(", lacks=_OTHER_SCALING)(f)


def _solve_l1l2(f: Routine) -> Verdict:
    if re.search(r"\(\w+,:\)|,2\)\)", f.code) and "(:," not in f.code:
        return unknown("it shrinks rows, and the known copies shrink columns")
    return _plain(2, 1, rf"norm\(|{_ROOT}")(f)


_purity = _plain(2, 1, r"max\(")
CHECKS: dict[str, Callable[[Routine], Verdict]] = {
    "Clustering8Measure": _clustering_8_measure,
    "ClusteringMeasure": _clustering_measure,
    "compute_nmi": _compute_nmi,
    "SpectralClustering": _spectral_clustering,
    "NormalizeData": _normalize_data,
    "constructW_PKN": _pkn,
    "eig1": _eig1,
    "wshrinkObj": _wshrink,
    "mySVD": _my_svd,
    "myNMIACCwithmean": _with_mean,
    "myNMIACC": _my_nmi_acc,
    "mykernelkmeans": _kernel_kmeans,
    "CLR": _clr,
    "L2_distance_1": _l2_distance,
    "MutualInfo": _mutual_info,
    "mutual_info": _mutual_info,
    "Accuracy": _accuracy,
    "bestMap": _best_map,
    "best_map": _best_map,
    "my_eval_y": _eval_y,
    "NormalizeFea": _normalize_fea,
    "solve_l1l2": _solve_l1l2,
    "purFuc": _purity,
    "pur_fun": _purity,
    "compute_f": _plain(2, "f p r"),
    "RandIndex": _plain(2, "ar ri mi hi", r"Contingency\("),
    "Contingency": _plain(2, 1),
    "hungarian": _plain(1, "c t"),
    "litekmeans": _plain(3, "label center bcon sumd d", r"randsample\("),
    "EProjSimplex_new": _plain(2, "x ft"),
    "EuDist2": _plain(3, 1, _ROOT),
    "constructW": _plain(2, 2, "NeighborMode", "WeightMode", "bTrueKNN"),
    "kcenter": _plain(1, 1, r"sum\(|mean\("),
    "knorm": _plain(1, 1, _ROOT, r"diag\("),
    "mycombFun": _plain(2, 1, r"\(:,:,", lacks=r"\)\.?\^2"),
    "sumKbeta": _plain(2, 1, r"\(:,:,", lacks=r"\)\.?\^2"),
}
