from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, strategies as st
from hypothesis.extra import numpy as npst
from scipy import sparse
from scipy.io import loadmat
from support import make_views

import mvsc_toolbox as mv
from mvsc_toolbox.io.atomic import atomic_path
from mvsc_toolbox.io.mat import matfile
from mvsc_toolbox.io.mat.matfile import as_cell, read_mat, write_mat

VERSIONS = ["7", "7.3"]
ODD = {
    "Z": np.arange(24.0).reshape(2, 3, 4),
    "trailing_axis": np.ones((3, 1, 1), np.float32),
    "E": [np.eye(2), np.eye(2)],
    "counts": sparse.csr_array(np.eye(3, dtype=np.int32)),
    "no_links": sparse.coo_matrix((2, 3)),
    "flags": np.array([True, False]),
    "big": np.array([2**62 + 1]),
    "complex": np.array([[1 + 2j]]),
    "words": np.array(["a", "longer ", ""]),
    "cell": as_cell([np.ones(2), "x"]),
    "choice": "größer 😀\n",
    "scalars": (None, True, 3, 2**80, 0.1, float("inf"), np.float32(2), np.int8(-1), np.array(1.5)),
    "empty": ["", [], (), {}, np.empty((0, 3)), np.empty(0, int)],
    "nested": {"a b": {1: [[1.0]]}, "a_b": 2, "_" + "long" * 20: 3},
}
EXAMPLE = mv.Result(
    labels=np.array([0, 1, 1]),
    affinity=sparse.csr_array(np.eye(3)),
    embedding=None,
    history={"RE": np.array([0.5])},
    n_iter=1,
    converged=False,
    variables=ODD,
    method="lt_msc",
    n_clusters=2,
    params={"gamma": (1.0, 2.0, 3.0), "tol": None},
    variant="corrected",
    normalize="unit",
    random_state=7,
)


def assert_identical(ours, theirs):
    assert type(ours) is type(theirs)
    if isinstance(theirs, mv.Result):
        for field in fields(theirs):
            assert_identical(getattr(ours, field.name), getattr(theirs, field.name))
    elif isinstance(theirs, dict):
        assert_identical(list(ours.items()), list(theirs.items()))
    elif isinstance(theirs, list | tuple):
        for pair in zip(ours, theirs, strict=True):
            assert_identical(*pair)
    elif sparse.issparse(theirs):
        assert_identical(ours.toarray(), theirs.toarray())
    elif isinstance(theirs, np.ndarray) and theirs.dtype == object:
        assert_identical(ours.tolist(), theirs.tolist())
    else:
        np.testing.assert_array_equal(ours, theirs, strict=True)


def round_trip(result, folder, version):
    mv.save_result(result, folder / "result.mat", version, keep_features=True)
    return mv.load_result(folder / "result.mat")


@pytest.mark.parametrize("version", VERSIONS)
def test_every_kind_of_value_comes_back(tmp_path, version):
    assert_identical(round_trip(EXAMPLE, tmp_path, version), EXAMPLE)


ARRAYS = npst.arrays(
    st.sampled_from(["f8", "f4", "f2", "i8", "u8", "i2", "u1", "?", "c16", "c8"]),
    npst.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=3),
)
VALUES = st.recursive(
    ARRAYS | st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=6,
)


@pytest.mark.parametrize("version", VERSIONS)
@given(value=VALUES)
def test_any_nesting_comes_back(tmp_path_factory, version, value):
    result = replace(EXAMPLE, variables={"value": value})
    assert_identical(round_trip(result, tmp_path_factory.mktemp("any"), version), result)


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("method", ["auto", "anchor_tensor"])
def test_loaded_result_predicts(tmp_path, version, method):
    views, _ = make_views(n=90)
    result = mv.cluster([view[:60] for view in views], 3, method, normalize="zscore")
    loaded, new = round_trip(result, tmp_path, version), [view[60:] for view in views]
    assert_identical(loaded, result)
    np.testing.assert_array_equal(loaded.predict(new), result.predict(new))


@pytest.mark.parametrize("version", VERSIONS)
def test_many_identifiers_come_back(tmp_path, version):
    result = replace(EXAMPLE, sample_ids=np.array([f"größe {i}" for i in range(10_001)]))
    assert_identical(round_trip(result, tmp_path, version), result)


def test_format_1_stays_readable():
    loaded = mv.load_result(Path(__file__).with_name("result_format_1.mat"))
    assert_identical(replace(loaded, feature_parts=[]), EXAMPLE)


def test_what_matlab_sees(tmp_path):
    plain = replace(EXAMPLE, variables=ODD | {"choice": "größer"})  # SciPy cannot read an emoji
    mv.save_result(plain, tmp_path / "result.mat")
    seen = loadmat(tmp_path / "result.mat")
    assert seen["labels"].tolist() == [[1], [2], [2]]
    assert seen["variables"]["E"][0, 0].shape == (1, 2)
    assert seen["variables"]["counts"][0, 0].dtype == np.float64
    assert seen["params"]["gamma"][0, 0].size == 3
    about = [
        seen[name].item()
        for name in ("normalize", "random_state", "package_version", "format_version")
    ]
    assert about == ["unit", 7, mv.__version__, 2]


def test_other_files_are_told_apart(tmp_path):
    path = tmp_path / "result.mat"
    mv.save_result(EXAMPLE, path)
    with pytest.raises(ValueError, match="load_result"):
        mv.load(path)
    write_mat(path, read_mat(path) | {"format_version": 3, "package_version": "9.0"})
    with pytest.raises(ValueError, match=r"format version 3, from mvsc_toolbox 9\.0.*Upgrade"):
        mv.load_result(path)
    write_mat(path, {"X": np.eye(3)})
    with pytest.raises(ValueError, match="not a saved result"):
        mv.load_result(path)


def test_version_73_when_too_large(tmp_path, monkeypatch):
    monkeypatch.setattr(matfile, "V7_MAX_BYTES", 100)
    assert_identical(round_trip(EXAMPLE, tmp_path, None), EXAMPLE)
    assert (tmp_path / "result.mat").read_bytes().startswith(b"MATLAB 7.3")
    with pytest.raises(ValueError, match=r"version='7\.3'"):
        mv.save_result(EXAMPLE, tmp_path / "result.mat", "7")


def test_interrupted_write_keeps_the_old_file(tmp_path):
    def interrupted():
        with atomic_path(path) as temporary:
            temporary.write_text("half")
            raise KeyboardInterrupt

    path = tmp_path / "result.mat"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
