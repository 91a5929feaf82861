"""Broken files, oversized files and the memory guard."""

import subprocess
import sys
import warnings

import numpy as np
import pytest
from hypothesis import given, strategies as st
from support import make_views

import mvsc_toolbox as mv
from mvsc_toolbox.io.export import save_dataset
from mvsc_toolbox.io.mat.matfile import write_mat

FILES = [("file.mat", "7"), ("file.mat", "7.3"), ("file.npz", None)]


@pytest.mark.parametrize(("name", "version"), FILES)
@given(share=st.floats(0, 0.9))
def test_truncated_file(tmp_path_factory, name, version, share):
    path = tmp_path_factory.mktemp("cut") / name
    save_dataset(mv.Dataset(*make_views()), path, version)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(ValueError, match=r"truncated|empty"):
        mv.load(path)


@pytest.mark.parametrize("size", [3, 128])
def test_file_cut_at_its_header(tmp_path, size):
    write_mat(path := tmp_path / "file.mat", {"X": np.eye(3)})
    path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(ValueError, match="truncated"):
        mv.load(path)


def test_file_of_another_kind(tmp_path):
    (tmp_path / "page.mat").write_text("<!DOCTYPE html>" * 20)
    with pytest.raises(ValueError, match=r"not a MAT-file.*DOCTYPE"):
        mv.load(tmp_path / "page.mat")


def test_nothing_is_unpickled(tmp_path):
    class Trace:
        def __reduce__(self):
            return warnings.warn, ("unpickled",)

    np.savez(tmp_path / "file.npz", X=np.array([Trace()]))
    with warnings.catch_warnings(action="error"), pytest.raises(ValueError, match="pickled obj"):
        mv.load(tmp_path / "file.npz")


@pytest.mark.parametrize(("name", "version"), FILES)
def test_unpack_limit(tmp_path, monkeypatch, name, version):
    save_dataset(mv.Dataset([np.zeros((1000, 500))]), tmp_path / name, version)
    monkeypatch.setenv("MVSC_MAX_UNPACK_GB", "0.001")
    with pytest.raises(MemoryError, match=r"above the limit of 0\.001 GB"):
        mv.load(tmp_path / name)


@pytest.mark.parametrize("name", ["X", "a_long_name"])
@pytest.mark.parametrize("first", [True, False])
def test_small_integers_count_as_the_doubles_that_they_become(tmp_path, monkeypatch, name, first):
    views = [np.zeros((1000, 500), np.uint8), np.zeros((1000, 2))]
    write_mat(tmp_path / "file.mat", {name: views if first else views[::-1]})
    monkeypatch.setenv("MVSC_MAX_UNPACK_GB", "0.001")
    if first:  # the header is enough
        monkeypatch.setattr("scipy.io.loadmat", None)
    with pytest.raises(MemoryError, match="above the limit"):
        mv.load(tmp_path / "file.mat")


CAPPED = """
import resource, sys, numpy as np, psutil, mvsc_toolbox as mv
from mvsc_toolbox.core.registry import get_method
import scipy.io
mv.load, mv.cluster, get_method("lt_msc")
cap = psutil.Process().memory_info().vms + 100_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for action in (lambda: mv.cluster([np.ones((3000, 2))], 2, "lt_msc"), lambda: mv.load(sys.argv[1])):
    try:
        action()
    except MemoryError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_refusals_under_an_address_space_limit(tmp_path):
    write_mat(tmp_path / "big.mat", {"X": np.zeros((5000, 4000), np.uint8)})
    command = [sys.executable, "-c", CAPPED, tmp_path / "big.mat"]
    method, file = subprocess.run(
        command, capture_output=True, text=True, check=True
    ).stdout.splitlines()
    assert method.startswith("LT-MSC needs about") and "n_landmarks" in method
    assert file.startswith("big.mat would unpack to 0.16 GB")
