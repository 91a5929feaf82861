"""The functions and scripts of a .m file, parsed by tree-sitter."""

from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

import tree_sitter_matlab
from tree_sitter import Language, Node, Parser

_SILENT = ("comment", "line_continuation")
_CALLS_BY_NAME = ("feval", "str2func", "run", "cellfun")


def text(node: Node | None) -> str:
    """Return a node's source as it is written."""
    return (node.text or b"").decode(errors="replace") if node else ""


def parts(node: Node | None) -> list[Node]:
    """Return a node's named children, without comments and line continuations."""
    return [child for child in node.named_children if child.type not in _SILENT] if node else []


def child(node: Node, kind: str) -> Node | None:
    """Return the first child of a kind."""
    return next((item for item in node.children if item.type == kind), None)


def walk(node: Node) -> Iterator[Node]:
    """Yield a node and all below it in reading order, but no other function's definition."""
    stack = [node]
    while stack:
        current = stack.pop()
        yield current
        stack += (
            item
            for item in reversed(current.children)
            if item.type not in _SILENT and item.type != "function_definition"
        )


def compact(node: Node | None) -> str:
    """Return a node's source without comments and spaces."""
    leaves = (item for item in walk(node) if not item.child_count) if node else ()
    return "".join("".join(map(text, leaves)).split())


def line(node: Node) -> int:
    """Return the line on which a node starts, from 1."""
    return node.start_point[0] + 1


def arguments(call: Node) -> list[Node]:
    """Return the arguments of a call, or the indices of a variable."""
    return parts(child(call, "arguments"))


def callee(node: Node) -> str:
    """Return the name in ``name(...)``, and "" for any other node."""
    name = node.child_by_field_name("name") if node.type == "function_call" else None
    return text(name) if name and name.type == "identifier" else ""


def access_path(node: Node) -> tuple[str, ...]:
    """Return the variable and fields that a node reads or sets: ``a(i).b{2}`` gives (a, b)."""
    while node.type == "function_call" and (name := node.child_by_field_name("name")):
        node = name
    if node.type == "field_expression":
        return tuple(name for item in parts(node) for name in access_path(item))
    return (text(node),) if node.type == "identifier" else ()


def sides(assignment: Node) -> tuple[list[Node], Node]:
    """Return an assignment's targets and its value."""
    left, *_, right = parts(assignment)
    return parts(left) if left.type == "multioutput_variable" else [left], right


