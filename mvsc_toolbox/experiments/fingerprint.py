"""A fingerprint of a method or its parameters that is equal only for the same code.

It covers the loaded code, and all that this code can reach: defaults, closures, globals, classes
and imported modules. Installed libraries count as a whole, by their files' dates.
"""

import dis
import sys
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from hashlib import sha256
from importlib import import_module
from importlib.util import resolve_name
from secrets import token_hex
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from cloudpickle import Pickler
from joblib import hash as content_hash

from ..core.registry import Method, get_method, list_methods
from .origins import is_toolbox, library_stamp, module_file

_PLAIN = (type(None), type(...), bool, int, float, complex, str, bytes)
# Through these names, code reaches things that only running it would show.
_DYNAMIC_GLOBALS = {"eval", "exec", "globals", "__import__"}
_DYNAMIC_NAMES = {"import_module", "run_path", "exec_module", "modules", "environ", "getenv"}
# What Python keeps in a class for itself, in part only from its first use on.
_BOOKKEEPING = {"_abc_impl", "__dict__", "__weakref__", "__slotnames__", "__annotations__"}
_BOOKKEEPING |= {"__doc__", "__firstlineno__"}


@dataclass
class Fingerprint:
    """What identifies some code.

    Attributes
    ----------
    digest : str
        Equal in every process for the same code; random if there is a `doubt`.
    doubt : str or None
        Why the code cannot be identified.
    modules : set of str
        The user's own modules that it reaches.
    methods : set of str
        The user's registered methods that it mentions by name.
    """

    digest: str = ""
    doubt: str | None = None
    modules: set[str] = field(default_factory=set)
    methods: set[str] = field(default_factory=set)


def fingerprint(value: Any) -> Fingerprint:
    """Return the fingerprint of any object, with the code that it holds."""
    walk = _Walk()
    try:
        walk.found.digest = walk.digest(value)
    except Exception as error:  # a user's object may refuse to be described in any way
        walk.found.doubt = str(error) or type(error).__name__
    if walk.found.doubt:
        walk.found.digest = token_hex()
    return walk.found


