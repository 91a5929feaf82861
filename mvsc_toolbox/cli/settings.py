"""Parameters as they are typed: ``name=value``."""

import ast
from typing import Any

_NAMES = {"lambda": "lam", "seed": "random_state"}
_WORDS = {"true": True, "false": False, "none": None, "inf": float("inf")}


def parse_setting(setting: str) -> tuple[str, Any]:
    """Read ``name=value``. Values with commas between them become a tuple."""
    name, equals, text = (part.strip() for part in setting.partition("="))
    if not (name and equals and text):
        raise ValueError(f"--set {setting} is not of the form name=value, such as lam=0.1.")
    name = _NAMES.get(name, name)
    return name, text if name in ("normalize", "title") else _value(text)  # "none" is a scaling


def _value(text: str) -> Any:
    """Read a number, a list, true, false, none, or else text."""
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        if "," in text:
            return tuple(_value(item.strip()) for item in text.split(","))
        return _WORDS.get(text.lower(), text)
