"""The ways in which MATLAB and NumPy files mark absent samples."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csc_array
from support import make_mask, make_views, with_hidden

import mvsc_toolbox as mv
from mvsc_toolbox.cli.main import main
from mvsc_toolbox.core.arrays import to_dense
from mvsc_toolbox.io.mat.matfile import write_mat

pytestmark = pytest.mark.filterwarnings("error")

VIEWS, Y = make_views(n=30, dims=(12, 40, 8))
MASK, OTHER = make_mask(30, 3), make_mask(30, 3, seed=1)
VIEWS[0][MASK[:, 0].argmax()] = 0  # a present sample
NAN, ZERO = with_hidden(VIEWS, MASK), with_hidden(VIEWS, MASK, 0)
PRESENT, ABSENT = ([np.flatnonzero(m) + 1 for m in flags.T] for flags in (MASK, ~MASK))
KERNELS = [X @ X.T for X in VIEWS]


@pytest.fixture
def saved(tmp_path):
    def save(name="data.mat", **variables):
        write_mat(tmp_path / name, variables)
        return tmp_path / name

    return save


def assert_holds(data, mask=MASK):
    np.testing.assert_array_equal(data.mask, mask)
    np.testing.assert_array_equal(data.labels, Y)
    for ours, theirs, present in zip(data.views, VIEWS, mask.T, strict=True):
        np.testing.assert_array_equal(to_dense(ours)[present], theirs[present])


LAYOUTS = {
    "NaN": dict(X=NAN, copy=[X.T for X in NAN]),
    "NaN columns, lists and a decoy": dict(
        data=[X.T for X in NAN], index=PRESENT, MissingStatus=OTHER
    ),
    "numbered, with a decoy": dict(X1=NAN[0], X2=NAN[1], X3=NAN[2], MissingStatus=OTHER),
    "sparse NaN": dict(X=[csc_array(X.T) for X in NAN]),
    "zeros and flags": dict(V1=ZERO[0], V2=ZERO[1], V3=ZERO[2], ind=MASK),
    "zeros and flags of any name": dict(a=ZERO[0], b=ZERO[1], c=ZERO[2], W=MASK.T),
    "zeros and flags for absence": dict(X=list(map(csc_array, ZERO)), M=~MASK),
    "zeros and a cell of flags": dict(X=ZERO, w=list(MASK.T)),
    "zeros and lists of absent samples": dict(X=ZERO, gone=ABSENT),
    "whole views and folds": dict(X=VIEWS, folds=[MASK, OTHER]),
    "whole views and flags for absence": dict(X=VIEWS, missing=~MASK),
    "whole views and flags named for absence": dict(X=VIEWS, miss_matrix=MASK),
    "only the listed samples": dict(
        X=[X[i[::-1] - 1].T for X, i in zip(VIEWS, PRESENT)], index=[i[::-1] for i in PRESENT]
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_needs_no_arguments(saved, layout):
    assert_holds(mv.load(saved(**LAYOUTS[layout], y=Y)))


MASK_FILES = {
    "folds": dict(folds=[MASK.astype(np.uint8), OTHER]),
    "a stack of folds": dict(F=np.stack([MASK, OTHER], 2)),
    "flags": dict(anything=MASK.T, rate=0.3),
    "lists of present samples": dict(index=PRESENT),
    "lists of absent samples": dict(S=[dict(indx=rows) for rows in ABSENT]),
    "lists from 0": dict(absent=[rows - 1 for rows in ABSENT]),
}


@pytest.mark.parametrize("layout", MASK_FILES)
def test_mask_in_a_second_file(saved, layout):
    data, mask = saved(X=[X.T for X in VIEWS], y=Y), saved("mask.mat", **MASK_FILES[layout])
    assert_holds(mv.load(data, mask=mask))


def test_choice_of_fold_and_variable(saved):
    data, folds = saved(X=VIEWS, y=Y), saved("folds.mat", folds=[MASK, OTHER])
    for options in (dict(mask=folds, fold=2), dict(mask=f"{folds}:folds{{2}}"), dict(mask=OTHER)):
        assert_holds(mv.load(data, **options), OTHER)
    assert_holds(mv.load([data, folds], fold=2), OTHER)
    both = saved("both.mat", X=VIEWS, y=Y, mask_a=MASK, mask_b=OTHER, M=OTHER)
    with pytest.raises(ValueError, match="mask='mask_a' or mask='mask_b'"):
        mv.load(both)
    assert_holds(mv.load(both, mask="M"), OTHER)


def test_lists_that_are_empty_or_hold_one_sample(saved):
    mask = np.ones((30, 3), bool)
    mask[4, 1] = mask[[7, 9], 2] = False
    lists = saved("m.mat", S=[dict(indx=np.flatnonzero(~m) + 1.0) for m in mask.T])
    assert_holds(mv.load(saved(X=VIEWS, y=Y), mask=lists), mask)


def test_masks_as_tables_and_numpy_files(saved, tmp_path):
    np.save(tmp_path / "m.npy", MASK)
    np.savetxt(tmp_path / "m.txt", MASK, "%d")
    pd.DataFrame(MASK).to_csv(tmp_path / "m.csv")
    for name in ("m.npy", "m.txt", "m.csv"):
        assert_holds(mv.load(saved(X=VIEWS, y=Y), mask=tmp_path / name))


def test_zeros_are_absent_only_if_marked_or_asked(saved):
    assert mv.load(saved(X=ZERO, y=Y)).mask.all()
    assert mv.load(saved(X=ZERO, y=Y, ind=MASK), mask=False).mask.all()
    assert np.sum(mv.load(saved(X=ZERO, y=Y), mask="zeros").mask != MASK) == 1
    data = mv.load(saved(X=ZERO, y=Y, ind=MASK), views=["X{3}", "X{1}"])
    np.testing.assert_array_equal(data.mask, MASK[:, [2, 0]])


def test_a_binary_view_and_the_folds_of_a_cross_validation_are_no_masks(saved):
    assert len(mv.load(saved(a=VIEWS[0], b=VIEWS[1], c=VIEWS[2], d=MASK, y=Y)).views) == 4
    for folds in ([np.arange(v + 1, 31, 3) for v in range(3)], np.eye(3)[np.arange(30) % 3]):
        data = mv.load(saved(X=VIEWS, y=Y, folds=folds), views="X")
        assert data.mask.all()


def test_kernels_lose_rows_and_columns(saved, tmp_path):
    data = mv.load(saved(KH=np.stack(KERNELS, 2), Y=Y), mask=saved("m.mat", index=PRESENT))
    expected = [np.where(np.outer(m, m), K, np.nan) for K, m in zip(KERNELS, MASK.T)]
    mv.save_dataset(data, tmp_path / "out.mat")
    for loaded in (data, mv.load(tmp_path / "out.mat")):
        assert loaded.precomputed
        np.testing.assert_array_equal(loaded.views, expected)


@pytest.mark.parametrize("name", ["out.mat", "out.npz"])
@pytest.mark.parametrize("store", [np.asarray, csc_array])
def test_saved_data_sets_keep_their_mask(tmp_path, name, store):
    mv.save_dataset(mv.Dataset(list(map(store, VIEWS)), Y).with_mask(MASK), tmp_path / name)
    assert_holds(mv.load(tmp_path / name))


@pytest.mark.parametrize(
    ("variables", "mask", "options", "message"),
    [
        (dict(X=NAN, ind=OTHER), None, {}, r"ind contradicts X\{.*mask=False"),
        (dict(X=NAN), dict(ind=OTHER), {}, "mask contradicts X"),
        (dict(folds=[MASK, OTHER]), None, {}, "holds a mask.*mask="),
        (dict(X=VIEWS), dict(ind=MASK[1:]), {}, "for 3 views and 29 samples"),
        (dict(X=VIEWS[:2]), dict(index=PRESENT), {}, "for 3 views.*have 2 views"),
        (dict(X=VIEWS), dict(X=VIEWS), {}, "holds no mask"),
        (dict(X=VIEWS), dict(a=MASK, b=OTHER), {}, "m.mat:a.*m.mat:b"),
        (dict(X=VIEWS), dict(folds=[MASK, OTHER]), dict(fold=3), "from 1 to 2"),
        (dict(X=VIEWS), None, dict(fold=2), "no folds"),
        (dict(X=VIEWS), None, dict(mask="ind"), "no mask named 'ind'"),
    ],
)
def test_message_names_the_cause(saved, variables, mask, options, message):
    options = options | ({"mask": saved("m.mat", **mask)} if mask else {})
    with pytest.raises(ValueError, match=message):
        mv.load(saved(**variables, y=Y), **options)


def test_the_command_describes_the_pattern_and_drops_empty_samples(saved, capsys):
    mask = np.ones((30, 3))
    mask[:6, 0] = mask[:3, 1:] = 0
    files = [str(saved(X=VIEWS, y=Y)), "--mask", str(saved("m.mat", folds=[OTHER, mask]))]
    assert main(["run", *files, "--fold", "2"]) == 1
    out, error = capsys.readouterr()
    assert "10 to 20 % absent per view, 80 % complete" in out and "--drop empty" in error
    assert "24 in 3 views, 3 in 2 views, 3 in no view" in out
    flags = ["--fold", "2", "--drop", "empty", "-m", "spc", "--fill", "mean", "--json"]
    assert main(["run", *files, *flags]) == 0
    assert len(json.loads(capsys.readouterr().out)["labels"]) == 27
