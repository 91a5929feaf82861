"""Run cells here, in local processes or on a Dask cluster; yield each outcome as it arrives."""

import os
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Generator, Iterator, Mapping
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from typing import Any

import psutil
from joblib import Parallel, delayed, effective_n_jobs, parallel_config

from .cells import Cell, Data, Fit, attempt, forget_problem
from .origins import toolbox_build
from .packed_cells import PackedCell, pack, run_packed

Outcomes = Generator[tuple[str, Fit | str], None, None]

_DIED = "The worker process died, perhaps for lack of memory."


def run_locally(cells: list[Cell], data: Mapping[str, Data], n_jobs: int) -> Outcomes:
    """Run the cells through joblib, with one BLAS thread per process."""
    n_jobs = min(effective_n_jobs(n_jobs), max(len(cells), 2))
    if n_jobs == 1:  # as asked, or because joblib may start no process here
        try:
            yield from ((cell.key, attempt(cell, data[cell.digest])) for cell in cells)
        finally:
            forget_problem()
        return

    # joblib keeps its processes, and the modules that they have loaded, while this is unchanged.
    codes = [code for cell in cells for code in (cell.code, cell.params_code) if code.modules]
    state = [toolbox_build(), {code.digest for code in codes}, os.getcwd(), list(sys.path)]
    waiting, started = deque(pack(cells)), dict[str, PackedCell]()

    def run(tasks: Iterator[PackedCell]) -> Any:
        # Large views are written once and mapped by every process, copy-on-write.
        start = {"initializer": _end_with_parent, "initargs": (os.getpid(), state)}
        with parallel_config("loky", inner_max_num_threads=1, mmap_mode="c", **start):
            parallel = Parallel(n_jobs, return_as="generator_unordered", batch_size=1)
        return parallel(delayed(run_packed)(task, data[task.digest]) for task in tasks)

    def hand_out() -> Iterator[PackedCell]:
        while waiting:
            task = waiting.popleft()
            started[task.key] = task
            yield task

    while waiting:
        try:
            for key, outcome in run(hand_out()):
                del started[key]
                yield key, outcome
        except BrokenExecutor:
            # One death stops the whole pool. Find its cause by running each suspect alone.
            for key in list(started):
                try:
                    yield from run(iter([started.pop(key)]))
                except BrokenExecutor:
                    yield key, _DIED


def run_on_dask(cells: list[Cell], data: Mapping[str, Data], scheduler: str) -> Outcomes:
    """Run the cells on the cluster whose scheduler has the address `scheduler`."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise ValueError("A scheduler needs Dask. Run: pip install distributed") from None

    def run(tasks: list[PackedCell]) -> Iterator[tuple[PackedCell, Fit | str]]:
        # Scattered data die with the workers that hold them. A task's arguments stay with the
        # scheduler, so each data set is sent once, as a task, and survives any worker.
        sent = {
            digest: client.submit(_hold, data[digest], pure=False)
            for digest in {task.digest for task in tasks}
        }
        futures = {
            client.submit(run_packed, task, sent[task.digest], pure=False, priority=-place): task
            for place, task in enumerate(tasks)
        }
        for future in as_completed(list(futures), loop=client.loop):
            try:
                yield futures[future], future.result()[1]
            except KilledWorker:
                yield futures[future], _DIED
            future.release()

    with Client(scheduler, set_as_default=False) as client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        suspects = []
        for task, outcome in run(list(pack(cells))):
            if outcome is _DIED:
                suspects.append(task)
            else:
                yield task.key, outcome
        # Dask blames every task that waited on a dying worker, so each is tried alone.
        for suspect in suspects:
            yield from ((task.key, outcome) for task, outcome in run([suspect]))


def _end_with_parent(pid: int, _state: Any) -> None:
    """End this worker when the process that started it is gone, even if that was killed."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(pid)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _hold(data: Data) -> Data:
    return data
