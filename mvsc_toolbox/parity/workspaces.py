"""Pair up the variables of two workspaces."""

import os
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from ..core.result import Result
from ..core.validation import check_choice, check_number
from .containers import compare, missing
from .measure import Rules
from .report import Comparison, ParityReport

Workspace = Mapping[str, Any] | str | os.PathLike[str]
Names = str | Iterable[str]


def check_parity(
    ours: Workspace | Result,
    theirs: Workspace,
    *,
    rtol: float = 1e-8,
    atol: float = 0.0,
    names: Names | None = None,
    rename: Mapping[str, str] | None = None,
    up_to_sign: Names = (),
    up_to_permutation: Names = (),
    up_to_rotation: Names = (),
    shared_only: bool = False,
) -> ParityReport:
    """Compare Python variables with a workspace saved from MATLAB or Octave.

    Cells and structs are compared item by item. A cell also pairs with an array that stacks its
    items on the third axis or one below the other. Storage makes no difference: sparse or dense,
    any numeric type, a row, a column or a flat vector. NaN and Inf must be in the same places.

    Parameters
    ----------
    ours : dict, Result or path
        Every variable of a dict or file must be found in `theirs`, unless `shared_only`. A
        `Result` offers its variables, its history, ``n_iter``, ``embedding``, ``labels``
        (compared up to renaming) and ``affinity`` (which also pairs with ``S``); those that
        `theirs` has are compared.
    theirs : path or dict
        A .mat file of any version, or variables already loaded.
    rtol : float
        A variable agrees if ‖ours − theirs‖ ≤ rtol·‖theirs‖ in the Frobenius norm.
    atol : float
        It also agrees if no entry differs by more than this; for values that should be 0.
    names : str or list of str, optional
        Compare only these variables. All options go by the names in `ours`.
    rename : dict, optional
        The name in `theirs` of each variable that is called otherwise there.
    up_to_sign : str or list of str
        Variables whose columns may each be negated, such as eigenvectors.
    up_to_permutation : str or list of str
        Label vectors, which agree if they make the same partition.
    up_to_rotation : str or list of str
        Matrices F that agree if some FQ does, with Q orthogonal: bases of one space.
    shared_only : bool
        Leave out the variables that `theirs` lacks, so that `ours` can be ``locals()``.

    Returns
    -------
    ParityReport
        Prints as a table of shapes, errors and verdicts, with the likely cause of each
        difference. It is true only if something was compared and everything agrees.

    Examples
    --------
    >>> report = check_parity({"idx": [0, 2, 1]}, {"idx": [1, 3, 2]})
    >>> bool(report), report["idx"].note
    (False, 'theirs = ours + 1: MATLAB counts from 1')
    """
    rtol, atol = check_number(rtol, "rtol"), check_number(atol, "atol")
    mine = _offered(ours) if isinstance(ours, Result) else _variables(ours, "ours")
    other = _variables(theirs, "theirs")
    if not isinstance(rename, Mapping | None):
        raise ValueError(f"rename={rename!r} is not valid. Pass a dict: {{'ours': 'theirs'}}.")
    renamed = known_names(rename or (), "rename", mine)
    signs = known_names(up_to_sign, "up_to_sign", mine)
    labels = known_names(up_to_permutation, "up_to_permutation", mine)
    rotations = known_names(up_to_rotation, "up_to_rotation", mine)
    asked_for = {*renamed, *signs, *labels, *rotations}
    partners = {name: name for name in mine}
    wanted = list(mine)
    if isinstance(ours, Result):
        if "affinity" in mine and "affinity" not in other and "S" in other and "S" not in mine:
            partners["affinity"] = "S"
        labels.append("labels")
    if check_choice(shared_only, "shared_only", (False, True)) or isinstance(ours, Result):
        wanted = [name for name in mine if partners[name] in other or name in asked_for]
    partners |= rename or {}
    if names is not None:
        wanted = known_names(names, "names", mine)

    rows: list[Comparison] = []
    for name in wanted:
        if (partner := partners[name]) in other:
            rules = Rules(rtol, atol, name in signs, name in labels, name in rotations)
            rows += compare(name, mine[name], other[partner], rules)
        else:
            close = get_close_matches(partner, other, n=1)
            hint = f"; try rename={{{name!r}: {close[0]!r}}}" if close else ""
            rows.append(missing(name, mine[name], None, hint))
    used = {partners[name] for name in wanted}
    left = [name for name in mine if name not in wanted] + [n for n in other if n not in used]
    return ParityReport(tuple(rows), tuple(dict.fromkeys(left)))


def _offered(result: Result) -> dict[str, Any]:
    outputs = {
        name: getattr(result, name) for name in ("affinity", "embedding", "labels", "n_iter")
    }
    everything = {**result.history, **result.variables, **outputs}
    return {name: value for name, value in everything.items() if value is not None}


def _variables(workspace: Any, side: str) -> dict[str, Any]:
    if isinstance(workspace, str | os.PathLike):
        from ..io.mat.matfile import read_mat

        workspace = read_mat(workspace)
    if not isinstance(workspace, Mapping) or not all(isinstance(key, str) for key in workspace):
        raise ValueError(
            f"{side} is a {type(workspace).__name__} without variable names. Pass the path of a "
            ".mat file, or a dict such as {'Z': Z}."
        )
    # loadmat adds entries such as __header__.
    return {name: value for name, value in workspace.items() if not name.startswith("__")}


def known_names(names: Names, option: str, variables: Mapping[str, Any]) -> list[str]:
    """Return the names that an option lists, each of which must be one of the `variables`."""
    if not isinstance(names, Iterable):
        raise ValueError(f"{option}={names!r} is not valid. Pass a variable's name or a list.")
    listed = [names] if isinstance(names, str) else names
    return [check_choice(name, f"variable in {option}:", variables) for name in listed]
