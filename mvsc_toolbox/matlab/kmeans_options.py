"""The name-value options of MATLAB's k-means functions."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from ..core.validation import check_choice


def read_options(
    pairs: tuple[Any, ...], named: Mapping[str, Any], defaults: Mapping[str, Any]
) -> dict[str, Any]:
    """Return the `defaults`, updated from pairs and keywords. Text comes back as str."""
    if len(pairs) % 2:
        raise ValueError("Options come in pairs, such as kmeans(X, k, 'MaxIter', 50).")
    options = dict(defaults)
    for name, value in [*zip(pairs[::2], pairs[1::2]), *named.items()]:
        name = completed(name, "option", defaults)
        if np.size(value):  # [] stands for the default
            is_text = np.asarray(value).dtype.kind == "U"
            options[name] = str(np.squeeze(value)) if is_text else value
    return options


def completed(text: Any, name: str, choices: Collection[str]) -> str:
    """Return the one choice that begins with `text`, in any letter case, as MATLAB does."""
    text = str(np.squeeze(text)).lower()
    matches = [choice for choice in choices if choice.startswith(text)]
    return check_choice(matches[0] if len(matches) == 1 else text, name, choices)
