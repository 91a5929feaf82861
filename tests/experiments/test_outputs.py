from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

import mvsc_toolbox as mv
from mvsc_toolbox.cli.main import main
from mvsc_toolbox.experiments.outputs import replacing_outputs


def contents(folder, pattern="**/*"):
    files = [file for file in Path(folder).glob(pattern) if file.is_file()]
    named = {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
    return {name: text for name, text in named.items() if not name.startswith(("fits", "."))}


def run(data, methods, **options):
    return mv.benchmark(data, methods, repeats=1, n_jobs=1, out="out", **options)


def test_a_second_benchmark_loses_nothing_and_leaves_nothing_stale(noisy):
    grid = {"method": "spc", "sigma": [1, 2]}
    run(noisy, grid, figures=True)
    first = contents("out")
    assert any(name.endswith(".pdf") for name in first)
    run(noisy, grid, figures=True)
    assert contents("out") == first

    second = run(noisy, "awp")
    assert contents("out/earlier/1") == first
    assert not Path("out/figures").exists()
    assert Path("out/tables.md").read_text("utf-8") == second.to_markdown()


@pytest.mark.parametrize("name", ["scores.csv", "tables.tex"])
def test_a_file_of_the_users_is_refused_before_any_fit(noisy, counted, name):
    Path("out").mkdir()
    Path("out", name).write_text("mine")
    with pytest.raises(FileExistsError, match=f"{name} was not written by mvsc"):
        run(noisy, "counted")
    assert counted("solve") == 0 and contents("out") == {name: b"mine"}


def test_reproduce_and_save_refuse_it_too(noisy):
    Path("out/lt-msc").mkdir(parents=True)
    Path("out/lt-msc/grid.csv").write_text("mine")
    with pytest.raises(FileExistsError):
        mv.reproduce("lt-msc", "out", datasets=noisy)
    with pytest.raises(FileExistsError):
        run(noisy, "spc").save("out/lt-msc")
    assert contents("out/lt-msc") == {"grid.csv": b"mine"}


@pytest.mark.parametrize("view", ["scores", "shape"])
def test_a_data_folder_gets_no_tables(noisy, view, capsys):
    Path("ds").mkdir()
    np.savetxt(f"ds/{view}.csv", noisy.views[0], delimiter=",")
    np.savetxt("ds/labels.csv", noisy.labels, "%d")
    before = contents("ds")
    assert main(["benchmark", "ds", "--methods", "spc", "--out", "ds"]) == 1
    assert "another folder" in capsys.readouterr().err and contents("ds") == before


def test_results_without_a_list_are_set_aside_too(noisy):
    run(noisy, "spc")
    Path("out/.mvsc-outputs").unlink()  # as version 0.1.0 left its folders
    first = contents("out")
    run(noisy, "awp")
    assert contents("out/earlier/1") == first


def test_a_failure_while_writing_changes_nothing(noisy):
    run(noisy, "spc")
    before = contents("out")
    with pytest.raises(KeyboardInterrupt), replacing_outputs(Path("out")):
        raise KeyboardInterrupt
    assert contents("out") == before


FILES = st.dictionaries(st.sampled_from(["a", "b", "c/d", "c/é f"]), st.binary(max_size=1))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(FILES, min_size=1, max_size=4))
def test_every_file_of_every_run_survives_and_only_the_last_run_is_on_top(tmp_path_factory, runs):
    folder = tmp_path_factory.mktemp("results")
    (folder / "notes").write_bytes(b"mine")
    for files in runs:
        with replacing_outputs(folder) as draft:
            (draft / "c").mkdir()
            for name, text in files.items():
                (draft / name).write_bytes(text)
    top = {name: text for name, text in contents(folder).items() if not name.startswith("earlier")}
    assert top == runs[-1] | {"notes": b"mine"}
    kept = [top, *map(contents, folder.glob("earlier/*"))]
    for files in runs:
        assert any(files.items() <= place.items() for place in kept)
