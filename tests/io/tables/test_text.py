"""CSV files as programs and spreadsheets save them."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from hypothesis.extra.numpy import arrays

import mvsc_toolbox as mv

X = np.array(
    [[0.5, -1200.25, 3], [1.75, 20, -4], [2.5, 0.125, 5], [7, 8.5, 1], [-1.5, 2, 9], [4, 4.5, 0]]
)
Y = [0, 1, 0, 1, 1, 0]
WORDS = ["cat", "red fox", "cat", "red fox", "red fox", "cat"]
LINES = [",".join(map(str, row)) for row in X.tolist()]
CLEAN = "\n".join(LINES) + "\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def rows(*columns):
    return "".join(",".join(map(str, cells)) + "\n" for cells in zip(*columns))


@pytest.fixture
def file(tmp_path):
    def write(text, name="view.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write


FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "aligned with blanks": "  " + CLEAN.replace(",", "   "),
    "decimal commas": GERMAN,
    "quoted decimal commas": '"' + GERMAN.strip().replace(";", '","').replace("\n", '"\n"') + '"',
    "thousands marks": GERMAN.replace("1200", "1.200"),
    "byte-order mark, CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "header": "a,b,c\n" + CLEAN,
    "features titled like labels": "lab,y,c\n" + CLEAN,
    "header in Windows-1252": ("Größe;b;c\n" + GERMAN).encode("cp1252"),
    "title, units, empty rows": "Run 7, 2024;;\n;;\na;b;c\nm;kg;-\n"
    + GERMAN.replace("\n", "\n;;\n\n"),
    "comment and sep line": "sep=;\n# made in 2024\n" + GERMAN,
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "pandas": ",0,1,2\n" + rows(range(6), LINES),
    "pandas without index": "0,1,2\n" + CLEAN,
    "R's row names": '"a","b","c"\n' + rows([f'"{i + 1}"' for i in range(6)], LINES),
    "years as titles": "9001,9002,9003\n" + CLEAN,
    "identifier with a prefix": "a,b,c,PatientID\n" + rows(LINES, range(70, 10, -10)),
    "two identifiers": "id,name,a,b,c\n" + rows(range(6), "pqrstu", LINES),
    "index saved twice": ",Unnamed: 0,a,b,c\n" + rows(range(6), range(6), LINES),
    "measurement titled index": "index,b,c\n" + CLEAN,
    "blanks between thousands": GERMAN.replace("1200", "1\u202f200").replace("-", "−"),
    "details of the export": "Exported,2024\nRows,6\n\nid,a,b,c\n" + rows("pqrstu", LINES),
    "Octave's text": "# name: X\n# type: matrix\n# rows: 6\n " + CLEAN.replace(",", " ") + "\n\n",
    "caption above numbers as titles": "a;b;c\n\n0;1;2\nm;m;m\n" + GERMAN,
    "bars, decimal commas": GERMAN.replace(";", "|"),
    "blanks, decimal commas": GERMAN.replace(";", " "),
    "bars inside names": rows([f"TP5{i}|715{i}" for i in range(6)], LINES),
    "line break in a title": 'a,"length\n(cm)",c\n' + CLEAN,
    "no units": "a,b,c\n-,-,-\n" + CLEAN,
    "numbers as titles": "name,400,410,420\n" + rows("pqrstu", LINES),
}


@pytest.mark.parametrize("form", FORMS)
def test_same_view_as_a_clean_file(file, form):
    data = mv.load(file(FORMS[form]))
    np.testing.assert_array_equal(data.views[0], X)
    assert data.labels is None


@given(
    arrays(float, (5, 3), elements=st.floats(-1e30, 1e30)),
    st.sampled_from([",.", ";,", "\t,", "\t."]),
)
def test_numbers_are_read_exactly(tmp_path_factory, values, marks):
    text = "\n".join(
        marks[0].join(repr(x).replace(".", marks[1]) for x in row) for row in values.tolist()
    )
    path = tmp_path_factory.mktemp("exact") / "view.csv"
    path.write_text(text)
    np.testing.assert_array_equal(mv.load(path, decimal=marks[1]).views[0], values)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (rows(LINES, WORDS), None),
        (rows([f"class{y}" for y in Y], LINES), None),
        ("a,b,c,Label\n" + rows(LINES, Y), None),
        ("id,species,a,b,c\n" + rows(range(6), WORDS, LINES), None),
        ("# a,b,c,label\n" + rows(LINES, Y), None),
        ("a,b,c,site\n" + rows(LINES, Y), "site"),
        ("a,b,c,Site\n" + rows(LINES, Y), "site"),
        (rows(LINES, Y), -1),
        (rows(LINES, Y), np.int64(4)),
        (rows(LINES, Y), "column 4 of view.csv"),
        (rows(Y, LINES), "1"),
    ],
)
def test_label_column(file, text, labels):
    data = mv.load(file(text), labels=labels)
    np.testing.assert_array_equal(data.views[0], X)
    assert data.labels.tolist() == Y


@pytest.mark.parametrize(
    "text",
    [
        rows(Y),
        rows(WORDS),
        "Animals\n\nspecies\n" + rows(WORDS),
        ",".join(map(str, Y)),
        "id,class\n" + rows(range(6), WORDS),
        ",0\n" + rows(range(6), Y),
        "cat fox cat fox fox cat",
        rows(1 - np.array(Y), Y),
    ],
)
def test_label_file(file, text, tmp_path):
    views = [file(CLEAN, "a.csv"), file(rows(*X), "b.csv")]
    for data in (mv.load(views, labels=file(text, "labels.csv")), mv.load(tmp_path)):
        assert data.labels.tolist() == Y
        assert data.sample_axes == [0, 1]
        np.testing.assert_array_equal(data.views, [X, X])


@pytest.mark.parametrize(
    "text",
    [
        rows("utsrqp", WORDS[::-1]),
        "sample,subtype\n" + rows("utsrqp", WORDS[::-1]),
        "Clinic\n样本;亚型\n" + rows("utsrqp", WORDS[::-1]).replace(",", ";"),
        "subtype,sample\n" + rows(WORDS[::-1], "utsrqp"),
        "sample,grade\n" + rows("utsrqp", Y[::-1]),
        "sample,age,subtype\n" + rows("utsrqp", [31, "", 45, 45, 60, 2], WORDS[::-1]),
        "".join(f"{name} {word[-3:]}\n" for name, word in zip("utsrqp", WORDS[::-1])),
    ],
)
def test_label_file_with_identifiers(file, text):
    labels = file(text, "clinic.csv")
    assert mv.load(file(rows("pqrstu", LINES)), labels=labels).labels.tolist() == Y
    with pytest.raises(ValueError, match=r"cannot be matched.*ids=False"):
        mv.load(file(CLEAN), labels=labels)
    assert mv.load(file(CLEAN), labels=labels, ids=False).labels.tolist() == Y[::-1]


@pytest.mark.parametrize("other", ["mfmmff", [3, 1, 2, 2, 1, 3]])
def test_column_of_a_label_file(file, other):
    view = file(rows("pqrstu", LINES))
    subtypes = WORDS if isinstance(other, str) else Y
    labels = file("sample,other,subtype\n" + rows("pqrstu", other, subtypes), "clinic.csv")
    with pytest.raises(ValueError, match=r"labels='clinic\.csv:subtype'"):
        mv.load(view, labels=labels)
    assert mv.load(view, labels=f"{labels}:subtype").labels.tolist() == Y


def test_rows_are_matched_by_identifier(file):
    first = file(rows("pqrstu", LINES), "a.csv")
    data = mv.load([first, file(rows("qrstup", LINES[1:] + LINES[:1]), "b.csv")])
    np.testing.assert_array_equal(data.views, [X, X])
    assert data.sample_names == list("pqrstu")
    with pytest.raises(ValueError, match="different samples"):
        mv.load([first, file(rows("pqrstU", LINES), "b.csv")])


def test_named_features_in_rows_and_samples_in_columns(file):
    genes = file("gene,p,q,r,s,t,u\n" + rows("abc", *X), "genes.csv")
    probes = file("probe,u,t,s,r,q,p\n" + rows("de", *X[::-1, :2]), "probes.csv")
    for data in (mv.load([genes, probes], sample_axis=1), mv.load([genes, probes], labels=Y)):
        np.testing.assert_array_equal(np.hstack(data.views), np.hstack([X, X[:, :2]]))


def test_pandas_header_above_whole_numbers(file):
    assert mv.load(file("0,1,2\n40,7,19\n3,25,8\n")).views[0].tolist() == [[40, 7, 19], [3, 25, 8]]


def test_rows_that_count_are_not_a_header(file):
    counts = np.arange(40).reshape(5, 8)
    np.testing.assert_array_equal(mv.load(file(rows(*counts.T))).views[0], counts)


def test_one_column_with_decimal_commas(file):
    for text in ("1,5\n2\n3,25\n", "mass\n1,5\n2,0\n3,25\n", "1,50\n2,00\n3,25\n"):
        with pytest.raises(ValueError, match="decimal="):
            mv.load(file(text))
        assert mv.load(file(text), decimal=",").views[0].tolist() == [[1.5], [2], [3.25]]
    pairs = file("1,01\n2,02\n")
    with pytest.raises(ValueError, match="decimal="):
        mv.load(pairs)
    assert mv.load(pairs, decimal=".").views[0].tolist() == [[1, 1], [2, 2]]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "gbk"])
def test_stated_encoding(file, encoding):
    path = file(("名\ta\tb\tc\n" + rows("甲乙丙丁戊己", LINES).replace(",", "\t")).encode(encoding))
    data = mv.load(path, encoding=encoding)
    np.testing.assert_array_equal(data.views[0], X)
    assert data.sample_names == list("甲乙丙丁戊己")


def test_header_argument(file):
    np.testing.assert_array_equal(mv.load(file("7,2,5\n" + CLEAN), header=True).views[0], X)
    assert mv.load(file("0,1,2\n" + CLEAN), header=False).n_samples == 7


def test_header_argument_skips_a_caption(file):
    data = mv.load(file("Run 7\n\n7,2,5\n" + CLEAN), header=True)
    np.testing.assert_array_equal(data.views[0], X)


def test_lines_longer_than_the_csv_modules_largest_cell(file):
    wide = np.random.default_rng(0).random((3, 8000))
    np.testing.assert_array_equal(mv.load(file(rows("pqr", *wide.T))).views[0], wide)


def test_identifiers_alone_are_not_labels(file):
    names = rows([f"S{i}" for i in range(13)])
    with pytest.raises(ValueError, match="occurs twice"):
        mv.load(file(CLEAN * 2), labels=file(names, "clinic.csv"))


def test_a_view_that_lacks_a_row_is_not_transposed(file):
    with pytest.raises(ValueError, match=r"6 in a\.csv, 5 in b\.csv"):
        mv.load([file(CLEAN, "a.csv"), file("\n".join(LINES[1:]), "b.csv")])


@pytest.mark.parametrize("remarks", [["", "odd", "", "", "", ""], ["checked"] * 6])
def test_remarks_are_left_out_with_a_warning(file, remarks):
    with pytest.warns(UserWarning, match=r"column 4 \(remark\)"):
        data = mv.load(file("a,b,c,remark\n" + rows(LINES, remarks)))
    assert data.labels is None
    np.testing.assert_array_equal(data.views[0], X)


def test_mark_that_could_be_either(file):
    path = file("1,200\t7\n15\t3,450\n2\t9\n")
    with pytest.raises(ValueError, match=r"'1,200'.*decimal="):
        mv.load(path)
    assert mv.load(path, decimal=",").views[0][0, 0] == 1.2
    assert mv.load(path, decimal=".").views[0][0, 0] == 1200


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (CLEAN.encode("utf-16"), "not UTF-8.*encoding='utf-16'"),
        (CLEAN.replace("1.75", ""), "line 2, column 1: the value is missing"),
        (CLEAN.replace("0.5,", "#DIV/0!,", 1), "line 1, column 1: '#DIV/0!'"),
        ("nan,nan,1\n" + CLEAN, "line 1, column 1: the value is missing"),
        (CLEAN + "1,2\n", "line 7, column 3: the value is missing"),
        (CLEAN + "1,2,3,4\n", "line 7, has 4 cell.*most lines have 3"),
        (CLEAN * 20 + "1,2,3,4\n" + CLEAN * 40, "line 121, has 4 cell"),
        ("a,b,c\n1.5,,\n" + CLEAN, "line 2, column 2 .b.: the value is missing"),
        ("id,a,b,c\no,,,1\n" + rows("pqrstu", LINES), "line 2, column 2 .a.: the value is missing"),
        (GERMAN.replace("2,5", "2.5"), "'2.5' among numbers with the decimal mark ','"),
        (CLEAN + '1,2,"3\n' + CLEAN * 2, "quotation mark"),
        (rows("pqrstu", LINES) + "Source: our lab\n", "line 7, has 1 cell.*remark"),
        ("2001,2002,2003\n" + rows("pqrstu", LINES), "line 1.*header=True"),
        ("1,2,3\n2,5,1\n4,4,2\n", "titles or a sample.*header=False"),
        (rows(LINES, [f"{i}.5 kg" for i in range(6)]), "'0.5 kg' is not a finite number"),
        (rows(LINES, ["#REF!", *WORDS[1:]]), "no label for 1 of 6"),
        ("# first\n" + CLEAN + "# second\n" + CLEAN, "2 blocks of 6 rows"),
        ("# name: S\n# type: sparse matrix\n" + CLEAN, "Octave"),
        (rows(LINES, [f"{i}%" for i in range(6)]), "'0%' is not a finite number"),
        (rows("pqrstu", LINES) + "Total,1,2,3\n", "line 7, is a summary"),
        (rows(LINES * 2, ["ND"] * 8 + [0.1, 0.2, 0.3, 0.4]), "'ND' is not a finite number"),
        ("1 1:0.5 3:2\n-1 2:1 3:4\n", "LIBSVM"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 0.5\n", "mmread"),
        (rows(LINES, ["Cat", *WORDS[1:]]), "both 'Cat' and 'cat'"),
        (rows(LINES, ["", *WORDS[1:]]), "no label for 1 of 6"),
        (rows(LINES, ["?", *WORDS[1:]]), "no label for 1 of 6"),
        (GERMAN.replace("\n", ";01.02.2024\n"), "column 4: '01.02.2024'"),
        (rows(WORDS, LINES, WORDS[::-1]), "labels=1 or labels=5"),
    ],
)
def test_message_names_the_cause(file, text, message):
    with pytest.raises(ValueError, match=message):
        mv.load(file(text))


def test_wavelengths_are_a_header_but_a_rising_sample_is_not(file):
    rng = np.random.default_rng(0)
    spectra = np.vstack([400 + np.cumsum(1 + rng.random(12)), rng.random((8, 12))])
    np.testing.assert_array_equal(mv.load(file(rows(*spectra.T))).views[0], spectra[1:])
    rising = np.sort(rng.random((8, 25)))
    np.testing.assert_array_equal(mv.load(file(rows(*rising.T))).views[0], rising)


def test_first_column_that_counts_is_not_a_feature(file):
    data = mv.load(file("case,a,b,c\n" + rows(range(101, 113), LINES * 2)))
    np.testing.assert_array_equal(data.views[0], np.vstack([X, X]))


def test_true_and_false_are_features_unless_titled_as_labels(file):
    flags = ["TRUE" if y else "FALSE" for y in Y]
    data = mv.load(file("a,b,c,smokes,class\n" + rows(LINES, sorted(flags), flags)))
    np.testing.assert_array_equal(data.views[0], np.column_stack([X, sorted(Y)]))
    assert data.classes.tolist() == ["FALSE", "TRUE"]


def test_names_outrank_the_index_in_matching_rows(file):
    first = file(",name,a,b,c\n" + rows(range(6), "pqrstu", LINES), "a.csv")
    second = file(",name,a,b,c\n" + rows(range(6), "utsrqp", LINES[::-1]), "b.csv")
    np.testing.assert_array_equal(mv.load([first, second]).views, [X, X])


def test_empty_rows_that_could_be_missing_samples(file):
    a, b = (file("\n".join([*LINES[:i], ",,", *LINES[i + 1 :]]), f"{i}.csv") for i in (1, 3))
    with pytest.raises(ValueError, match="empty rows in different places"):
        mv.load([a, b])
    assert "1 line(s) without data" in mv.load(a).describe()


def test_description_names_columns_that_could_be_the_classes(file):
    with pytest.warns(UserWarning, match="column 4"):
        data = mv.load(file(rows(LINES, WORDS)), labels=Y)
    assert "column 4 of view.csv is not used" in data.describe()
    assert "pass labels=4" in mv.load(file(rows(LINES, Y))).describe()


def test_other_file_names(file, tmp_path):
    file(CLEAN, "view.dat")
    data = mv.load(tmp_path.glob("*.dat"), labels=str(file(rows(Y), "truth")))
    assert data.labels.tolist() == Y
