"""loadmat and savemat, against each other and against Octave."""

import copy

import numpy as np
import pytest
import scipy.io
from hypothesis import given, settings, strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from octave_support import run_octave
from scipy.sparse import csc_array, issparse

import mvsc_toolbox as mv

pytestmark = pytest.mark.filterwarnings("error")

MATRICES = """
d = [1 2 3; 4 5 250]; n = 7; z = [1+2i 3]; none = []; wide = zeros(0, 3); special = [NaN -Inf];
S = sparse([0 2; 3 0; 0 0]); Sz = S * 1i; S0 = sparse(2, 3); text = 'plain'; rows = ['ab '; 'cde'];
"""
OTHERS = """
T = reshape(1:24, 2, 3, 4); f = single([1.5 2]); u = uint8([250 1]); big = int64(2)^62 + 1;
L = [true false]; blank = ''; words = 'é中😀'; row = {d, 'a', {S, []}}; column = {1; 'b'};
grid = {1, 2, 3; 4, 5, {6}}; cube = num2cell(T); one = {{}}; nothing = {}; narrow = cell(0, 2);
s.a = 1; s.inner.list = {L, struct('k', 2)}; bare = struct();
people = struct('name', {'x', 'y'; 'z', 'w'}, 'age', 3); pair = struct('v', {1; {2}});
"""
SAME = """
function same(a, b)
  assert(class(a), class(b)); assert(size(a), size(b)); assert(issparse(a), issparse(b));
  if isstruct(a)
    assert(sort(fieldnames(a)), sort(fieldnames(b)));
    for name = fieldnames(a)', same({a.(name{1})}, {b.(name{1})}); end
  elseif iscell(a)
    cellfun(@same, a, b);
  else
    assert(isequaln(a, b));
  end
end
"""


