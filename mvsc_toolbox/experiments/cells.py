"""The unit of work: one method at one point of its grid on one draw of a data set."""

import threading
import warnings
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np
from joblib import hash as content_hash

from ..core.arrays import Array, Matrix
from ..core.registry import Method
from ..core.result import Result
from ..core.threads import single_thread
from ..pipeline import Problem, prepare
from .details import Detail, detail
from .file_reads import noting_reads
from .fingerprint import Fingerprint, fingerprint
from .repeats import Draw, take
from .stopwatch import Stopwatch, processor_time, without_imports

LEFT_OUT = -1  # the label of a sample that a run did not get

# The problem that each worker solved last. Cells arrive grouped by problem, so one is enough.
_last = threading.local()


@dataclass(frozen=True, eq=False, repr=False)
class Data:
    """All that a worker learns of a data set. The true labels stay with the caller."""

    views: list[Matrix]
    precomputed: bool
    n_clusters: int

    @property
    def n_samples(self) -> int:
        """The number of samples."""
        return self.views[0].shape[0]

    @cached_property
    def digest(self) -> str:
        """A fingerprint of the contents."""
        return content_hash([self.views, self.precomputed, self.n_clusters], "sha1")


@dataclass
class Fit:
    """What a cell produced.

    Attributes
    ----------
    labels : ndarray of shape (repeats, N)
        In the data set's order.
    seconds : ndarray of shape (repeats,)
        The processor time to prepare, solve and assign labels once.
    warnings : list of str
    details : dict
        What the figures that the cell names need of its first repeat.
    doubt : str or None
        Why the same cell might give another fit, so that this one must not be stored.
    """

    labels: Array
    seconds: Array
    warnings: list[str] = field(default_factory=list)
    details: dict[str, Detail] = field(default_factory=dict)
    doubt: str | None = None


@dataclass(frozen=True, eq=False)
class Cell:
    """The arguments of `cluster`, for each of some consecutive seeds.

    Attributes
    ----------
    digest : str
        That of the `Data`.
    code : Fingerprint
        That of the method, from `method_code`.
    views : tuple of int
        The views to use.
    keep : tuple of str
        The figures for which to keep details.
    """

    digest: str
    method: Method
    code: Fingerprint
    views: tuple[int, ...]
    variant: str
    normalize: str | None
    draw: Draw
    params: dict[str, Any]
    seeds: range
    keep: tuple[str, ...] = ()
    fill: str | None = None

    @cached_property
    def problem_key(self) -> str:
        """What is equal for the cells that share a `Problem`."""
        setting = [self.draw, self.views, self.variant, self.normalize, self.fill]
        return repr([self.digest, self.code.digest, setting])

    @cached_property
    def params_code(self) -> Fingerprint:
        """The fingerprint of the parameters, which may hold functions."""
        return fingerprint(self.method.with_defaults(self.params))

    @cached_property
    def key(self) -> str:
        """The name in the store. A longer run holds every shorter one, so it has the same."""
        text = repr([self.problem_key, self.params_code.digest, self.seeds[0]])
        return sha256(text.encode()).hexdigest()[:32]

    def problem(self, data: Data) -> Problem:
        """Pick the views, draw the samples and prepare them."""
        views = self.draw.damaged(data.views, data.precomputed)
        views, order = self.draw.make([views[v] for v in self.views], data.precomputed)
        problem = prepare(
            views,
            data.n_clusters,
            self.method,
            variant=self.variant,
            normalize=self.normalize,
            precomputed=data.precomputed,
            fill=self.fill,
            some_views=len(views) < len(data.views),
        )
        if order is None:
            return problem
        # Only original variants are shuffled, and `prepare` does not reorder those.
        mask = None if problem.mask is None else problem.mask[order.argsort()]
        return replace(problem, order=order, mask=mask)

    def drawn_params(self, data: Data) -> dict[str, Any]:
        """Return the parameters, with those that run over samples cut to the samples drawn."""
        params, kept = self.method.with_defaults(self.params), self.draw.kept(data.n_samples)
        for name, axes in self.method.sample_params.items():
            if kept is not None and not isinstance(params[name], str | None):
                params[name] = take(params[name], kept, axes)
        return params

    def result(self, data: Data) -> Result:
        """Solve the first repeat, keeping the matrices that a `Fit` leaves out."""
        with single_thread():
            problem, params, seed = self.problem(data), self.drawn_params(data), self.seeds[0]
            return problem.result(problem.solve(params, seed), params, seed)


def method_code(method: Method, build: str) -> Fingerprint:
    """Fingerprint a method with the pipeline around it; `build` is from `toolbox_build`."""
    return fingerprint([method, prepare, Problem, build])


def attempt(cell: Cell, data: Data) -> Fit | str:
    """Run a cell on one thread. Return its fit, or what went wrong."""
    import scipy.linalg  # noqa: F401  # brings a thread pool, which is limited only once loaded

    try:
        with single_thread(), without_imports(), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            fit = _fit(cell, data)
    except Exception as error:  # any method may fail in any way, and the other cells go on
        return failure(error)
    fit.warnings = sorted({str(warning.message) for warning in caught})
    return fit


def failure(error: Exception) -> str:
    """Describe an error for a table's notes."""
    return f"{type(error).__name__}: {error}"


def forget_problem() -> None:
    """Free this thread's last problem."""
    vars(_last).clear()


def _fit(cell: Cell, data: Data) -> Fit:
    if getattr(_last, "key", None) != cell.problem_key:
        forget_problem()
        start = processor_time()
        _last.problem = cell.problem(data)
        _last.key, _last.seconds = cell.problem_key, processor_time() - start
        _last.watch, _last.files = Stopwatch(_last.problem.views), set()
    problem, watch = _last.problem, _last.watch
    params, kept = cell.drawn_params(data), cell.draw.kept(data.n_samples)
    shape = len(cell.seeds), data.n_samples
    fit = Fit(np.full(shape, LEFT_OUT, dtype=np.int32), np.zeros(len(cell.seeds)))
    for repeat, seed in enumerate(cell.seeds):
        if repeat == 0 or cell.method.is_random:
            with noting_reads(_last.files):
                solution, solving = watch.run(problem.solve, params, seed)
        labels, labelling = watch.run(problem.labels, solution, seed)
        fit.labels[repeat, slice(None) if kept is None else kept] = labels
        fit.seconds[repeat] = _last.seconds + solving + labelling
        if repeat == 0:
            fit.details = {kind: detail(kind, problem, solution, labels) for kind in cell.keep}
    read = f"it reads the file {min(_last.files)}" if _last.files else None
    fit.doubt = cell.code.doubt or cell.params_code.doubt or read
    return fit
