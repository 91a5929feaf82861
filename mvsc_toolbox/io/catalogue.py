"""Benchmark data sets by name, from their source repositories at pinned commits."""

import os
import tomllib
import warnings
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from ..core.validation import check_choice
from .dataset import Dataset
from .images.features import extract_features
from .loading import load
from .mat.matfile import mat_path

BASE_URL = "https://raw.githubusercontent.com"
RETRIES = 2


def list_datasets() -> list[str]:
    """Return the names that `fetch_dataset` takes, sorted."""
    return sorted(catalogue())


def fetch_dataset(name: str) -> Dataset:
    """Return a benchmark data set, downloading it once.

    The folder named by the environment variable ``MVSC_DATA`` is tried first, then the cache
    (``MVSC_CACHE``, or the user's cache folder). Every file is checked against its SHA-256.

    Parameters
    ----------
    name : str
        One of `list_datasets`. Image sets come as the views of `extract_features`.

    Returns
    -------
    Dataset
        In the file's order, which for most sets is sorted by class.
    """
    name = check_choice(str(name).lower(), "data set", list_datasets())
    entry = catalogue()[name]
    data = load(_local_file(entry), views=entry.get("views"))
    if entry.get("images"):
        assert data.labels is not None and data.classes is not None
        first = slice(entry.get("first"))
        features = extract_features(data.views[0][first])
        data = features.with_labels(data.classes[data.labels[first]], data.label_name)
    return replace(data, name=name, credit=f"{entry['credit']}; copy from {entry['repository']}")


def open_dataset(source: str | os.PathLike[str]) -> Dataset:
    """Return the data set that `source` stands for: a file if there is one, or else a name."""
    if is_dataset_name(source):
        return fetch_dataset(str(source))
    try:
        return load(source)
    except ValueError as error:
        raise ValueError(
            f"{source}: {error} (A comparison takes no arguments for reading. Pass them to "
            "`mvsc convert` or load, and compare on what that gives.)"
        ) from error


def is_dataset_name(source: str | os.PathLike[str]) -> bool:
    """Tell a name of the catalogue from a path; raise FileNotFoundError for an unknown name."""
    path = mat_path(source)
    if str(source).lower() in catalogue() and not Path(source).is_file():
        if path.exists():
            warnings.warn(f"{source} is the named set. For your own, pass ./{path}.", stacklevel=3)
        return True
    if not path.suffix and not path.exists():
        raise FileNotFoundError(
            f"There is no file or data set {source}. The names are: {', '.join(list_datasets())}."
        )
    return False


def dataset_title(name: str) -> str:
    """Return the name that papers print for a set of the catalogue, or else `name`."""
    return str(catalogue().get(name, {}).get("title", name))


@cache
def catalogue() -> dict[str, dict[str, Any]]:
    """Return each data set's title, file name, source, checksum and credit."""
    return tomllib.loads((files("mvsc_toolbox.io") / "catalogue.toml").read_text(encoding="utf-8"))


def _local_file(entry: dict[str, Any]) -> Path:
    import pooch

    file, checksum = entry["file"], entry["sha256"]
    url = "/".join([BASE_URL, entry["repository"], entry["commit"], entry.get("path", file)])
    folder = os.environ.get("MVSC_DATA")
    if folder and (own := Path(folder).expanduser() / file).exists():
        if pooch.file_hash(str(own)) != checksum:
            raise ValueError(
                f"{own} is not the expected file: its SHA-256 differs from {checksum}. Replace it "
                f"with {url}, or load it by its path."
            )
        return own
    store = Path(os.environ.get("MVSC_CACHE") or pooch.os_cache("mvsc_toolbox")).expanduser()
    cache = pooch.Pooch(store, "", {file: checksum}, {file: url}, retry_if_failed=RETRIES)
    try:
        return Path(cache.fetch(file))
    except (OSError, ValueError) as error:
        failed = isinstance(error, OSError)
        cause = type(error).__name__ if failed else "what arrived has the wrong SHA-256"
        raise (OSError if failed else ValueError)(
            f"Could not download {file} ({cause}). Get {url} and save it as "
            f"{Path(folder or store) / file}, or set MVSC_DATA to a folder that holds {file}."
        ) from error
