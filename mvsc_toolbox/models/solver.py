"""The ADMM that solves every objective."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..core.arrays import raising_errors
from ..core.loop import Passes
from ..core.solution import Solution
from ..core.threads import one_pool
from ..core.validation import check_choice, check_integer, check_number, check_per_item, check_views
from ..core.views import Views
from ..ops.schedule import Schedule
from ._engine.direct import DirectState
from ._engine.footprint import check_footprint
from ._engine.setup import check_dictionary
from ._engine.stopping import NORMS, Stopping
from .history import bounds, exact_measures
from .landmarks import choose_landmarks
from .objective import Objective, Term, check_objective
from .outcome import gather
from .penalties import Penalty
from .state import State


def solve(
    objective: Objective | Term,
    views: Any,
    n_clusters: int | None = None,
    *,
    mu: float = 1e-5,
    rho: float | Sequence[float] = 1e-4,
    growth: float = 2.0,
    max_mu: float = 1e10,
    max_rho: float | Sequence[float] = 1e10,
    max_iter: int = 200,
    tol: float | None = None,
    norm: str = "row_sum",
    interleaved: bool = False,
    dictionary: Any = None,
    n_landmarks: int | None = None,
    exact_history: bool = False,
    record: Callable[[State], Mapping[str, float]] | None = None,
    name: str = "The model",
) -> Solution:
    """Minimise an objective subject to X_v = X_v Z_v + E_v for every view v.

    All variables start at zero. A pass updates every Z_v, then E, every multiplier Y_v, and each
    penalty's copy G and multiplier W. Then come the stopping test and the growth of μ and ρ.

    Parameters
    ----------
    objective : Objective
        One error term, at least one penalty, and any smooth terms.
    views : list of (N, d_v) matrices
        The transposes of the X_v. They are used as given; `cluster` would scale and order them.
    n_clusters : int, optional
        Needed only for an embedding, if Z is not square.
    mu : float
        The first penalty of the constraint.
    rho : float, or one per penalty term
        The first penalty of Z = G.
    growth, max_mu, max_rho : float
        After each pass μ and ρ are multiplied by `growth`, up to these caps. A slower growth ends
        nearer to the optimum, after more passes.
    max_iter : int
        The most passes.
    tol : float, optional
        Stop when every X_v − X_v Z_v − E_v and Z_v − G_v is at most this. The default is 1e-7, or
        1e-4 with landmarks or in float32. With 0, all passes are made.
    norm : {"row_sum", "max", "column", "frobenius"}
        How a residual is measured: by its largest absolute row sum (MATLAB's ``norm(A, inf)``), its
        largest entry, its longest column, or its Frobenius norm. Landmarks always use "column".
    interleaved : bool
        Update E and Y_v after each Z_v, as much released code does.
    dictionary : "identity" or list of (n_atoms, d_v) matrices, optional
        Solve X_v = A_v Z_v + E_v, with each matrix as the transpose of A_v. With "identity" and a
        single penalty no copy is needed; the stopping test then also takes the changes of Z and E.
    n_landmarks : int, optional
        Solve for only so many columns of each Z_v. Time and memory are then linear in N.
    exact_history : bool
        Record the papers' RE and ME, which are the largest entries of the two residuals averaged
        over the views, and the objective's value. By default RE and ME are cheap upper bounds.
    record : callable, optional
        ``record(state)`` returns more numbers for the history, by name, after each pass.
    name : str
        For messages.

    Returns
    -------
    Solution
        ``variables`` holds Z (N x N x V) and the stacked E, ``affinity`` is Σ_v |Z_v| + |Z_v|ᵀ,
        and ``history``, ``n_iter`` and ``converged`` describe the run. With m landmarks, Z is
        N x m x V, and ``variables["landmarks"]`` says which samples its columns belong to.
    """
    objective = check_objective(objective)
    views = views if isinstance(views, Views) else Views(check_views(views))
    dictionary, n = check_dictionary(dictionary, views), views.n_samples
    m = n if n_landmarks is None else check_integer(n_landmarks, "n_landmarks", n_clusters or 1)
    count = len(objective.of_kind(Penalty))
    firsts, caps = check_per_item(rho, "rho", count), check_per_item(max_rho, "max_rho", count)
    rhos = [schedule(first, growth, cap, "rho") for first, cap in zip(firsts, caps)]
    stopping = stopping_test(norm, tol, views.dtype, is_sampled=m < n)
    passes = Passes(name, max_iter, warn=stopping.tol > 0)
    keep_copies = bool(exact_history or record) or (m < n and count == 1)  # new memory is slow
    is_direct = dictionary == "identity" and len(objective.terms) == 2 and not interleaved
    check_footprint(name, objective, views, dictionary, min(m, n), keep_copies)

    with one_pool(n), raising_errors(views.device):
        state = (DirectState if is_direct else State)(
            objective,
            views,
            passes,
            schedule(mu, growth, max_mu, "mu"),
            rhos,
            dictionary=dictionary,
            landmarks=views.cached(choose_landmarks, m, n_clusters) if m < n else None,
            keep_copies=keep_copies,
        )
        for _ in passes:
            for view in range(len(views)) if interleaved else [None]:
                state.update_z(view)
                state.update_error(view)
            converged = state.update_copies(stopping) and state.constraint.is_within(stopping)
            extra = record(state) if record else {}
            passes.record(
                converged, **(exact_measures if exact_history else bounds)(state), **extra
            )
            state.grow()
        return gather(state, n_clusters, predicts=n_landmarks is not None)


def schedule(first: float, growth: float, cap: float, name: str) -> Schedule:
    """Return a penalty that starts at `first`; errors call it `name`."""
    first = check_number(first, name, above=True)
    return Schedule(first, growth, check_number(cap, f"max_{name}", above=True))


def stopping_test(
    norm: str, tol: float | None, dtype: str, *, is_sampled: bool = False
) -> Stopping:
    """Return the test that `solve` describes."""
    check_choice(norm, "norm", NORMS)
    default = 1e-4 if dtype == "float32" or is_sampled else 1e-7
    tol = default if tol is None else check_number(tol, "tol")
    return Stopping(NORMS["column" if is_sampled else norm], tol)