def assert_same(a, b):
    assert type(a) is type(b)
    assert getattr(a, "shape", None) == getattr(b, "shape", None)
    if isinstance(a, dict):
        assert a.keys() == b.keys()
        a, b = list(a.values()), [b[name] for name in a]
    if isinstance(a, list):
        for pair in zip(a, b, strict=True):
            assert_same(*pair)
    else:
        dense = (x.toarray() if issparse(x) else x for x in (a, b))
        np.testing.assert_array_equal(*dense, strict=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workspaces")
    run_octave(f"{MATRICES} save -v4 v4.mat\n{OTHERS} save -v6 v6.mat\nsave -v7 v7.mat", folder)
    return folder


@pytest.mark.parametrize("version", "467")
def test_matrices_from_octave(folder, version):
    ws = mv.loadmat(folder / f"v{version}")
    assert_same(ws["d"], np.array([[1.0, 2, 3], [4, 5, 250]]))
    assert_same(ws["n"], np.array([[7.0]]))
    assert_same(ws["z"], np.array([[1 + 2j, 3]]))
    assert_same(ws["wide"], np.empty((0, 3)))
    assert_same(ws["S"], csc_array([[0, 2.0], [3, 0], [0, 0]]))
    assert (ws["text"], ws["rows"]) == ("plain", ["ab ", "cde"])


def test_containers_and_classes_from_octave(folder):
    ws = mv.loadmat(folder / "v7.mat")
    assert [ws[name].dtype for name in ("f", "u", "big", "L")] == ["f4", "u1", "i8", "?"]
    assert (ws["big"].item(), ws["T"][1, 0, 2], ws["cube"][1][0][2]) == (2**62 + 1, 14, 14)
    assert (ws["blank"], ws["words"], ws["row"][1]) == ("", "é中😀", "a")
    assert (ws["column"], ws["grid"]) == ([1, "b"], [[1, 2, 3], [4, 5, [6]]])
    assert (ws["one"], ws["nothing"], ws["bare"]) == ([[]], [], {})
    assert ws["s"]["inner"]["list"][1] == {"k": 2}
    assert ws["people"][1][0] == {"name": "z", "age": 3}


def test_octave_gets_its_workspace_back(folder):
    checks = SAME
    for version in "467":
        mv.savemat(folder / f"back{version}", mv.loadmat(folder / f"v{version}.mat"), version)
        checks += f"same(load('v{version}.mat'), load('back{version}.mat'));\n"
    # Octave cannot read cells from version 7.3, so that file goes back through version 7.
    mv.savemat(folder / "hdf.mat", copy.deepcopy(mv.loadmat(folder / "v7.mat")), "-v7.3")
    mv.savemat(folder / "via.mat", mv.loadmat(folder / "hdf.mat"))
    checks += "same(load('v7.mat'), load('via.mat'));\n"
    mask = csc_array(np.eye(3, dtype=bool))  # Octave reads these as double
    mv.savemat(folder / "new.mat", dict(k=3, flat=np.arange(2.0), c=[1, (None, True)], M=mask))
    checks += "w.k = 3; w.flat = [0; 1]; w.c = {1, {[], true}}; w.M = speye(3);"
    assert run_octave(f"1;{checks} same(load('new.mat'), w); disp done", folder) == "done\n"


ARRAYS = arrays(
    st.sampled_from(["f8", "f4", "c16", "?", "u1", "i8"]), array_shapes(min_dims=2, min_side=0)
)
TEXT = st.text(st.characters(min_codepoint=1, exclude_categories=["Cs"]), max_size=5).filter(
    lambda text: text[:1] not in ("\ufeff", "\ufffe")  # a byte-order mark is not text
)
VALUES = st.recursive(
    ARRAYS.filter(lambda a: a.size or a.dtype != complex) | TEXT,
    lambda inner: st.lists(inner, min_size=1) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=5,
)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(value=VALUES, version=st.sampled_from(["6", "7", "7.3"]))
def test_round_trip(tmp_path_factory, value, version):
    path = tmp_path_factory.getbasetemp() / "round.mat"
    mv.savemat(path, {"v": value}, version)
    assert_same(mv.loadmat(path), {"v": value})


def test_edited_lists_keep_their_orientation(folder, tmp_path):
    ws = mv.loadmat(folder / "v7.mat", "column", "grid", "pair", "nothing")
    ws["column"].append("c")
    ws["grid"].append([7, 8, 9])
    ws["pair"].append({"v": 3})
    ws["nothing"].append(1)
    mv.savemat(tmp_path / "f.mat", ws)
    shapes = {name: (shape, kind) for name, shape, kind in scipy.io.whosmat(tmp_path / "f.mat")}
    assert shapes == {
        "column": ((3, 1), "cell"),
        "grid": ((3, 3), "cell"),
        "pair": ((3, 1), "struct"),
        "nothing": ((1, 1), "cell"),
    }
    ws["grid"][0].pop()
    with pytest.raises(ValueError, match="grid has several axes"):
        mv.savemat(tmp_path / "f.mat", ws)


@pytest.mark.parametrize("version", ["7", "7.3"])
def test_objects_come_back(tmp_path, version):
    import pandas as pd

    strings = np.array([["a", "bé"]], dtype=np.dtypes.StringDType())
    table = pd.DataFrame({"x": [1.0, 2.0]})
    mv.savemat(tmp_path / "f.mat", {"s": {"strings": strings}, "table": table}, version)
    mv.savemat(tmp_path / "g.mat", mv.loadmat(tmp_path / "f.mat"), version)
    ws = mv.loadmat(tmp_path / "g.mat")
    assert ws["s"]["strings"].tolist() == [["a", "bé"]]
    assert ws["table"]["x"].tolist() == [1, 2]


@pytest.mark.parametrize("version", ["7", "7.3"])
def test_logical_sparse_matrices_stay_logical(tmp_path, version):
    variables = {"masks": [csc_array(np.eye(3, dtype=bool))]}
    mv.savemat(tmp_path / "f.mat", variables, version)
    assert_same(mv.loadmat(tmp_path / "f.mat"), variables)


def test_what_scipy_loaded_can_be_saved(tmp_path):
    variables = {"s": {"name": "abc", "c": [np.eye(2), "x"]}}
    mv.savemat(tmp_path / "f.mat", variables)
    mv.savemat(tmp_path / "g.mat", scipy.io.loadmat(tmp_path / "f.mat"))
    assert_same(mv.loadmat(tmp_path / "g.mat"), variables)


def test_only_what_shrinks_is_compressed(tmp_path):
    X = np.random.default_rng(0).random((200, 100))
    mv.savemat(tmp_path / "floats.mat", {"s": {"X": [X]}})
    mv.savemat(tmp_path / "counts.mat", {"s": {"X": [X.round()]}})
    sizes = [(tmp_path / name).stat().st_size for name in ("floats.mat", "counts.mat")]
    assert sizes[0] > X.nbytes > 10 * sizes[1]


@pytest.mark.parametrize(
    ("variables", "version", "message"),
    [
        ({"2x": 1}, None, "'2x' is not a MATLAB name"),
        ({"s": {"a b": 1}}, None, "s.'a b' is not a MATLAB name"),
        ({"c": [{1, 2}]}, None, "an item of c is a set"),
        ({"c": [1]}, "4", "unlike c"),
        ({"T": np.ones((2, 2, 2))}, "4", "unlike T"),
        ({"t": "é"}, "4", "unlike t"),
        ({"x": 1}, "8", "Choose from: 4, 6, 7, 7.3"),
        (np.eye(2), None, "then a dict"),
    ],
)
def test_refusals_leave_no_file(tmp_path, variables, version, message):
    with pytest.raises(ValueError, match=message):
        mv.savemat(tmp_path / "f.mat", variables, version)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("version", ["4", "7", "7.3"])
def test_chosen_variables(tmp_path, version):
    mv.savemat(tmp_path / "f.mat", dict(a=1, b=2), version)
    assert mv.loadmat(tmp_path / "f.mat", "b") == {"b": 2}
    with pytest.raises(ValueError, match=r"no variable 'c'\. It holds: a, b"):
        mv.loadmat(tmp_path / "f.mat", "c")
