"""The layouts in which people save views and labels, rebuilt from synthetic data."""

import struct
import zlib

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.io import savemat
from scipy.sparse import csc_array, issparse, save_npz
from scipy.spatial.distance import cdist
from support import ROOT, make_views, real_data, same_partition

import mvsc_toolbox as mv
from mvsc_toolbox.core.arrays import to_dense
from mvsc_toolbox.io.catalogue import catalogue
from mvsc_toolbox.io.export import save_dataset
from mvsc_toolbox.io.mat.backends import _matio
from mvsc_toolbox.io.mat.matfile import as_cell, write_mat

pytestmark = pytest.mark.filterwarnings("error")

VIEWS, Y = make_views(n=30, dims=(12, 40, 8))
A, B, C = VIEWS
COLUMNS = [view.T for view in VIEWS]
WORDS = np.array(["ant", "bee", "cicada"])[Y]
KERNELS = [view @ view.T for view in VIEWS]
OTHER = np.arange(30) // 10


@pytest.fixture(params=["7", "7.3"])
def saved(request, tmp_path):
    def save(**variables):
        write_mat(tmp_path / "file.mat", variables, request.param)
        return tmp_path / "file.mat"

    return save


def assert_holds(data, views=VIEWS, labels=Y):
    assert len(data.views) == len(views)
    for ours, theirs in zip(data.views, views):
        assert ours.dtype == np.float64
        np.testing.assert_array_equal(to_dense(ours), theirs)
    np.testing.assert_array_equal(data.labels, labels)