class Routine:
    """A function, or the script part of a file."""

    def __init__(self, file: "SourceFile", node: Node, is_main: bool) -> None:
        self.file, self.node, self.is_main = file, node, is_main
        self.is_script = node.type != "function_definition"
        # MATLAB calls a file by its name, whatever its first line says.
        self.name = file.path.stem if is_main else text(node.child_by_field_name("name"))
        self.line = 1 if self.is_script else line(node)
        self.inputs = [text(item) for item in parts(child(node, "function_arguments"))]
        outputs = child(node, "function_output")
        self.outputs = [text(n) for n in walk(outputs) if n.type == "identifier"] if outputs else []

    @property
    def first_line(self) -> str:
        """The function's signature, tidied."""
        outputs = ", ".join(self.outputs)
        outputs = f"[{outputs}]" if len(self.outputs) > 1 else outputs
        return f"{outputs}{' = ' * bool(outputs)}{self.name}({', '.join(self.inputs)})"

    @cached_property
    def nodes(self) -> list[Node]:
        """Every node of the body."""
        body = self.node if self.is_script else child(self.node, "block")
        return list(walk(body)) if body else []

    @cached_property
    def code(self) -> str:
        """The body without comments and spaces."""
        return compact(self.nodes[0]) if self.nodes else ""

    @cached_property
    def assignments(self) -> list[tuple[list[Node], Node]]:
        """The targets and value of each assignment."""
        return [sides(node) for node in self.nodes if node.type == "assignment"]

    def values(self, variable: str) -> list[Node]:
        """Return what is assigned to a variable, or to a part of it, in order."""
        return [
            value
            for targets, value in self.assignments
            if any(access_path(target)[:1] == (variable,) for target in targets)
        ]

    def number(self, node: Node) -> float | None:
        """Return the value of a number, or of a variable that is only ever set to one."""
        nodes = self.values(text(node)) if node.type == "identifier" else [node]
        if len({text(item) for item in nodes}) != 1 or nodes[0].type != "number":
            return None
        try:
            return float(text(nodes[0]))
        except ValueError:  # such as 2i
            return None

    @cached_property
    def variables(self) -> dict[str, int]:
        """Each variable, with the byte from which its name no longer means a function."""
        since = dict.fromkeys(self.inputs, 0)
        for node in self.nodes:
            if node.type == "assignment":
                for target in sides(node)[0]:
                    for name in access_path(target)[:1]:
                        since.setdefault(name, node.end_byte)
            elif node.type in ("iterator", "global_operator", "persistent_operator", "lambda"):
                named = arguments(node) if node.type == "lambda" else parts(node)
                for item in named[:1] if node.type == "iterator" else named:
                    since.setdefault(text(item), 0)
        return since

    def is_variable(self, name: str, node: Node) -> bool:
        """Tell whether `name` means a variable at `node`."""
        return self.variables.get(name, node.start_byte + 1) <= node.start_byte

    @cached_property
    def calls(self) -> dict[str, list[Node]]:
        """The nodes that call each function or script, or take its handle."""
        found: dict[str, list[Node]] = {}
        not_calls: set[int] = set()  # where the names of targets and fields start
        for node in self.nodes:
            name, site = "", node
            if node.type == "assignment":
                not_calls.update(target.start_byte for target in sides(node)[0])
            elif node.type == "field_expression":
                not_calls.update(field.start_byte for field in parts(node)[1:])
                name = ".".join(access_path(node)[:2])  # perhaps a function of a +package
            elif node.type in ("identifier", "command_name"):
                name = text(node)
                site = node.parent if node.parent and callee(node.parent) == name else node
            elif callee(node) in _CALLS_BY_NAME or text(child(node, "command_name")) == "run":
                first = (arguments(node) or parts(node)[1:] or [node])[0]
                if first.type in ("string", "command_argument"):
                    name = PurePosixPath(text(first).strip("'\"").replace("\\", "/")).stem
            is_call = name and node.start_byte not in not_calls
            if is_call and not self.is_variable(name.partition(".")[0], node):
                found.setdefault(name, []).append(site)
        return found


class SourceFile:
    """A parsed .m file. Its first routine is the one that the file's name calls."""

    def __init__(self, folder: Path, path: Path) -> None:
        self.path = PurePosixPath(path.relative_to(folder).as_posix())
        # Only comments and text can hold other characters than ASCII, so no encoding is needed.
        source = path.read_text("utf-8-sig", errors="replace")
        if "\0" in source:
            raise ValueError("it is binary or UTF-16, which MATLAB cannot run. Save it as UTF-8")
        self.lines = source.split("\n")
        root = _parser().parse(f"{source}\n".encode()).root_node
        definitions, self.errors = _definitions_and_errors(root)
        top = parts(root)
        if not (top and definitions and top[0] == definitions[0]):
            definitions.insert(0, root)
        self.routines = [Routine(self, node, i == 0) for i, node in enumerate(definitions)]
        self.main = self.routines[0]

    @property
    def code_lines(self) -> int:
        """The number of lines that hold code."""
        nodes = (node for routine in self.routines for node in routine.nodes[1:])
        starts = {line(node) for node in nodes if not node.child_count and text(node).strip()}
        return len(starts | {routine.line for routine in self.routines if not routine.is_script})


def _definitions_and_errors(root: Node) -> tuple[list[Node], list[int]]:
    definitions, errors, stack = [], [], [root]
    while stack:
        node = stack.pop()
        if node.type == "function_definition":
            definitions.append(node)
        elif node.is_error or node.is_missing:
            errors.append(line(node))
        stack += reversed(node.children)
    return definitions, errors


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_matlab.language()))