class _Walk:
    """Visit each reachable object once, in a fixed order."""

    def __init__(self) -> None:
        self.found = Fingerprint()
        self.method_names = set(list_methods())
        self.library_stamp = cache(library_stamp)

    def digest(self, root: Any) -> str:
        digest, waiting = sha256(), [root]
        seen: dict[int, tuple[int, Any]] = {}  # holds the objects, so that no id is used again
        while waiting:
            value = waiting.pop()
            if type(value) in _PLAIN:
                token = repr(value)
                waiting += self._named_method(value)
            elif id(value) in seen:
                token = f"again {seen[id(value)][0]}"
            else:
                if not isinstance(value, tuple | frozenset | CodeType):  # Python may share these
                    seen[id(value)] = len(seen), value
                parts = self._parts(value)
                token = f"{type(value).__qualname__} of {len(parts)}"
                waiting += parts
            digest.update(f"{token}\n".encode())
        return digest.hexdigest()

    def _parts(self, value: Any) -> list[Any]:
        kind = type(value)
        if kind in (list, tuple):
            return list(value)
        if kind is dict:
            return list(value.items())
        if kind in (set, frozenset):
            return sorted(map(self.digest, value))
        if kind is np.ndarray and not value.dtype.hasobject:
            return [content_hash(value, "sha1")]
        if kind is CodeType:
            arguments = value.co_argcount, value.co_kwonlyargcount, value.co_varnames
            steps = value.co_code, value.co_exceptiontable, value.co_names, value.co_consts
            return [arguments, steps]
        if isinstance(value, Method):
            return [getattr(value, item.name) for item in fields(value) if item.name != "title"]
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, ModuleType):
            return self._module(value)
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, cached_property):
            return [value.func]
        return self._instance(value)

    def _function(self, function: FunctionType) -> list[Any]:
        scope = function.__globals__
        module = scope.get("__name__") or "__main__"
        closure = [cell.cell_contents for cell in function.__closure__ or ()]
        held = [function.__defaults__, function.__kwdefaults__, closure]
        if stamp := self._library(module):
            # One that a library made on request, as a decorator does, may hold the user's code.
            home = sys.modules.get(function.__module__)
            listed = getattr(home, function.__qualname__, None) is function
            fixed = listed and self._library(function.__module__)
            return [stamp, function.__qualname__, fixed or held]
        names, attributes, imports = _references(function.__code__)
        read = {name: scope[name] for name in names if name in scope}
        if is_toolbox(module):  # its files are hashed too; this finds what differs from them
            read = {name: item for name, item in read.items() if _is_definition(item)}
            return [function.__code__, read, *held]
        dynamic = _DYNAMIC_GLOBALS & {*names} | _DYNAMIC_NAMES & attributes
        if dynamic:
            self.found.doubt = f"{function.__name__} uses {min(dynamic)}"
        imported = [self._imported(*item, scope.get("__package__")) for item in imports]
        return [self._own(module), function.__code__, read, imported, vars(function), *held]

    def _module(self, module: ModuleType) -> list[Any]:
        name = module.__name__
        if is_toolbox(name) or self._library(name):
            return [name, self._library(name)]
        names = {key: item for key, item in vars(module).items() if not key.startswith("__")}
        return [self._own(name), names]

    def _class(self, kind: type) -> list[Any]:
        if stamp := self._library(kind.__module__):
            return [stamp, kind.__qualname__]
        members = {key: vars(kind)[key] for key in sorted(vars(kind).keys() - _BOOKKEEPING)}
        if is_toolbox(kind.__module__):
            members = {key: item for key, item in members.items() if _is_definition(item)}
            return [kind.__qualname__, kind.__bases__, members]
        return [self._own(kind.__module__), kind.__qualname__, kind.__bases__, members]

    def _instance(self, value: Any) -> list[Any]:
        """Describe an object by the recipe with which pickle would rebuild it."""
        reducer = Pickler.dispatch_table.get(type(value))
        recipe = reducer(value) if reducer else value.__reduce_ex__(4)
        if not isinstance(recipe, str):
            return [*recipe[:3], *(list(items or ()) for items in recipe[3:5])]
        if hasattr(value, "__wrapped__"):
            return [value.__wrapped__]
        module = getattr(value, "__module__", None) or type(value).__module__  # compiled code
        return [recipe, is_toolbox(module) or self._library(module) or self._own(module)]

    def _imported(self, name: str, level: int, items: Any, package: str | None) -> Any:
        """Describe an import inside a function, loading it only if it is the user's own."""
        name = resolve_name("." * level + name, package)
        top = name.partition(".")[0]
        if is_toolbox(name) or self._library(top):
            return self._library(top)
        __import__(name, fromlist=items or ())
        return [import_module(top), import_module(name)]

    def _library(self, module: str) -> str | None:
        stamp = None if is_toolbox(module) or module == "__main__" else self.library_stamp(module)
        return None if stamp is None else f"{module} {stamp}"

    def _own(self, module: str) -> str:
        """Note a module of the user's, and hash its file, which a worker may read."""
        if module == "__main__" or module not in sys.modules:
            return ""
        self.found.modules.add(module)
        file = module_file(module)
        return sha256(file.read_bytes()).hexdigest() if file and file.exists() else ""

    def _named_method(self, value: Any) -> list[Method]:
        """Follow a name that the code may pass to `cluster`."""
        if value not in self.method_names:
            return []
        method = get_method(value)
        if is_toolbox(method.solver.__module__ or ""):
            return []
        self.found.methods.add(value)
        return [method]


def _is_definition(value: Any) -> bool:
    """Tell code and constants from the toolbox's caches and other state."""
    if isinstance(value, tuple):
        return all(map(_is_definition, value))
    wrappers = (property, cached_property, classmethod, staticmethod)
    return isinstance(value, (*_PLAIN, FunctionType, type, *wrappers))


@cache
def _references(code: CodeType) -> tuple[list[str], set[str], list[tuple[str, int, Any]]]:
    """Return the globals that code reads, all the names that it uses, and its imports."""
    names, used, imports = [], set(code.co_names), []
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for place, step in enumerate(steps):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            names.append(step.argval)
        elif step.opname == "IMPORT_NAME":
            imports.append((step.argval, steps[place - 2].argval, steps[place - 1].argval))
    for inner in (item for item in code.co_consts if isinstance(item, CodeType)):
        more = _references(inner)
        names, used, imports = names + more[0], used | more[1], imports + more[2]
    return names, used, imports