LAYOUTS = {
    "row cell": dict(X=VIEWS, y=Y + 1.0),
    "column cell of d x N": dict(fea=as_cell(COLUMNS, (3, 1)), gnd=Y[None] + 1.0),
    "numbered": dict(X10=C, X2=B, X1=A, truth=Y),
    "named, mixed orientation": dict(colour=A, gist=B.T, hog=C, anything=Y),
    "views named like labels": dict(Lab=A, X=B, Y=C, gt=Y),
    "struct": dict(set=dict(data=VIEWS, Y=Y, title="toy")),
    "struct of views": dict(views=dict(colour=A, gist=B, hog=C), y=Y),
    "numbered structs": dict(v1=dict(X=A), v2=dict(X=B), v3=dict(X=C), y=Y),
    "cell of structs": dict(views=[dict(X=view, y=Y) for view in VIEWS]),
    "nested cell": dict(all=[VIEWS, Y]),
    "each view in a cell of its own": dict(X=[[view] for view in VIEWS], y=Y),
    "images in the cell": dict(X=[A, B.T.reshape(4, 10, 30, order="F"), C], y=Y),
    "labels in the cell": dict(all=[*VIEWS, Y], repeats=np.array([1, 1, 2, 2])),
    "names in the cell": dict(X=["colour", A, "gist", B, "hog", C], y=Y),
    "sparse, label cell": dict(data=[csc_array(v) for v in COLUMNS], truelabel=[Y[None]] * 3),
    "one-hot": dict(a=A, b=B, c=C, hot=np.eye(3)[Y]),
    "one-hot columns of -1 and 1": dict(X=VIEWS, Y=2 * np.eye(3)[Y].T - 1),
    "sparse one-hot": dict(X=VIEWS, Y=csc_array(np.eye(3)[Y])),
    "text labels": dict(X=VIEWS, species=WORDS),
    "cell of scalars": dict(X=VIEWS, y=Y.tolist()),
    "copies and scalars": dict(X=VIEWS, data=COLUMNS, Y=Y, gt=Y + 1, k=3, dims=[12, 40, 8]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_needs_no_arguments(saved, layout):
    assert_holds(mv.load(saved(**LAYOUTS[layout])))


@given(
    st.lists(st.tuples(st.integers(2, 45), st.booleans(), st.booleans()), min_size=1, max_size=4)
)
def test_any_mix_of_orientation_and_sparsity(tmp_path_factory, kinds):
    views = [np.random.default_rng(d).random((47, d)) for d, _, _ in kinds]
    stored = [view.T if flip else view for view, (_, flip, _) in zip(views, kinds)]
    stored = [csc_array(view) if sparse else view for view, (_, _, sparse) in zip(stored, kinds)]
    path = tmp_path_factory.mktemp("mix") / "file.mat"
    write_mat(path, dict(X=stored, y=np.arange(47) % 3))
    data = mv.load(path)
    assert_holds(data, views, np.arange(47) % 3)
    assert data.sample_axes == [int(flip) for _, flip, _ in kinds]
    assert [issparse(view) for view in data.views] == [sparse for _, _, sparse in kinds]


def test_integers_become_float64(saved):
    pixels = np.full((30, 5), 250, np.uint8)
    view = mv.load(saved(X=[pixels, pixels > 0], y=Y)).views[0]
    assert (view @ view.T)[0, 0] == 5 * 250**2


def test_matlab_strings_as_labels(tmp_path):
    strings = WORDS.astype(np.dtypes.StringDType())[:, None]
    _matio().save_to_mat(str(tmp_path / "f.mat"), dict(X=as_cell(VIEWS), y=strings), version="v7")
    assert_holds(mv.load(tmp_path / "f.mat"))


def test_view_with_one_feature_is_kept(saved):
    views = [A, B[:, :1], OTHER[:, None]]
    assert_holds(mv.load(saved(X=views, y=Y)), views)
    assert_holds(mv.load(saved(X1=A, X2=views[1], X3=views[2], y=Y)), views)


@pytest.mark.parametrize("axis", [0, 2])
def test_equal_views_stacked_into_one_array(saved, axis):
    views = [B[:, :20], B[:, 20:]]
    assert_holds(mv.load(saved(X=np.stack(views, axis), y=Y)), views)


def test_image_stack_is_one_view_of_pixels(saved):
    images = np.random.default_rng(0).random((16, 14, 30))
    assert_holds(mv.load(saved(faces=images, y=Y)), [images.reshape(-1, 30, order="F").T])


@pytest.mark.parametrize("stored", [KERNELS, np.stack(KERNELS, 2), np.stack(KERNELS)])
def test_kernels_are_affinities_that_methods_take(saved, stored):
    data = mv.load(saved(KH=stored, Y=Y))
    assert_holds(data, KERNELS)
    assert isinstance(data.views, mv.Affinities)
    assert same_partition(mv.cluster(data.views, 3, "coreg_pairwise").labels, Y)


def test_directed_graphs_are_affinities_but_square_features_are_not(saved):
    links = [(cdist(v, v).argsort().argsort() < 6).astype(float) for v in VIEWS]
    assert mv.load(saved(W=links, y=Y)).precomputed
    square = list(np.random.default_rng(0).random((2, 30, 30)))
    with pytest.raises(ValueError, match=r"square.*sample_axis=.*precomputed=True"):
        mv.load(saved(X=square, y=Y))
    data = mv.load(saved(X=square, y=Y), sample_axis=1)
    assert_holds(data, [view.T for view in square])
    assert not data.precomputed


def test_distances_are_not_taken_for_similarities(saved):
    distances = [cdist(view, view) for view in VIEWS]
    with pytest.raises(ValueError, match="looks like distances"):
        mv.load(saved(D=distances, y=Y))
    assert mv.load(saved(W=[np.exp(-D) - np.eye(30) for D in distances], y=Y)).precomputed


@pytest.mark.parametrize(
    ("decoys", "named"),
    [
        (dict(A=KERNELS), r"A\{1\}"),
        (dict(F=A[:, :3]), "F"),
        (dict(story=np.arange(30)), "story"),
        (dict(y_pred=OTHER), "y_pred"),
        (dict(site=OTHER), "site"),
    ],
)
def test_decoys_are_left_out_and_named(saved, decoys, named):
    with pytest.warns(UserWarning, match=f"Not used: {named}"):
        assert_holds(mv.load(saved(X=VIEWS, y=Y, **decoys)))


@pytest.mark.parametrize(
    ("variables", "message", "arguments"),
    [
        (dict(X=VIEWS, old=[A, B], y=Y), "views='X'.*views='old'", dict(views="X")),
        (dict(X1=A, X2=B, hog=C, y=Y), r"views=\['X1', 'X2'\]", dict(views="X1,X2,hog")),
        (
            dict(a=A, b=B, c=C, K=KERNELS, y=Y),
            r"views='K'.*views=\['a'",
            dict(views="['a', 'b', 'c']"),
        ),
        (dict(X=VIEWS, gt=OTHER, y=Y), "labels='gt' or labels='y'", dict(labels="y")),
        (dict(X=VIEWS, y=[Y, OTHER, Y]), "not aligned", dict(labels="y{1}")),
        (dict(X=VIEWS, y=Y[:-1]), "29 entries .* 30 samples", dict(labels=Y)),
        (dict(a=A, b=B, c=C, d=C[1:], y=Y), "differ in their number", dict(views=["a", "b", "c"])),
        (
            dict(X=VIEWS, y=Y, mapping=[np.roll(np.arange(1, 31), v) for v in range(3)]),
            "unaligned views: mapping",
            dict(views="X"),
        ),
        (
            dict(Xtr=[v[:20] for v in VIEWS], Xte=[v[20:] for v in VIEWS], Ytr=Y[:20], Yte=Y[20:]),
            r"train/test split.*labels='Ytr\+Yte'",
            dict(views="Xtr+Xte", labels="Ytr+Yte"),
        ),
        (
            dict(
                X_train=[v[:15] for v in VIEWS],
                X_test=[v[15:] for v in VIEWS],
                y_train=Y[:15],
                y_test=Y[15:],
            ),
            "train/test split",
            dict(views="X_train+X_test", labels="y_train+y_test"),
        ),
    ],
)
def test_message_names_the_argument_that_settles_it(saved, variables, message, arguments):
    path = saved(**variables)
    with pytest.raises(ValueError, match=message):
        mv.load(path)
    assert_holds(mv.load(path, **arguments))


def test_orientation_without_labels(saved):
    assert_holds(mv.load(saved(X=COLUMNS)), labels=None)
    with pytest.raises(ValueError, match=r"sample_axis=0 .* sample_axis=1"):
        mv.load(saved(X=[A.T, A.T * 2]))
    assert_holds(mv.load(saved(X=[A.T, A.T * 2]), sample_axis=1), [A, A * 2], None)


def test_multi_label_file(saved):
    path = saved(a=A, b=B, c=C, label=np.maximum(np.eye(3)[Y], np.eye(30, 3)[:, ::-1]))
    with pytest.raises(ValueError, match=r"multi-label.*labels=False"):
        mv.load(path)
    assert_holds(mv.load(path, labels=False), labels=None)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        (dict(X=[A, B * 1j], y=Y), "complex"),
        (dict(X=[A, np.empty((0, 0)), B], y=Y), r"X\{2\} has shape"),
        (dict(X=[A, B[1:]], y=Y), "differ in their number of samples"),
        (dict(X=[A, np.where(B > 2, np.inf, B)], y=Y), r"X\{2\} has .* NaN or Inf"),
        (dict(X=VIEWS, y=np.where(Y == 1, np.nan, Y)), "no label for 10 of 30"),
        (dict(k=3, title="nothing"), "no matrix"),
    ],
)
def test_unusable_contents(saved, variables, message):
    with pytest.raises(ValueError, match=message):
        mv.load(saved(**variables))


