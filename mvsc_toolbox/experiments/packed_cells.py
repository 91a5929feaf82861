"""Send a cell to another process together with the user's code, exactly as it is loaded here."""

import pickle
import sys
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, fields
from functools import cache, lru_cache
from typing import Any

import cloudpickle

from ..core.registry import Method, get_method, register
from .cells import Cell, Data, Fit, attempt, failure
from .origins import toolbox_source


@dataclass(frozen=True)
class PackedCell:
    """A pickled cell. Its method is apart, so that a worker unpickles that once for a grid."""

    key: str
    digest: str
    toolbox: str
    methods: bytes
    cell: bytes


def pack(cells: Sequence[Cell]) -> Iterator[PackedCell]:
    """Yield each cell in its pickled form."""
    toolbox, packed = toolbox_source(), dict[Any, bytes]()
    for cell in cells:
        named = sorted(cell.code.methods | cell.params_code.methods)
        modules = cell.code.modules | cell.params_code.modules
        if (label := (cell.code.digest, *named)) not in packed:
            packed[label] = _pickled([cell.method, *map(get_method, named)], modules, cell)
        bare = copy(cell)
        del vars(bare)["method"]
        yield PackedCell(
            cell.key, cell.digest, toolbox, packed[label], _pickled(bare, modules, cell)
        )


def run_packed(task: PackedCell, data: Data) -> tuple[str, Fit | str]:
    """Unpack a cell in a worker and run it. Return its key, and its fit or what went wrong."""
    try:
        cell = pickle.loads(task.cell)
        vars(cell)["method"] = _unpacked(task.methods)
    except Exception as error:  # such as a library that this machine lacks
        return task.key, failure(error)
    outcome = attempt(cell, data)
    if isinstance(outcome, Fit) and task.toolbox != _worker_source():
        outcome.doubt = "a worker has another version of the toolbox"
        outcome.warnings.append("A worker has another version of the toolbox.")
    return task.key, outcome


def _pickled(value: Any, modules: Collection[str], cell: Cell) -> bytes:
    """Pickle the user's modules whole if they allow it, and else by name."""
    others = set(modules) - cloudpickle.list_registry_pickle_by_value()
    own = [sys.modules[name] for name in others if name in sys.modules]
    try:
        for module in own:
            cloudpickle.register_pickle_by_value(module)
        return cloudpickle.dumps(value)
    except Exception as error:  # an object may refuse in any way
        if not own:
            raise ValueError(
                f"{cell.method.title} cannot be sent to other processes ({error}). Create that "
                "object inside the method, or pass n_jobs=1."
            ) from error
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)
    return _pickled(value, (), cell)


@lru_cache(maxsize=1)
def _unpacked(methods: bytes) -> Method:
    """Return the first method, and register the rest, which it may call by name."""
    method, *named = pickle.loads(methods)
    for other in named:
        traits = {item.name: getattr(other, item.name) for item in fields(other)}
        register(**{key: traits[key] for key in traits if key != "solver"})(other.solver)
    return method  # type: ignore[no-any-return]


_worker_source = cache(toolbox_source)
