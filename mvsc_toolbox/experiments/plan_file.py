"""A benchmark's arguments as a TOML file."""

import tomllib
from os import PathLike
from pathlib import Path
from typing import Any

from ..core.validation import check_choice
from .entries import as_list

SETTINGS = {
    "datasets": list | str | dict,
    "methods": list | str | dict,
    "repeats": int,
    "random_state": int,
    "select": str,
    "order_audit": bool,
    "shuffles": int,
    "subsample": float,
    "missing": list | float,
    "meaning": str,
    "noise": list | float,
    "noise_kind": str,
    "fill": str,
    "scores": list | str,
    "percent": bool,
    "decimals": int,
    "deviation": bool,
    "layout": str,
    "figures": bool | list | str,
    "figure_formats": list | str,
    "out": str,
    "n_jobs": int,
    "scheduler": str,
}
_FLAGS = {"seed": "random_state", "jobs": "n_jobs"}


def read_plan(path: str | PathLike[str]) -> dict[str, Any]:
    """Return the arguments of `benchmark`. Paths in the file are relative to its folder."""
    path = Path(path)
    try:
        plan = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ValueError(
            f"{path} is not valid TOML in UTF-8: {error}. Put text in quotes, and a Windows path "
            "in single quotes."
        ) from None
    plan = {_FLAGS.get(key, key): value for key, value in plan.items()}
    for key, value in plan.items():
        kind: Any = SETTINGS[check_choice(key, f"setting in {path.name}", SETTINGS)]
        if not isinstance(value, kind):
            expected = {int: "a whole number", bool: "true or false", str: "text in quotes"}
            expected[float] = "a share, such as 0.8"
            raise ValueError(f"{path}: {key} is {value!r}. Write {expected.get(kind, 'a list')}.")
    if "out" in plan:
        plan["out"] = path.parent / Path(plan["out"]).expanduser()
    if isinstance(named := plan.get("datasets"), dict):
        plan["datasets"] = {name: _located(item, path.parent) for name, item in named.items()}
    elif "datasets" in plan:
        plan["datasets"] = [_located(item, path.parent) for item in as_list(plan["datasets"])]
    return plan


def _located(item: Any, folder: Path) -> str | Path:
    """Leave the name of a data set as it is, and anchor a path."""
    if not isinstance(item, str):
        raise ValueError(
            f"The data set {item!r} is not a name or path in quotes. To join files or choose "
            "views, first write one file with `mvsc convert`."
        )
    file = folder / Path(item).expanduser()
    return file if file.suffix or file.exists() else item
