"""Find where scores, and so the true labels, choose among results.

Scores are followed from the functions that compute them, through variables and calls, to a
maximum, a sort or a comparison.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from tree_sitter import Node

from .source import Routine, access_path, arguments, callee, compact, line, parts, sides, text, walk

_SCORE_WORDS = re.compile(r"(acc|accuracy|nmi|mihat|purity|pur|fscore|fmeasure|ari)(e?s)?")
_SHORT_SCORE_WORDS = re.compile(r"f|p|r|ar|ri|ac|ca|precision|recall|res|result|score|metric")
_SCORER = re.compile(
    r"(?i)(clus|calc).*(measure|eval|perf|metric)|accuracy|purity|pur_?f|mutual_?info|rand_?index"
    r"|misclass|compute_?(f|ce)$|my_eval|evaluat.*clus|nmi(?![ns])|^(cal_?|cluster_?)?acc$"
)
_TRUTH = re.compile(r"Y|y0?|(?i:gt|gnd|.*truth|true_?(labels?|y)|y_?true|labels?)")
_MATCHERS = ("bestMap", "best_map")
_CHOOSERS = ("max", "nanmax", "maxk", "sort", "sortrows")
_SHAPE_ONLY = ("size", "length", "numel", "isempty", "isnan", "zeros", "ones", "cell", "exist")
_CONDITIONS = ("if_statement", "elseif_clause", "while_statement")
_BRANCHES = ("if_statement", "switch_statement", "try_statement")
_ROUNDS = 4  # of calls within calls through which a score is followed

Resolve = Callable[[Routine, str], list[Routine]]
Path = tuple[str, ...]


def find_choices(routines: Iterable[Routine], resolve: Resolve) -> dict[Routine, dict[int, str]]:
    """Return, for each routine, the lines at which scores make a choice, and how."""
    routines, known = list(routines), _Known(resolve)
    for _ in range(_ROUNDS):
        before = known.count()
        flows = [_Flow(routine, known) for routine in routines]
        if known.count() == before:
            break
    return {flow.routine: flow.choices for flow in flows if flow.choices}


def _words(name: str) -> list[str]:
    """Split a name such as bestACC_all, and take off prefixes as in maxacc."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)
    return [re.sub(r"^(best|max|mean|avg|all|te?mp)", "", word.lower()) for word in words]


def _names_a_score(name: str, short_too: bool = False) -> bool:
    return any(
        _SCORE_WORDS.fullmatch(word) or (short_too and _SHORT_SCORE_WORDS.fullmatch(word))
        for word in _words(name)
    )


class _Known:
    """The inputs and outputs of each function that hold scores, by position."""

    def __init__(self, resolve: Resolve) -> None:
        self.resolve = resolve
        self.inputs: dict[Routine, set[int]] = defaultdict(set)
        self.outputs: dict[Routine, set[int]] = defaultdict(set)

    def count(self) -> int:
        return sum(map(len, [*self.inputs.values(), *self.outputs.values()]))


