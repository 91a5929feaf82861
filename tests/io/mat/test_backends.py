"""What either MAT-file library gets wrong when it is used alone."""

import struct
import subprocess
import sys
import warnings

import numpy as np
import pytest
import scipy.io
from octave_support import run_octave
from scipy.sparse import csc_array
from support import make_views

import mvsc_toolbox as mv
from mvsc_toolbox.io.mat.backends import _matio
from mvsc_toolbox.io.mat.matfile import as_cell, read_mat, write_mat

pytestmark = pytest.mark.filterwarnings("error")

VIEWS, Y = make_views(n=30)
WORDS = np.array(["ant", "bee", "cicada"])[Y]
STRINGS = WORDS.astype(np.dtypes.StringDType(na_object=np.nan))[:, None]


def categorical(words):
    import pandas as pd

    return pd.Categorical(words.ravel().tolist())


@pytest.mark.parametrize("version", ["v7", "v7.3"])
@pytest.mark.parametrize("kind", [np.asarray, categorical])
@pytest.mark.parametrize("in_struct", [False, True])
def test_objects_as_labels(tmp_path, version, kind, in_struct):
    def saved(labels):
        variables = dict(X=as_cell(VIEWS), y=kind(labels), title=STRINGS[:1])
        variables = dict(data=variables) if in_struct else variables
        _matio().save_to_mat(str(tmp_path / "f.mat"), variables, version=version)
        return tmp_path / "f.mat"

    data = mv.load(saved(STRINGS))
    np.testing.assert_array_equal(data.classes[data.labels], WORDS)
    gaps = STRINGS.copy()
    gaps[4] = np.nan
    with pytest.raises(ValueError, match="no label for 1 of 30"):
        mv.load(saved(gaps))


def test_strings_before_stray_bytes(tmp_path):
    _matio().save_to_mat(str(path := tmp_path / "f.mat"), dict(y=STRINGS), version="v7")
    path.write_bytes(path.read_bytes() + b"stray bytes")
    with pytest.warns(UserWarning, match="11 stray"):
        np.testing.assert_array_equal(read_mat(path)["y"].ravel(), WORDS)
    with pytest.raises(UserWarning, match="11 stray"):
        read_mat(path)


def test_sparse_matrices_load_without_a_warning(tmp_path):
    write_mat(tmp_path / "f.mat", dict(X=[csc_array(view) for view in VIEWS], S=csc_array([[1]])))
    assert isinstance(read_mat(tmp_path / "f.mat")["S"], csc_array)


def test_a_warning_of_the_reader_is_not_damage(tmp_path, monkeypatch):
    def loadmat(*_, **__):
        warnings.warn("soon to change", DeprecationWarning, stacklevel=1)
        return {"x": np.eye(2)}

    write_mat(tmp_path / "f.mat", dict(x=1))
    monkeypatch.setattr(scipy.io, "loadmat", loadmat)
    with pytest.raises(DeprecationWarning, match="soon"):
        read_mat(tmp_path / "f.mat")
    with pytest.warns(DeprecationWarning, match="soon"):
        assert list(read_mat(tmp_path / "f.mat")) == ["x"]


FULL_DISK = """
import resource, sys, numpy as np, matio, mvsc_toolbox as mv
from mvsc_toolbox.io.mat.matfile import write_mat
variables = {"X": [np.random.default_rng(0).random((100, 100))] * 3, "s": {"text": "abc"}}
for limit in (0, 512, 50_000):
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, 10**6))
    for save in (write_mat, mv.savemat):
        for version in ("7", "7.3"):
            try:
                save(sys.argv[1], variables, version)
            except OSError as error:
                print(error)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_full_disk_is_an_error_and_keeps_the_old_file(tmp_path):
    (path := tmp_path / "f.mat").write_text("old")
    command = [sys.executable, "-B", "-c", FULL_DISK, path]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert run.stdout.count("f.mat: File too large. Free some space") == 12
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_an_emoji_spoils_no_text(tmp_path):
    texts = dict(a="go 😀", b="éléphant 中", c="plain")
    write_mat(tmp_path / "f.mat", dict(s=texts, names=list(texts.values())))
    assert read_mat(tmp_path / "f.mat")["s"] == texts
    code = "load f.mat; printf('%s|', s.a, s.b, s.c, names{:}); save -v7 back.mat s"
    assert run_octave(code, tmp_path).split("|")[:-1] == 2 * list(texts.values())
    assert read_mat(tmp_path / "back.mat")["s"] == texts


def test_doubles_and_text_as_old_matlab_packs_them(tmp_path):
    def element(kind, data):
        return struct.pack("<II", kind, len(data)) + data + bytes(-len(data) % 8)

    def row(name, matlab_class, length, data):
        flags, size = struct.pack("<II", matlab_class, 0), struct.pack("<ii", 1, length)
        return element(14, element(6, flags) + element(5, size) + element(1, name) + data)

    (tmp_path / "f.mat").write_bytes(
        b"MATLAB 5.0".ljust(124)
        + b"\0\1IM"
        + row(b"x", 6, 2, element(2, bytes([250, 3])))
        + row(b"t", 4, 2, element(4, "é中".encode("utf-16-le")))
    )
    for read in (mv.loadmat, read_mat):
        variables = read(tmp_path / "f.mat")
        assert (variables["x"] @ variables["x"].T, variables["t"]) == (62509, "é中")
