"""Read the option structs that MATLAB functions take."""

from collections.abc import Mapping
from typing import Any

import numpy as np


def struct_fields(struct: Any, name: str) -> dict[str, Any]:
    """Return the fields of a dict, a struct as `loadmat` returns it, or an object's attributes.

    None and [] have no fields. Arrays of one number or one text become that value.
    """
    if isinstance(struct, np.ndarray | np.void) and struct.dtype.names and struct.size == 1:
        struct = dict(zip(struct.dtype.names, struct.item()))
    elif isinstance(struct, np.ndarray) and struct.dtype == object and struct.size == 1:
        return struct_fields(struct.item(), name)
    elif not isinstance(struct, Mapping):
        if hasattr(struct, "__dict__"):
            struct = {key: value for key, value in vars(struct).items() if key[0] != "_"}
        elif struct is None or np.size(struct) == 0:
            return {}
        else:
            raise ValueError(f"{name}={struct!r} is not valid. Pass a dict or a MATLAB struct.")
    return {
        key: value.item() if isinstance(value, np.ndarray) and value.size == 1 else value
        for key, value in struct.items()
    }