class _Flow:
    """One pass through a routine, in the order of its lines."""

    def __init__(self, routine: Routine, known: _Known) -> None:
        self.routine, self.known = routine, known
        self.choices: dict[int, str] = {}
        self.scores: set[Path] = {
            (name,) for i, name in enumerate(routine.inputs) if i in known.inputs[routine]
        }
        self.matched: set[str] = set()  # clusterings renamed to the true classes
        for node in routine.nodes:
            self._visit(node)
            if node.type in ("for_statement", "while_statement"):
                # The top of a loop sees what the pass before it has set.
                scores = set(self.scores)
                for inner in walk(node):
                    if inner.type == "assignment":
                        self._assign(inner)
                self.scores |= scores
        for i, name in enumerate(routine.outputs):
            is_computed_here = _names_a_score(name) and len(routine.inputs) > 1
            if is_computed_here or any(path[0] == name for path in self.scores):
                known.outputs[routine].add(i)

    def _visit(self, node: Node) -> None:
        if node.type == "assignment":
            self._calls(sides(node)[1])  # before the target changes, as in acc = max(acc)
            self._assign(node)
        elif node.type in _CONDITIONS:
            self._condition(node)
        elif node.type == "function_call" and not _is_inside(node, ("assignment",)):
            self._call(node)

    def _calls(self, value: Node) -> None:
        for node in walk(value):
            if node.type == "function_call":
                self._call(node)

    def _call(self, node: Node) -> None:
        name = callee(node)
        if not name or self.routine.is_variable(name, node):
            return
        given = arguments(node)
        if name in _CHOOSERS or name == "min":
            clips = name in ("max", "min") and any(item.type == "number" for item in given[:2])
            seeks_best = name != "min" or re.search(r"(?i)err|miss|-", compact(node))
            if seeks_best and not clips and any(map(self._holds, given[:2])):
                self.choices.setdefault(line(node), f"{name} chooses among scores")
        for target in self.known.resolve(self.routine, name):
            self.known.inputs[target] |= {i for i, item in enumerate(given) if self._holds(item)}

    def _condition(self, node: Node) -> None:
        condition = node.child_by_field_name("condition")
        for test in walk(condition) if condition else ():
            is_order = test.type == "comparison_operator" and any(
                item.type in ("<", ">", "<=", ">=") for item in test.children
            )
            if is_order and self._holds(test):
                self.choices.setdefault(line(node), "a score decides what is kept or when to stop")

    def _assign(self, node: Node) -> None:
        targets, value = sides(node)
        if callee(value) in _MATCHERS:
            self.matched.update(access_path(targets[0])[:1])
        for i, target in enumerate(targets):
            if not (path := access_path(target)):
                continue
            if self._is_call(value):
                holds = self._returns_score(value, i, path[-1], len(targets))
            else:
                holds = self._holds(value)
            if holds or (_names_a_score(path[-1]) and _uses_truth(value)):
                self.scores.add(path)
            elif target.type == "identifier" and not _is_inside(node, _BRANCHES):
                self.scores = {other for other in self.scores if other[0] != path[0]}

    def _is_call(self, node: Node) -> bool:
        name = callee(node)
        if not name or self.routine.is_variable(name, node):
            return False
        is_loaded = _names_a_score(name) and not self.known.resolve(self.routine, name)
        return not is_loaded or any(_TRUTH.fullmatch(text(item)) for item in arguments(node))

    def _returns_score(self, call: Node, position: int, receiver: str, count: int) -> bool:
        name, given = callee(call), arguments(call)
        if name in _SHAPE_ONLY or name in _MATCHERS:
            return name == "length" and self._counts_matches(call)
        if _SCORER.search(name) and len(given) > 1:
            return count == 1 or not re.search(r"(?i)idx|label|^A$|^H", receiver)
        if targets := self.known.resolve(self.routine, name):
            return any(position in self.known.outputs[target] for target in targets)
        # A method that is not in the folder returns scores only if it was given the truth.
        if any(_TRUTH.fullmatch(text(item)) for item in given[1:]):
            return _names_a_score(receiver, short_too=True)
        return any(map(self._holds, given))

    def _counts_matches(self, node: Node) -> bool:
        return any(
            test.type == "comparison_operator"
            and any(item.type in ("==", "~=") for item in test.children)
            and not any(side.type == "number" for side in parts(test))
            and any(
                text(item) in self.matched or text(item) in _MATCHERS
                for item in walk(test)
                if item.type == "identifier"
            )
            for test in walk(node)
        )

    def _is_score(self, path: Path) -> bool:
        if any(other[: len(path)] == path for other in self.scores):
            return True
        if len(path) > 1 and any(path[: len(other)] == other for other in self.scores):
            return _names_a_score(path[-1], short_too=True)  # a field of a returned struct
        # What is loaded, or set by another script, can only be told by its name.
        is_set_here = path[0] in self.routine.variables and len(path) == 1
        return not is_set_here and _names_a_score(path[-1])

    def _holds(self, expression: Node) -> bool:
        """Tell whether the value of an expression depends on a score."""
        stack = [expression]
        while stack:
            node = stack.pop()
            if self._is_call(node):
                if self._returns_score(node, 0, "", 1):
                    return True
            elif path := access_path(node):
                if self._is_score(path):
                    return True
            elif node.type == "comparison_operator" and self._counts_matches(node):
                return True
            else:
                stack += parts(node)
        return False


def _uses_truth(value: Node) -> bool:
    names = {text(node) for node in walk(value) if node.type == "identifier"}
    return callee(value) not in _SHAPE_ONLY and any(map(_TRUTH.fullmatch, names))


def _is_inside(node: Node, kinds: tuple[str, ...]) -> bool:
    while (parent := node.parent) and parent.type != "function_definition":
        if parent.type in kinds:
            return True
        node = parent
    return False
