"""Compiled kernels, built from the Cython sources in ``ext/``."""

from importlib.util import find_spec

if find_spec(f"{__name__}.alignment") is None:
    raise ImportError(
        "mvsc_toolbox's compiled kernels are missing. Run `make` or `pip install .` in its source "
        "folder. After `pip install .`, start Python from another folder, since the source "
        "shadows the installed package."
    )
