import json
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from support import make_views, same_partition

import mvsc_toolbox as mv
from mvsc_toolbox.cli.main import main
from mvsc_toolbox.cli.settings import parse_setting
from mvsc_toolbox.io.mat.matfile import read_mat, write_mat

VIEWS, Y = make_views()


@pytest.fixture
def mvsc(tmp_path, monkeypatch, capsys):
    """Run a command line in a folder with toy.mat; return its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    write_mat("toy.mat", {"X": [view.T for view in VIEWS], "gt": Y + 1})
    return lambda line: (main(line.split()), *capsys.readouterr())


def test_run_reports_and_saves(mvsc):
    status, out, err = mvsc("run toy.mat --method lt_msc --set gamma=0.5 --seed 3 --out r.mat")
    assert (status, err) == (0, "")
    assert "X{2}: 60 x 20, stored with samples in columns" in out
    assert "ACC 1.0000  NMI 1.0000  ARI 1.0000  F 1.0000  Precision 1.0000  Recall 1.0000" in out
    result = mv.load_result("r.mat")
    assert (result.params["gamma"], result.random_state) == (0.5, 3)


def test_json_is_all_of_standard_output(mvsc):
    _, out, err = mvsc("run toy.mat -m lt_msc --json --out r.mat --mat-version 7.3")
    content = json.loads(out)
    assert content["labels"] == mv.cluster(VIEWS, 3, "lt_msc").labels.tolist()
    assert content["scores"] == mv.evaluate(Y, content["labels"])
    assert "60 samples" in err


def test_without_labels_auto_estimates_k_and_prints_the_clusters(mvsc):
    _, out, _ = mvsc("run toy.mat --labels none")
    assert "chose: " in out and "k was estimated; strongest evidence: k=3 " in out
    assert same_partition(out.splitlines()[-1].split(), Y)


@pytest.mark.parametrize("flag", ["--variant original", "--set variant=original", ""])
def test_original_on_sorted_rows_warns(mvsc, flag):
    write_mat("sorted.mat", {"X": [view[np.argsort(Y)] for view in VIEWS], "y": np.sort(Y)})
    status, _, err = mvsc(f"run sorted.mat -m t_svd_msc {flag}")
    assert status == 0
    assert ("mvsc: warning: The samples are grouped by class" in err) == bool(flag)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run absent.mat", "no file absent.mat"),
        ("run nothing", "The names are: 100leaves"),
        ("run empty.mat", "is empty"),
        ("run cut.mat", "truncated"),
        ("run toy.mat -m ltmsc", "Did you mean 'lt_msc'"),
        ("run toy.mat -m lt_msc --set gama=1", "Did you mean 'gamma'"),
        ("run toy.mat --set gamma", "name=value"),
        ("run toy.mat -k 61", "from 1 to 60"),
        ("run toy.mat -m lt_msc --labels none", "needs -k"),
        ("run toy.mat --sample-axis 0", "--sample-axis"),
        ("run toy.mat --out absent/r.mat", "create the folder"),
        ("run toy.mat --out ./toy.mat", "also the input"),
        ("run toy.mat --out r.xlsx", "End it in .mat"),
        ("run toy.mat --keep-features", "Add --out"),
        ("run toy.mat --seed 1 --set seed=2", "set twice"),
        ("convert toy.mat", "Name the file"),
        ("convert toy.mat cut.mat", "cut.mat exists"),
        ("convert toy.mat out.csv", ".mat or .npz"),
        ("convert toy.mat out.mat --images", "--views"),
        ("methods nothing", "Unknown method"),
    ],
)
def test_mistakes_get_one_line(mvsc, tmp_path, line, message):
    (tmp_path / "empty.mat").touch()
    (tmp_path / "cut.mat").write_bytes((tmp_path / "toy.mat").read_bytes()[:500])
    status, out, err = mvsc(line)
    assert status == 1 and "ACC" not in out
    assert err.startswith("mvsc: error: ") and err.count("\n") == 1 and message in err


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1e-3", 1e-3),
        ("1,2", (1, 2)),
        ("[1, 2]", [1, 2]),
        ("False", False),
        ("none", None),
        ("l21", "l21"),
    ],
)
def test_settings(text, value):
    assert parse_setting(f"lambda={text}") == ("lam", value)


def test_normalize_none_is_a_scaling_not_a_default(mvsc):
    assert (
        json.loads(mvsc("run toy.mat -m spc --set normalize=none --json")[1])["normalize"] == "none"
    )


def test_convert_images_and_pixels(mvsc, tmp_path):
    images = np.random.default_rng(0).integers(256, size=(4, 64, 64), dtype=np.uint8)
    for i, image in enumerate(images):
        (tmp_path / "faces" / f"s{i // 2}").mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(tmp_path / "faces" / f"s{i // 2}" / f"{i}.png")
    write_mat("pixels.mat", {"fea": images.T.reshape(-1, 4), "gnd": np.array([1, 1, 2, 2])})
    assert mvsc("convert faces a.mat")[0] == mvsc("convert pixels.mat --images -o b.npz")[0] == 0
    for data in (mv.load("a.mat"), mv.load("b.npz")):
        assert data.labels.tolist() == [0, 0, 1, 1]
        for view, expected in zip(data.views, mv.extract_features(images).views, strict=True):
            np.testing.assert_allclose(view, expected, 1e-12)


def test_methods(mvsc):
    listed = [line.split()[0] for line in mvsc("methods")[1].splitlines()[:-2]]
    assert listed == mv.list_methods()
    assert "gamma=" in mvsc("methods lt_msc")[1]


def test_demo(mvsc):
    status, out, _ = mvsc("demo --samples 150")
    scores = {line.split()[0]: float(line.split()[2]) for line in out.splitlines() if "ACC" in line}
    assert status == 0 and list(scores) == ["lt_msc", "tmscdse", "auto"]
    assert min(scores.values()) > 0.5


def test_help_imports_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "mvsc_toolbox", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "numpy" not in done.stderr and "reproduce" in done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_cleanly(mvsc, tmp_path):
    endless = "-m lt_msc --set tol=1e-300 --set growth=1.000001 --set max_iter=10000000"
    on_a_terminal = "import sys; sys.stderr.isatty = lambda: True; import runpy; "
    on_a_terminal += "runpy.run_module('mvsc_toolbox', run_name='__main__')"
    command = [sys.executable, "-c", on_a_terminal, *f"run toy.mat {endless} -o r.mat".split()]
    with subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # background jobs ignore it
    ) as process:
        try:
            seen = b""
            while b"RE=" not in seen and process.poll() is None:
                seen += process.stderr.read1()
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == -signal.SIGINT and b"Traceback" not in errors
    assert [file.name for file in tmp_path.iterdir()] == ["toy.mat"]


def test_ctrl_c_while_saving_leaves_no_file(mvsc, tmp_path, monkeypatch):
    def interrupted(file, *_, **__):
        file.write(b"half")
        raise KeyboardInterrupt

    monkeypatch.setattr("scipy.io.savemat", interrupted)
    status, _, err = mvsc("run toy.mat -m spc -o r.mat")
    assert (status, err) == (130, "mvsc: interrupted\n")
    assert [file.name for file in tmp_path.iterdir()] == ["toy.mat"]


def test_input_named_without_its_extension_is_read_and_protected(mvsc):
    assert mvsc("run toy -m spc")[0] == 0
    assert "also the input" in mvsc("run toy -m spc --out toy.mat")[2]


@pytest.mark.parametrize("method", mv.list_methods())
def test_every_method_saves_what_cluster_returns(mvsc, method):
    assert mvsc(f"run toy.mat -m {method} --out r.mat --keep-features")[0] == 0
    saved, result = mv.load_result("r.mat"), mv.cluster(VIEWS, 3, method)
    assert same_partition(saved.labels, result.labels)
    assert saved.variables.keys() == result.variables.keys() and saved.params == result.params


@pytest.fixture
def tables(mvsc):
    """Write two views whose rows are in opposite orders, and return the identifiers."""
    ids = ["=1+1", "Größe, alt", "007", *(f"s{i}" for i in range(3, 60))]
    pd.DataFrame(VIEWS[0], ids).to_csv("a.csv")
    pd.DataFrame(VIEWS[1], ids)[::-1].to_csv("b.csv", encoding="utf-8")
    return ids


def test_identifiers_come_back_out(mvsc, tables):
    printed = dict(line.split("\t") for line in mvsc("run a.csv b.csv -k 3")[1].splitlines()[-60:])
    assert list(printed) == tables and same_partition(list(printed.values()), Y)
    status, out, err = mvsc("run a.csv b.csv -k 3 --json --out r.mat")
    assert json.loads(out)["sample_ids"] == mv.load_result("r.mat").sample_ids.tolist() == tables
    assert status == 0 and "--keep-features" in err


@pytest.mark.parametrize("name", ["labels.csv", "labels.tsv"])
def test_labels_as_a_table(mvsc, tables, name):
    for _ in range(2):  # the second run replaces the file, and does not take it for data
        status, out, _ = mvsc(f"run . -k 3 -m spc --out {name}")
        assert status == 0 and "2 views" in out and "no labels" in out
    saved = pd.read_csv(name, sep=None, engine="python", dtype=str, encoding="utf-8-sig")
    assert saved["sample_id"].tolist() == ["'=1+1", *tables[1:]]
    assert same_partition(mv.load("b.csv", labels=name).labels, Y[::-1])


@pytest.mark.parametrize("name", ["labels.csv", "labels.tsv"])
def test_labels_with_their_confidence(mvsc, tables, name):
    for _ in range(2):
        status, out, _ = mvsc(f"run . -k 3 -m spc --trust --json --out {name}")
        assert status == 0
    saved = pd.read_csv(name, sep=None, engine="python", dtype=str, encoding="utf-8-sig")
    assert saved["mvsc_confidence"].tolist() == [f"{x:.3f}" for x in json.loads(out)["confidence"]]
    for labels in (name, saved):
        assert same_partition(mv.load("b.csv", labels=labels).labels, Y[::-1])
    assert same_partition(mv.load("toy.mat", labels=name, ids=False).labels, Y)


@pytest.mark.parametrize(
    "line",
    [
        "run toy.mat --out other.mat",
        "run toy.mat --out other73.mat",
        "run toy.mat --out saved.mat",
        "run toy.mat --out extended.mat",
        "run toy.mat --out text.mat",
        "run toy.mat --out truth.csv",
        "convert toy.mat --out other.mat",
        "convert toy.mat --out other.npz",
        "convert toy.mat --out result.mat",
    ],
)
def test_only_our_own_output_of_that_kind_is_replaced(mvsc, tmp_path, line):
    write_mat("other.mat", {"X": VIEWS})
    write_mat("other73.mat", {"X": VIEWS[0]}, "7.3")
    np.savez("other.npz", X1=VIEWS[0])
    mv.save_dataset(data := mv.Dataset(VIEWS), "saved.mat")
    mv.save_result(result := mv.cluster(VIEWS, 3, "spc"), "result.mat")
    write_mat("extended.mat", read_mat("result.mat") | {"mine": VIEWS[0]})
    (tmp_path / "text.mat").write_text("notes")
    (tmp_path / "truth.csv").write_text("sample_id,cluster\n0,1\n")
    target = tmp_path / line.split()[-1]
    before = target.read_bytes()
    status, out, err = mvsc(line)
    assert (status, out) == (1, "") and "is not replaced" in err
    save, value = (mv.save_result, result) if "run" in line else (mv.save_dataset, data)
    with pytest.raises(FileExistsError):
        save(value, target)
    assert target.read_bytes() == before


@pytest.mark.parametrize(
    "line",
    ["run toy.mat -m spc -o r.mat", "convert toy.mat -o d.mat", "convert toy.mat -o d.npz"],
)
def test_a_second_run_replaces_the_first(mvsc, line):
    assert [mvsc(f"{line} --mat-version {version}")[0] for version in ("7", "7.3", "7")] == [0] * 3


def test_a_question_names_the_flags(mvsc):
    pd.DataFrame(VIEWS[0], pd.Index(np.arange(60) * 3 + 900, name="mouse")).to_csv("a.csv")
    assert "--ids 'mouse', --ids none" in mvsc("run a.csv -k 3")[2]
    assert "900\t" in mvsc("run a.csv -k 3 -m spc --ids mouse")[1]


@pytest.mark.parametrize("name", ["f.pdf", "f.png", "f.svg"])
def test_only_our_own_figure_is_replaced(mvsc, tmp_path, name):
    with mv.plotting.paper_figure(name, size=(1, 1)):
        pass
    assert mvsc(f"run toy.mat -m spc --trust-figure {name}")[0] == 0
    (tmp_path / name).write_text("mine")
    status, _, err = mvsc(f"run toy.mat -m spc --trust-figure {name}")
    assert status == 1 and "not replaced" in err and (tmp_path / name).read_text() == "mine"
