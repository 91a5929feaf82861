"""Files of tables that lack some samples."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from support import make_mask, make_views, same_partition, with_hidden

import mvsc_toolbox as mv

pytestmark = pytest.mark.filterwarnings("error")

VIEWS, CLASSES = make_views(n=40, dims=(4, 6, 3))
IDS = pd.Index([f"P{i:02}" for i in range(40)], name="patient")
FRAMES = [pd.DataFrame(X, IDS).add_prefix(name) for X, name in zip(VIEWS, "abc")]
Y = pd.Series(np.array(["ash", "elm", "oak"])[CLASSES], IDS, name="label")
MASK = make_mask(40, 3)


def save(folder, frames, suffix=".csv", **options):
    paths = [folder / f"{name}{suffix}" for name in "abc"[: len(frames)]]
    for frame, path in zip(frames, paths):
        (frame.to_csv if suffix == ".csv" else frame.to_excel)(path, **options)
    return paths


def listed(frames, mask=MASK):
    return [frame[present] for frame, present in zip(frames, mask.T)]


def assert_holds(data, mask=MASK):
    for ours, theirs in zip(data.views, with_hidden(VIEWS, mask), strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-14)


@settings(max_examples=30)
@given(
    st.integers(0, 999),
    st.sampled_from(["", "NA", "NaN", "#N/A"]),
    st.booleans(),
    st.booleans(),
    st.sampled_from([(",", "."), (";", ","), ("\t", ".")]),
)
def test_rows_of_missing_values(tmp_path_factory, seed, gap, index, header, marks):
    mask = make_mask(40, 3, 0.45, seed)
    frames = [frame.reindex(IDS) for frame in listed(FRAMES, mask)]
    options = dict(na_rep=gap, index=index, header=header, sep=marks[0], decimal=marks[1])
    assert_holds(mv.load(save(tmp_path_factory.mktemp("rows"), frames, **options)), mask)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_tables_that_list_different_samples(tmp_path, suffix):
    paths = save(tmp_path, [frame[::-1] for frame in listed(FRAMES)], suffix)
    Y[::-1].to_csv(tmp_path / "clinic.csv")
    data = mv.load(paths, labels=tmp_path / "clinic.csv")
    assert_holds(data)
    assert data.sample_names == list(IDS) and same_partition(data.labels, Y)


@pytest.mark.parametrize("labels", [Y, CLASSES])
@pytest.mark.parametrize("whole", [False, True])
def test_each_table_has_the_labels_of_its_own_samples(tmp_path, labels, whole):
    frames = listed([frame.assign(label=labels) for frame in FRAMES])
    data = mv.load(save(tmp_path, [frame.reindex(IDS) for frame in frames] if whole else frames))
    assert_holds(data)
    assert same_partition(data.labels, Y)


def test_a_copy_of_the_labels_is_still_no_feature():
    assert_holds(mv.Dataset(listed([FRAMES[0].assign(outcome=CLASSES), *FRAMES[1:]]), Y))


@pytest.mark.parametrize("position", [0, 2])
def test_numeric_identifiers_that_overlap_by_a_third(tmp_path, position):
    numbers, mask = np.sort(np.random.default_rng(0).permutation(9000)[:40]), MASK.copy()
    mask[:] = np.arange(40)[:, None] % 5 // 2 != [0, 1, 0]
    frames = [frame.copy() for frame in FRAMES]
    for frame in frames:
        frame.insert(position, "Nummer", numbers)
    assert_holds(mv.load(save(tmp_path, listed(frames, mask), index=False)), mask)


def test_samples_in_columns(tmp_path):
    for frames in (listed(FRAMES), [frame.reindex(IDS) for frame in listed(FRAMES)]):
        paths = save(tmp_path, [frame.T for frame in frames], na_rep="NA")
        assert_holds(mv.load(paths, sample_axis=1))
    with pytest.raises(ValueError, match="sample_axis=1"):
        mv.load(save(tmp_path, [frame.T for frame in listed(FRAMES)]))


def test_graphs_of_different_samples(tmp_path):
    data = mv.load(save(tmp_path, [(X @ X.T).iloc[:, ::-1] for X in listed(FRAMES)]))
    assert data.precomputed
    np.testing.assert_allclose(data.views, [X @ X.T for X in with_hidden(VIEWS, MASK)])


def test_a_table_of_flags_in_the_same_folder(tmp_path):
    save(tmp_path, [FRAMES[0].assign(a1=FRAMES[0].a1.where(MASK[:, 0])), *FRAMES[1:]])
    pd.DataFrame(MASK, IDS, list("abc")).iloc[::-1, ::-1].to_csv(tmp_path / "flags.csv")
    assert_holds(mv.load(tmp_path, mask=tmp_path / "flags.csv"))


def test_labels_must_list_the_samples_of_the_views(tmp_path):
    paths = save(tmp_path, listed(FRAMES))
    more = pd.concat([Y, pd.Series({"P77": "ash"})]).rename("label").to_frame()
    with pytest.raises(ValueError, match=r"'P77'.*in no view.*mask='ids'"):
        mv.load(paths, labels=more)
    assert same_partition(mv.load(paths, labels=more, mask="ids").labels, Y)
    with pytest.raises(ValueError, match="1 only in the views, such as 'P00'"):
        mv.load(paths, labels=Y[1:].to_frame())


def test_an_empty_row_is_never_skipped_into_a_shift(tmp_path):
    mask = np.ones((40, 2), bool)
    mask[[0, 9], 0] = mask[[5, 20], 1] = False
    frames = [frame.reindex(IDS) for frame in listed(FRAMES, mask)]
    with pytest.raises(ValueError, match=r"empty rows in different places.*NaN"):
        mv.load(save(tmp_path, frames, index=False))
    data = mv.load(save(tmp_path, frames, index=False), labels=CLASSES)
    np.testing.assert_array_equal(data.mask, mask)


@pytest.mark.parametrize("fault", ["#DIV/0!", "failed"])
def test_a_faulty_first_row_is_not_an_absent_sample(tmp_path, fault):
    faulty = FRAMES[0].iloc[:, :2].astype(object)
    faulty.iloc[0] = fault
    with pytest.raises(ValueError, match=rf"a\.csv, line 2, column 2 .a0.: '{fault}'"):
        mv.load(save(tmp_path, [faulty, FRAMES[1]]))
