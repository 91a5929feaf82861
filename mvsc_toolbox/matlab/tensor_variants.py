"""LogDet-MSC, TLSpNM, WTSNM and HL-L21-TLD with MATLAB's arguments and numbers."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.order_warning import warn_if_grouped
from ..core.solution import Solution
from ..core.threads import one_pool
from ..core.validation import check_integer, check_labels, check_number, check_per_item, check_views
from ..core.views import Views
from ..methods.tensor import hl_l21_tld, logdet_msc, tlspnm, wtsnm
from ..methods.tensor._shared import T_SVD_SCHEDULE, tensor_term
from ..metrics import evaluate
from ..models import Objective, State, TubalNorm, solve
from ..models.solver import stopping_test
from ..ops.graph.spectral import spectral_embedding
from ..ops.linalg.norms import max_row_sum
from .original import spectral_labels
from .stream import stream_for
from .structs import struct_fields

Outputs = tuple[Array, Array, dict[str, Any]]

_LIMITS = {"maxIter": 200, "epsilon": 1e-7}
_LOGDET = {"lambda": 0.2, "mu": 1e-5, "rho": 1e-5, "eta": 2, "max_mu": 1e10, "max_rho": 1e10}
_HL_PENALTIES = {"xi1": 1e-5, "tau": 1e-5, "xi2": 1e-5, "rho1": 1e-8, "rho2": 1e-8}
_HL = {
    **dict.fromkeys(("lambda1", "lambda2", "gamma1", "gamma2"), 0.1),
    **{"nb_num": 3, "mode": 3, "mul_rate": 1.2},
    **_HL_PENALTIES,
    **{f"max_{name}": 1e10 for name in _HL_PENALTIES},
}
_HL_RESIDUALS = ("norm_Z", "norm_Z_G", "norm_Z_Q", "norm_Z_W", "norm_Z_J")
_SCORES = {"NMI": "nmi", "AR": "ari", "ACC": "acc", "recall": "recall", "precision": "precision"}


def alg_LogDet_MSC(
    X: Any, cls_num: int, gt: Any, opts: Any = None, *, random_state: Any = None
) -> Outputs:
    """Run LogDet-MSC as released, cluster its affinity, and score the clustering.

    The result depends on the order of the samples, and a `SampleOrderWarning` says when that order
    gives the classes away.

    Parameters
    ----------
    X : cell or list of (d_v, N) matrices
        Samples in columns, already scaled (see `NormalizeData`).
    cls_num : int
        The number of clusters.
    gt : vector of N labels
        Used only for the scores.
    opts : dict or struct, optional
        lambda (0.2), mu and rho (1e-5), eta (their growth, 2), max_mu and max_rho (1e10), maxIter
        (200; two more passes are made) and epsilon (1e-7). Other fields are ignored.
    random_state : int or generator, optional
        Draw from a private stream, not from the shared one (see `rng`).

    Returns
    -------
    C : array of N labels from 1
    S : N x N array
    Out : dict
        NMI, AR, ACC, recall, precision, fscore, and history. That holds objval for each pass, and
        as norm_Z and norm_Z_G the last residual of each kind that was above epsilon.
    """
    o, failures = _options(opts, _LOGDET), _LastFailures()
    solution, outputs = _run(
        logdet_msc.objective(o["lambda"]),
        X,
        cls_num,
        gt,
        o,
        random_state,
        "LogDet-MSC",
        mu=o["mu"],
        rho=o["rho"],
        growth=o["eta"],
        max_mu=o["max_mu"],
        max_rho=o["max_rho"],
        record=lambda state: failures.note(state, o["epsilon"]) | tensor_term(state),
    )
    outputs[2]["history"] = {"objval": solution.history["objval"], **failures.norms()}
    return outputs


def alg_TLSpNM_MSC(
    X: Any, cls_num: int, gt: Any, opts: Any = None, *, random_state: Any = None
) -> Outputs:
    """Run TLSpNM-MSC as released, cluster its affinity, and score the clustering.

    Parameters
    ----------
    X, cls_num, gt, opts, random_state
        As in `alg_LogDet_MSC`, except that rho and max_rho are ignored: ρ is μ.

    Returns
    -------
    C, S, Out
        As in `alg_LogDet_MSC`. `Out` also has purity, and its history has no objval.
    """
    o, failures = _options(opts, _LOGDET), _LastFailures()
    _, (C, S, Out) = _run(
        tlspnm.objective(o["lambda"], "original"),
        X,
        cls_num,
        gt,
        o,
        random_state,
        "TLSpNM",
        mu=o["mu"],
        rho=o["mu"],
        growth=o["eta"],
        max_mu=o["max_mu"],
        max_rho=o["max_mu"],
        record=lambda state: failures.note(state, o["epsilon"]),
    )
    return C, S, Out | {"purity": evaluate(gt, C)["purity"], "history": failures.norms()}


def HL_L21_TLD(
    X: Any, cls_num: int, gt: Any, opts: Any = None, *, random_state: Any = None
) -> Outputs:
    """Run HL-L21-TLD as released, cluster its affinity, and score the clustering.

    Parameters
    ----------
    X, cls_num, gt, random_state
        As in `alg_LogDet_MSC`.
    opts : dict or struct, optional
        lambda1, lambda2, gamma1 and gamma2 (0.1); nb_num (3); mode (3); the penalties xi1, tau and
        xi2 (1e-5), rho1 and rho2 (1e-8), their growth mul_rate (1.2) and their caps, such as
        max_xi1 (1e10); maxIter and epsilon. Other fields are ignored, flag_obj among them.

    Returns
    -------
    C, S, Out
        As in `alg_LogDet_MSC`. `Out` also has the list Z. Its history holds each pass's largest
        residuals: norm_Z for the data, and norm_Z_G, norm_Z_Q, norm_Z_W and norm_Z_J for the four
        copies.
    """
    o = _options(opts, _HL)
    weights = (o[name] for name in ("lambda1", "lambda2", "gamma1", "gamma2", "nb_num", "mode"))
    mu, *rho = (o[name] for name in _HL_PENALTIES)
    max_mu, *max_rho = (o[f"max_{name}"] for name in _HL_PENALTIES)
    solution, (C, S, Out) = _run(
        hl_l21_tld.objective(*weights, variant="original"),
        X,
        cls_num,
        gt,
        o,
        random_state,
        "HL-L21-TLD",
        mu=mu,
        rho=rho,
        growth=o["mul_rate"],
        max_mu=max_mu,
        max_rho=max_rho,
        record=_residuals(_HL_RESIDUALS),
    )
    history = {name: solution.history[name] for name in _HL_RESIDUALS}
    return C, S, Out | {"Z": list(solution.variables["Z"].transpose(2, 0, 1)), "history": history}


def solve_WTSNM_MVSC(
    X: Any, nC: int, alpha: float, lam: float, beta: Any, mi: float
) -> tuple[list[Array], list[Array], Array, Array, Array, Array]:
    """Run WTSNM as released. The result depends on the order of the samples.

    Parameters
    ----------
    X : cell or list of (d_v, N) matrices
        Samples in columns, already scaled (see `NormalizeData`).
    nC : int
        The number of clusters.
    alpha, lam : float
        The weights of the spectral embedding term and of the error.
    beta : vector of V weights
        One for each singular value of a Fourier slice, largest value first.
    mi : float
        The exponent p.

    Returns
    -------
    Z, E : lists of arrays
    F : N x nC array
        The spectral embedding, with rows of length 1.
    Z_hat : N x N array
        The affinity, for `SpectralClustering`.
    converge_Z, converge_Z_G : arrays
        Each pass's largest residuals, or 0 where they are at most 1e-7.
    """
    views = Views(check_views(X, sample_axis=1))
    nC, names = check_integer(nC, "nC", 1, views.n_samples), ("norm_Z", "norm_Z_G")
    lam, alpha = check_number(lam, "lam"), check_number(alpha, "alpha")
    weights = check_per_item(beta, "beta", len(views))
    model = wtsnm.objective(views, nC, lam, alpha, weights, mi, "original")
    solution = solve(
        model, views, **T_SVD_SCHEDULE, max_iter=202, record=_residuals(names), name="WTSNM"
    )
    Z = list(solution.variables["Z"].transpose(2, 0, 1))
    E = np.split(solution.variables["E"], np.cumsum([view.shape[1] for view in views])[:-1])
    data, copy = (np.where(row > 1e-7, row, 0) for row in map(solution.history.__getitem__, names))
    S = np.divide(solution.affinity, 2 * len(views))  # type: ignore[arg-type]
    return Z, E, _embedding(S, nC), S, data, copy


def _options(opts: Any, defaults: dict[str, Any]) -> dict[str, Any]:
    given = struct_fields(opts, "opts")
    pairs = (defaults | _LIMITS).items()
    return {name: check_number(given.get(name, value), f"opts.{name}") for name, value in pairs}


def _run(
    model: Objective,
    X: Any,
    c: int,
    gt: Any,
    o: dict[str, Any],
    random_state: Any,
    name: str,
    **options: Any,
) -> tuple[Solution, Outputs]:
    views = Views(check_views(X, sample_axis=1))
    gt, c = check_labels(gt, "gt", views.n_samples), check_integer(c, "cls_num", 1, views.n_samples)
    if any(term.takes_fourier for term in model.of_kind(TubalNorm)):
        warn_if_grouped(gt, name)
    cap = check_integer(o["maxIter"], "opts.maxIter", 0) + 2
    solution = solve(model, views, max_iter=cap, tol=o["epsilon"], name=name, **options)
    S = np.asarray(solution.affinity)
    C = spectral_labels(_embedding(S, c), c, stream_for(random_state))
    scores = evaluate(gt, C)
    return solution, (
        C,
        S,
        {key: scores[ours] for key, ours in _SCORES.items()} | {"fscore": scores["f"]},
    )


def _embedding(S: Array, c: int) -> Array:
    with one_pool(len(S)):
        return spectral_embedding(S, c)


def _residuals(names: Iterable[str]) -> Callable[[State], dict[str, float]]:
    """Return a recorder of the largest row sum of the data's residual, and then of each copy's."""

    def record(state: State) -> dict[str, float]:
        parts: list[Any] = [state.constraint, *state.copies]
        views = range(state.shape[2])
        return {n: max(max_row_sum(part.gap(v)) for v in views) for n, part in zip(names, parts)}

    return record


class _LastFailures:
    """The last residuals that failed the stopping test. They are measured only at the end."""

    def __init__(self) -> None:
        self._gaps: dict[str, Callable[[], Array]] = {}

    def note(self, state: State, tol: float) -> dict[str, float]:
        stopping = stopping_test("row_sum", tol, "float64")
        parts: dict[str, Any] = {"norm_Z": state.constraint, "norm_Z_G": state.copies[0]}
        for name, part in parts.items():
            failed = (
                v for v in reversed(range(state.shape[2])) if not part.is_within(stopping, [v])
            )
            if (v := next(failed, None)) is not None:
                self._gaps[name] = part.kept_gap(v)
        return {}

    def norms(self) -> dict[str, float]:
        return {name: max_row_sum(gap()) for name, gap in self._gaps.items()}
