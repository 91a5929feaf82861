"""Run cells in local processes or on a Dask cluster, and yield each outcome as it arrives."""

import warnings
from collections import deque
from collections.abc import Generator, Iterator, Mapping
from concurrent.futures import BrokenExecutor
from typing import Any

from joblib import Parallel, delayed, effective_n_jobs, parallel_config

from .cells import Cell, Data, Fit, attempt, forget_problem

Outcomes = Generator[tuple[str, Fit | str], None, None]

_DIED = "The worker process died, perhaps for lack of memory."


def run_locally(cells: list[Cell], data: Mapping[str, Data], n_jobs: int) -> Outcomes:
    """Run the cells through joblib, with one BLAS thread per process."""
    n_jobs = min(effective_n_jobs(n_jobs), max(len(cells), 2))
    waiting, started = deque(cells), dict[str, Cell]()

    def hand_out() -> Iterator[Cell]:
        while waiting:
            cell = waiting.popleft()
            started[cell.key] = cell
            yield cell

    while waiting:
        try:
            for key, outcome in _in_processes(hand_out(), data, n_jobs):
                del started[key]
                yield key, outcome
        except BrokenExecutor:
            # One death stops the whole pool. Find its cause by running each suspect alone.
            for key in list(started):
                try:
                    yield from _in_processes(iter([started.pop(key)]), data, n_jobs)
                except BrokenExecutor:
                    yield key, _DIED
    forget_problem()


def run_on_dask(cells: list[Cell], data: Mapping[str, Data], scheduler: str) -> Outcomes:
    """Run the cells on the cluster whose scheduler has the address `scheduler`."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise ValueError("A scheduler needs Dask. Run: pip install distributed") from None

    with Client(scheduler, set_as_default=False) as client, warnings.catch_warnings():
        # Scattered data die with the workers that hold them. A task's arguments stay with the
        # scheduler, so each data set is sent once, as a task, and survives any worker.
        warnings.filterwarnings("ignore", "Sending large graph")
        sent = {
            digest: client.submit(_hold, data[digest], key=f"data-{digest}")
            for digest in {cell.digest for cell in cells}
        }
        keys = {
            client.submit(attempt, cell, sent[cell.digest], pure=False, priority=-place): cell.key
            for place, cell in enumerate(cells)
        }
        for future in as_completed(list(keys), loop=client.loop):
            try:
                yield future.result()
            except KilledWorker:
                yield keys[future], _DIED
            future.release()


def _in_processes(cells: Iterator[Cell], data: Mapping[str, Data], n_jobs: int) -> Any:
    # Large views are written once and mapped by every process, copy-on-write.
    with parallel_config("loky", inner_max_num_threads=1, mmap_mode="c"):
        parallel = Parallel(n_jobs, return_as="generator_unordered", batch_size=1)
    return parallel(delayed(attempt)(cell, data[cell.digest]) for cell in cells)


def _hold(data: Data) -> Data:
    return data
