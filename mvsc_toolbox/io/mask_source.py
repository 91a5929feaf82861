"""The arguments `mask` and `fold` of `load`."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..core.frames.masks import MASK_WORDS, has_flags
from .mat.matfile import mat_path


@dataclass(frozen=True)
class MaskSource:
    """Where the mask is: in a `file`, in a `variable` of it or of the data file, or `given`.

    With none of these, it is whatever the data file marks. `given` is what `cluster` takes, or
    False for no mask.
    """

    given: Any = None
    file: Path | None = None
    variable: str | None = None
    fold: Any = None

    @classmethod
    def of(cls, mask: Any, fold: Any) -> "MaskSource":
        """Tell a file, perhaps with a variable after a colon, from a variable and from flags."""
        if mask is True:
            raise ValueError("mask=True is not valid. Pass a file, a variable or N x V flags.")
        if not isinstance(mask, str | os.PathLike) or mask in MASK_WORDS:
            if fold is not None and mask is not None:
                raise ValueError("fold= chooses among the masks in a file. Pass that as mask=.")
            return cls(mask, fold=fold)
        name, _, variable = os.fspath(mask).rpartition(":")
        if name and mat_path(name).is_file():
            return cls(None, mat_path(name), variable, fold)
        if mat_path(mask).is_file():
            return cls(None, mat_path(mask), None, fold)
        if not isinstance(mask, str) or (name or mask).lower().endswith(
            (".mat", ".npz", ".npy", ".csv")
        ):
            raise FileNotFoundError(f"There is no file {name or mask}.")
        return cls(variable=mask, fold=fold)

    @property
    def hides(self) -> bool:
        """Whether flags will be applied, which may hide values that are not valid."""
        return bool(self.file or self.variable) or has_flags(self.given)
