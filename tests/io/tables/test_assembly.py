"""Identifiers, labels and matching in files. The cases hold 60 samples in 3 clear classes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from support import same_partition

import mvsc_toolbox as mv

CASES = Path(__file__).with_name("cases")
A = pd.read_csv(CASES / "a.csv", index_col=0)
B = pd.read_csv(CASES / "counter_b.csv", index_col=0).sort_index().set_axis(A.index)
Y = pd.read_csv(CASES / "clin.csv", index_col=0)["subtype"][A.index]
CODES = Y.factorize()[0]
NUMBERS = np.random.default_rng(0).permutation(9000)[:60]
SHUFFLE = np.random.default_rng(1).permutation(60)


@pytest.fixture
def saved(tmp_path):
    def save(frame, name, **options):
        path = tmp_path / name
        writer = {".xlsx": frame.to_excel, ".parquet": frame.to_parquet}.get(path.suffix)
        (writer or frame.to_csv)(path, **options)
        return path

    return save


def assert_matched(data, *frames):
    for view, frame in zip(data.views, frames or (A, B), strict=True):
        np.testing.assert_array_equal(view, frame)


@pytest.mark.parametrize("case", ["id_subject", "id_chinese", "counter"])
def test_numeric_identifiers_are_known_by_their_values(case):
    data = mv.load(sorted(CASES.glob(f"{case}_*.csv")))
    assert_matched(data)
    result = mv.cluster(data.views, 3)
    assert same_partition(result.labels, Y)
    assert result.sample_ids[0] == (1 if case == "counter" else 20230046)


@pytest.mark.parametrize("position", [0, 2, 5])
@pytest.mark.parametrize("titles", [("Nummer", "Nummer"), ("mouse", "animal"), None])
@pytest.mark.parametrize("index", [False, True])
def test_identifiers_in_any_column_and_under_any_title(saved, position, titles, index):
    paths = []
    for v, (frame, order) in enumerate([(A, np.arange(60)), (B, SHUFFLE)]):
        frame = frame.copy()
        frame.insert(position, titles[v] if titles else "key", NUMBERS)
        frame = frame.iloc[order].reset_index(drop=True)
        paths.append(saved(frame, f"{v}.csv", index=index, header=titles is not None))
    assert_matched(mv.load(paths))


KEYS = {
    "negative": {"code": NUMBERS - 5000},
    "dotted": {"code": [f"{i // 6 + 1}.{i % 6 + 1}" for i in range(60)]},
    "20 digits": {"code": [str(10**19 + int(number)) for number in NUMBERS]},
    "dates with dots": {"code": pd.date_range("2020-01-01", periods=60).strftime("%d.%m.%Y")},
    "two columns": {"site": np.repeat(list("uvwxyz"), 10), "visit": np.arange(60) % 10},
}


@pytest.mark.parametrize("key", KEYS)
def test_the_same_cells_in_another_order_identify_the_samples(saved, key):
    a, b = (frame.assign(**KEYS[key]) for frame in (A, B))
    frames = [a.reset_index(drop=True), b.iloc[SHUFFLE].reset_index(drop=True)]
    assert_matched(mv.load([saved(f, f"{v}.csv", index=False) for v, f in enumerate(frames)]))
    result = mv.cluster(frames, 3)
    assert same_partition(result.labels, Y)
    new = [frames[0][:5], b[:5][::-1].reset_index(drop=True)]
    assert np.array_equal(result.predict(new), result.labels[:5])


def test_a_feature_of_two_tables_and_equal_quantiles_stay_features():
    a, b = (frame.reset_index(drop=True).assign(weight=NUMBERS / 7) for frame in (A, B))
    assert_matched(mv.load([a, b]), a, b)
    quantiles = [pd.DataFrame(frame.rank().to_numpy()[:, :2] / 61) for frame in (A, B)]
    assert_matched(mv.load(quantiles), *quantiles)


@pytest.mark.parametrize(("key", "title"), [("dotted", "id"), ("20 digits", "card")])
def test_odd_numbers_that_name_the_rows_of_one_table(saved, key, title):
    names = KEYS[key]["code"]
    data = mv.load(saved(A.set_axis(names).rename_axis(title), "a.csv"))
    assert_matched(data, A)
    assert data.sample_names == names


@pytest.mark.parametrize(
    ("frame", "line"),
    [
        (pd.concat([A, A.sum().round(2).to_frame("合计").T]), 62),
        (pd.concat([A, A.sum().to_frame("").T]), 62),
        (pd.concat([A.sum().to_frame("All").T, A]), 2),
        (pd.concat([A, A.agg(["mean", "std"])]), 62),
    ],
)
def test_a_summary_is_not_a_sample(saved, frame, line):
    with pytest.raises(ValueError, match=f"line {line}, is a summary"):
        mv.load(saved(frame, "a.csv"))


def test_a_sample_at_the_mean_is_not_a_summary(saved):
    centred = (A - A[:-1].mean()).mul([1] * 59 + [0], axis=0)
    assert mv.load(saved(centred, "a.csv")).n_samples == 60


def test_a_lone_column_of_distinct_numbers_is_a_question():
    path = CASES / "id_subject_a.csv"
    with pytest.raises(ValueError, match=r"ids='subject'.*ids=False"):
        mv.load(path)
    assert_matched(mv.load(path, ids="subject"), A)
    assert mv.load(path, ids=False).views[0].shape == (60, 6)


@given(st.integers(0, 999), st.sampled_from([3, 20, 100, 1000, 10**6]), st.integers(3, 30))
def test_counts_stay_features(seed, high, width):
    counts = np.random.default_rng(seed).integers(high, size=(2, 40, width))
    assert_matched(mv.load(list(map(pd.DataFrame, counts)), labels=False), *counts)


def test_ranks_stay_features():
    ranks = [frame.rank(method="first").reset_index(drop=True) for frame in (A, B)]
    assert_matched(mv.load(ranks), *ranks)


@pytest.mark.parametrize(("case", "name"), [("dup_a", "S00"), ("dupn_*", "20230046")])
@pytest.mark.parametrize("title", ["id", "Proband"])
def test_a_repeated_identifier_is_named(saved, case, name, title):
    frames = [pd.read_csv(path).rename(columns={"id": title}) for path in CASES.glob(f"{case}.csv")]
    with pytest.raises(ValueError, match=f"'{name}' more than once"):
        mv.load([saved(frame, f"{v}.csv", index=False) for v, frame in enumerate(frames)])


@pytest.mark.parametrize("ids", [A.index, pd.Index(NUMBERS, name="mouse")])
def test_a_sample_that_one_view_lacks_is_absent(saved, ids):
    data = mv.load([saved(A.set_axis(ids), "a.csv"), saved(B.set_axis(ids)[1:], "b.csv")])
    assert_matched(data, A, B.mask(B.eq(B.iloc[0])))
    assert "60 in a.csv, 59 in b.csv" in data.describe()


def test_row_numbers_do_not_hide_different_samples(saved):
    frames = A.reset_index(), B.rename(index=lambda name: f"x{name}").reset_index()
    with pytest.raises(ValueError, match="different"):
        mv.load([saved(frame, f"{v}.csv") for v, frame in enumerate(frames)])


def test_zeros_that_a_spreadsheet_dropped(saved):
    padded = [f"{number:05}" for number in NUMBERS]
    paths = [saved(A.set_axis(padded), "a.csv"), saved(B.set_axis(NUMBERS)[::-1], "b.xlsx")]
    data = mv.load(paths)
    assert_matched(data)
    assert data.sample_names == padded


def test_labels_with_identifiers(tmp_path):
    with pytest.raises(ValueError, match="cannot be matched"):
        mv.load(CASES / "AB.npz", labels=CASES / "lab_perm.csv")
    with pytest.raises(ValueError, match="cannot be matched"):
        mv.load(CASES / "AB.npz", labels=Y)
    mv.save_dataset(mv.Dataset([A, B]), tmp_path / "saved.mat")
    np.savez(tmp_path / "own.npz", X=A, ids=A.index.tolist())
    for source in (CASES / "a.csv", tmp_path / "saved.mat", tmp_path / "own.npz"):
        for labels in (CASES / "lab_perm.csv", CASES / "clin.csv", Y[::-1], Y[::-1].reset_index()):
            data = mv.load(source, labels=labels)
            assert same_partition(data.labels, Y) and data.sample_names == A.index.tolist()


def test_array_files_are_matched_too(tmp_path):
    mv.save_dataset(mv.Dataset([A]), tmp_path / "a.npz")
    np.savez(tmp_path / "b.npz", X=B[::-1], y=CODES[::-1], sample_id=A.index[::-1].tolist())
    data = mv.load([tmp_path / "a.npz", tmp_path / "b.npz"])
    assert_matched(data)
    assert same_partition(data.labels, Y)


@pytest.mark.parametrize("outcome", [CODES, 10 - 5 * CODES])
@pytest.mark.parametrize("header", [True, False])
def test_a_column_that_repeats_the_labels_is_no_feature(saved, outcome, header):
    path = saved(A.assign(outcome=outcome), "a.csv", header=header)
    for labels in (CASES / "clin.csv", CODES, Y[::-1]):
        data = mv.load(path, labels=labels)
        assert_matched(data, A)
        assert "repeats the labels" in data.describe()
    assert_matched(mv.Dataset([A.assign(outcome=outcome)], Y), A)


def test_a_column_that_could_be_the_classes_is_a_question():
    path = CASES / "zh_numlab.csv"
    with pytest.raises(ValueError, match=r"labels='类别'.*labels=False"):
        mv.load(path)
    data = mv.load(path, labels="类别")
    assert_matched(data, A)
    assert same_partition(data.labels, Y)
    assert mv.load(path, labels=False).views[0].shape == (60, 6)


@pytest.mark.parametrize("position", [0, 2, 5])
def test_classes_under_any_title_and_in_any_column(saved, position):
    frame = A.copy()
    frame.insert(position, "Befund", CODES + 1)
    with pytest.raises(ValueError, match="labels='Befund'"):
        mv.load(saved(frame, "a.csv"))


def test_whole_numbers_that_are_plainly_features(saved):
    frame = A.assign(sex=CODES % 2, age=NUMBERS % 60 + 20, income=NUMBERS, last=0.5 * NUMBERS)
    assert_matched(mv.load(saved(frame, "a.csv", index=False)), frame)


def test_several_matrices_in_octaves_text_format():
    with pytest.raises(ValueError, match="save -v7"):
        mv.load(CASES / "oct_two.txt")


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
@pytest.mark.parametrize("index", [True, False])
def test_every_format_gives_the_same_data(saved, tmp_path, suffix, index):
    for name, frame in {"a": A, "b": B.iloc[SHUFFLE], "labels": Y[::-1].to_frame()}.items():
        saved(frame if index else frame.reset_index(), name + suffix, index=index)
    data = mv.load(tmp_path)
    assert_matched(data)
    assert data.classes[data.labels].tolist() == Y.tolist()
    assert data.sample_names == A.index.tolist()


def test_sheets_are_views(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        A.to_excel(book, sheet_name="rna", startrow=2, startcol=1)
        book.sheets["rna"]["A1"] = "Run 7"
        B[::-1].to_excel(book, sheet_name="protein")
        Y.iloc[SHUFFLE].to_excel(book, sheet_name="labels")
        pd.Series(["Measured in May."]).to_excel(
            book, sheet_name="about", header=False, index=False
        )
    with pytest.warns(UserWarning, match="about"):
        data = mv.load(path, decimal=",")
    assert_matched(data)
    assert same_partition(data.labels, Y)
    assert_matched(mv.load(path, views="rna"), A)
    with pytest.raises(ValueError, match="rna, protein, labels"):
        mv.load(path, views="dna")


@pytest.mark.parametrize("name", ["cut.xlsx", "cut.parquet"])
def test_truncated_table(saved, name):
    path = saved(A, name)
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(ValueError, match="truncated or damaged"):
        mv.load(path)


def test_named_tables_and_frames(saved):
    data = mv.load({"rna": saved(A, "a.csv"), "protein": B[::-1].assign(kind=Y)}, labels="kind")
    assert_matched(data)
    assert data.view_names == ["rna", "protein"] and same_partition(data.labels, Y)


@pytest.mark.parametrize("header", [True, False])
def test_both_axes_of_a_graph_are_matched(saved, header):
    kernel = (A @ A.T).round(6)
    shuffled = kernel.iloc[SHUFFLE, SHUFFLE[::-1] if header else SHUFFLE]
    data = mv.load([saved(kernel, "a.csv", header=header), saved(shuffled, "b.csv", header=header)])
    assert data.precomputed
    assert_matched(data, kernel, kernel)


@pytest.mark.parametrize("sizes", [(200,), (200, 200), (200, 170)])
@pytest.mark.parametrize("suffix", [".csv", ".npy"])
def test_triplets_are_not_samples(tmp_path, sizes, suffix):
    rng, paths, views = np.random.default_rng(0), [], []
    for v, size in enumerate(sizes):
        i, j = np.divmod(np.sort(rng.choice(30 * 80, size, replace=False)), 80)
        views.append(np.column_stack([i + 1, j + 1, rng.random(size)]))
        paths.append(tmp_path / f"{v}{suffix}")
        (np.save if suffix == ".npy" else np.savetxt)(paths[-1], views[-1])
    with pytest.raises(ValueError, match="triplets"):
        mv.load(paths, labels=np.arange(30) % 3)
    if len(set(sizes)) == 1:
        assert_matched(mv.load(paths, sample_axis=0), *views)
    else:
        with pytest.raises(ValueError, match="triplets"):
            mv.cluster(views, 3)