def test_unknown_variable_lists_those_that_exist(saved):
    with pytest.raises(ValueError, match=r"no matrix or cell 'Z'.*X\{1\} \(30 x 12\)"):
        mv.load(saved(X=VIEWS, y=Y), views="Z")


def test_stray_bytes_are_skipped_unless_they_could_be_a_view(tmp_path):
    path = tmp_path / "file.mat"
    savemat(path, dict(X=as_cell(VIEWS), y=Y), do_compression=True)
    path.write_bytes(path.read_bytes() + b"stray bytes" * 9)
    with pytest.warns(UserWarning, match="99 stray bytes"):
        assert_holds(mv.load(path))
    savemat(path, dict(X1=A, X2=B, y=Y))
    path.write_bytes(path.read_bytes() + b"stray bytes")
    with pytest.warns(UserWarning, match="stray"), pytest.raises(ValueError, match="damaged"):
        mv.load(path)


def test_numpy_files(tmp_path):
    np.savez(tmp_path / "named.npz", X1=A, X2=B.T, X3=C, labels=WORDS)
    np.savez(tmp_path / "unnamed.npz", *VIEWS, Y)
    assert_holds(mv.load(tmp_path / "named.npz"))
    assert_holds(mv.load(tmp_path / "unnamed.npz"))
    np.save(tmp_path / "z.npy", A)
    save_npz(tmp_path / "b.npz", csc_array(B))
    write_mat(tmp_path / "c.mat", dict(X=C))
    np.save(tmp_path / "which.npy", Y)
    files = [tmp_path / name for name in ("z.npy", "b.npz", "c.mat")]
    assert_holds(mv.load(files, labels=tmp_path / "which.npy"))


