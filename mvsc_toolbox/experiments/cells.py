"""The unit of work: one method at one point of its grid on one data set, with all its repeats."""

import importlib
import inspect
import json
import linecache
import threading
import time
import warnings
from dataclasses import dataclass, fields, replace
from functools import cached_property
from hashlib import sha256
from types import CodeType
from typing import Any

import numpy as np
from joblib import hash as content_hash

from ..core.arrays import Array, Matrix
from ..core.registry import Method, register
from ..core.result import Result
from ..core.threads import single_thread
from ..core.version import __version__
from ..pipeline import Problem, prepare

# The problem that each worker solved last. Cells arrive grouped by problem, so one is enough.
_last = threading.local()
_SOLVERS_IMPORT = ["scipy.cluster.hierarchy", "scipy.sparse.csgraph", "scipy.sparse.linalg"]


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
        The time to prepare, solve and assign labels once.
    warnings : list of str
    """

    labels: Array
    seconds: Array
    warnings: list[str]


@dataclass(frozen=True, eq=False)
class Cell:
    """The arguments of `cluster`, for the seeds from `seed` to ``seed + repeats - 1``.

    Attributes
    ----------
    digest : str
        That of the `Data`.
    views : tuple of int
        The views to use.
    shuffle : int or None
        Which random order the samples are put in; None leaves them as they are.
    """

    digest: str
    method: Method
    views: tuple[int, ...]
    variant: str
    normalize: str | None
    shuffle: int | None
    params: dict[str, Any]
    seed: int
    repeats: int

    @cached_property
    def problem_key(self) -> str:
        """What is equal for the cells that share a `Problem`."""
        method = [self.method.name, __version__, _own_code(self.method)]
        setting = [self.views, self.variant, self.normalize, self.shuffle]
        return json.dumps([self.digest, method, setting])

    @cached_property
    def key(self) -> str:
        """The name in the store. It omits `repeats`, as a longer run holds every shorter one."""
        params = self.method.with_defaults(self.params)
        text = json.dumps(
            [self.problem_key, params, self.seed], sort_keys=True, default=content_hash
        )
        return sha256(text.encode()).hexdigest()[:32]

    def problem(self, data: Data) -> Problem:
        """Pick the views, shuffle the samples and prepare them."""
        method = self.method
        # A worker process has not run the script that registered a user's own method.
        traits = {item.name: getattr(method, item.name) for item in fields(method)}
        register(**{key: traits[key] for key in traits if key != "solver"})(method.solver)
        views, order = [data.views[v] for v in self.views], None
        if self.shuffle is not None:
            order = np.random.default_rng([self.shuffle, 2]).permutation(data.n_samples)
            views = [X[order][:, order] if data.precomputed else X[order] for X in views]
        problem = prepare(
            views,
            data.n_clusters,
            method.name,
            variant=self.variant,
            normalize=self.normalize,
            precomputed=data.precomputed,
        )
        # Only original variants are shuffled, and `prepare` does not reorder those.
        return problem if order is None else replace(problem, order=order)

    def result(self, data: Data) -> Result:
        """Solve the first repeat, keeping the matrices that a `Fit` leaves out."""
        with single_thread():
            problem = self.problem(data)
            return problem.result(problem.solve(self.params, self.seed), self.params, self.seed)


def attempt(cell: Cell, data: Data) -> tuple[str, Fit | str]:
    """Run a cell on one thread. Return its key, and its fit or what went wrong."""
    for module in _SOLVERS_IMPORT + ["sklearn.cluster"] * (cell.method.name == "lmvsc"):
        importlib.import_module(module)  # now, so that it is neither timed nor threaded
    try:
        with single_thread(), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            fit = _fit(cell, data)
    except Exception as error:  # any method may fail in any way, and the other cells go on
        return cell.key, f"{type(error).__name__}: {error}"
    fit.warnings = sorted({str(warning.message) for warning in caught})
    return cell.key, fit


def forget_problem() -> None:
    """Free this thread's last problem."""
    vars(_last).clear()


def _fit(cell: Cell, data: Data) -> Fit:
    clock = time.perf_counter
    if getattr(_last, "key", None) != cell.problem_key:
        forget_problem()
        start = clock()
        _last.problem = cell.problem(data)
        _last.key, _last.seconds = cell.problem_key, clock() - start
    problem: Problem = replace(_last.problem, method=cell.method)
    labels, seconds = [], []
    for repeat in range(cell.repeats):
        if repeat == 0 or cell.method.is_random:
            start = clock()
            solution = problem.solve(cell.params, cell.seed + repeat)
            solving = clock() - start
        start = clock()
        labels.append(problem.labels(solution, cell.seed + repeat))
        seconds.append(_last.seconds + solving + clock() - start)
    return Fit(np.array(labels, dtype=np.int32), np.array(seconds), [])


def _own_code(method: Method) -> str:
    """Fingerprint a user's method, so that editing it or its file sets its stored fits aside."""
    if method.solver.__module__.startswith("mvsc_toolbox."):
        return ""
    code = inspect.unwrap(method.solver).__code__
    linecache.checkcache(code.co_filename)
    text = "".join(linecache.getlines(code.co_filename))
    return sha256(repr([text, _instructions(code)]).encode()).hexdigest()


def _instructions(code: CodeType) -> list[Any]:
    """Describe code that may have no file, in terms that are the same in every process."""
    constants = [
        _instructions(item) if isinstance(item, CodeType) else item
        for item in code.co_consts
        if not isinstance(item, frozenset)
    ]
    return [code.co_code, code.co_names, constants]