@pytest.mark.parametrize("name", ["out.mat", "out.npz"])
@pytest.mark.parametrize("labels", [WORDS, None])
def test_saved_data_sets_come_back(tmp_path, name, labels):
    names = [f"s{i}" for i in range(30)]
    for views in (VIEWS, [A, A + 1], [B[:, :30]], KERNELS):
        save_dataset(mv.Dataset(views, labels, sample_names=names), tmp_path / name)
        data = mv.load(tmp_path / name)
        assert_holds(data, views, None if labels is None else Y)
        assert data.precomputed == (views is KERNELS)


def test_description(saved):
    order = np.argsort(Y)
    text = mv.load(saved(X=[A[order], csc_array(B[order].T)], gt=Y[order] + 1)).describe()
    assert "30 samples, 2 views" in text
    assert "X{2}: 30 x 40, sparse, stored with samples in columns" in text
    assert "labels (gt): 3 classes of 10 samples; rows are sorted by class" in text
    assert "not sorted by class" in mv.load(saved(X=VIEWS, y=Y)).describe()


def test_example_file_is_what_its_script_writes():
    digits = mv.load_digit_views(300)
    assert_holds(mv.load(ROOT / "data" / "digits.mat"), digits.views, digits.labels)


@pytest.mark.parametrize(
    ("name", "n", "dims", "k"),
    [
        ("msrc", 210, [24, 576, 512, 256, 254], 7),
        ("3sources", 169, [3560, 3631, 3068], 6),
        ("hdigit", 10000, [784, 256], 10),
        ("yale", 165, [4096], 15),
    ],
)
def test_real_files(name, n, dims, k):
    data = mv.load(real_data(catalogue()[name]["file"]))
    assert ([view.shape for view in data.views], data.n_classes) == ([(n, d) for d in dims], k)


def test_list_of_the_classes_is_not_the_labels(saved):
    views = [A[:, :3], B[:, :3]]
    assert_holds(mv.load(saved(X=views, L=Y, classes=np.arange(1, 4))), views)


def test_extension_may_be_left_out_as_in_matlab(saved):
    assert_holds(mv.load(saved(X=VIEWS, y=Y).with_suffix("")))


def test_arrays_are_not_paths():
    with pytest.raises(ValueError, match="Arrays need no loading"):
        mv.load(VIEWS)


def test_npz_with_bytes_for_labels_and_names_that_sparse_files_use(tmp_path):
    words = np.char.encode(np.array(["a", "b", "é"])[Y])
    np.savez(tmp_path / "f.npz", data=A, shape=A.shape, format="rows", y=words)
    assert_holds(mv.load(tmp_path / "f.npz"), [A])


def test_logical_sparse_matrix_as_octave_writes_it(tmp_path):
    path = tmp_path / "file.mat"
    savemat(path, dict(X=csc_array(np.eye(5, dtype=bool))))
    content = bytearray(path.read_bytes())
    content[144:148] = struct.pack("=I", 0x209)  # logical uint8, though sparse indices follow
    path.write_bytes(content)
    with pytest.raises(ValueError, match=r"logical sparse.*double\(X\)"):
        mv.load(path)


def test_accented_text_is_written_as_utf16_for_octave(tmp_path):
    write_mat(tmp_path / "f.mat", dict(about=dict(names=["éléphant"])))
    assert "éléphant".encode("utf-16-le") in zlib.decompress(
        (tmp_path / "f.mat").read_bytes()[136:]
    )


def test_data_set_made_by_hand_is_checked(tmp_path):
    assert_holds(mv.Dataset(A, np.eye(3)[Y]), [A])
    with pytest.raises(ValueError, match="no label for 10 of 30"):
        mv.Dataset(VIEWS, np.where(Y == 1, np.nan, Y))
    with pytest.raises(ValueError, match="29 entries"):
        mv.Dataset(VIEWS, Y[1:])
    with pytest.raises(ValueError, match="Pass a Dataset"):
        save_dataset(VIEWS, tmp_path / "f.mat")
