import csv
import re
from pathlib import Path

import pytest

from mvsc_toolbox.cli.main import main

PLAN = """
datasets = ["../noisy.mat"]
repeats = 2
select = "best"
out = "here"
n_jobs = 1

[[methods]]
method = "coreg_centroid"
lam = [0.01, 0.5]
numiter = [1, 2]
"""


def mvsc(line):
    return main(["benchmark", *line.split(), "--jobs", "1"])


def records(folder):
    with Path(folder, "grid.csv").open(encoding="utf-8") as file:
        return [line | {"seconds": ""} for line in csv.DictReader(file)]


@pytest.mark.parametrize(
    "form", [PLAN, "\ufeff" + PLAN.replace("\n", "\r\n")], ids=["plain", "windows"]
)
def test_a_plan_and_flags_give_the_same_scores(data_file, capsys, form):
    Path("plans").mkdir()
    Path("plans/plan.toml").write_bytes(form.encode())
    assert mvsc("plans/plan.toml") == 0
    printed = capsys.readouterr()
    assert "best of 4" in printed.out and printed.err.startswith("Wrote")
    flags = "--grid coreg_centroid.lam=0.01,0.5 --grid numiter=1,2 --repeats 2 --select best"
    assert mvsc(f"noisy.mat --methods coreg_centroid {flags}") == 0
    assert records("plans/here") == records("mvsc-results")

    assert mvsc("plans/plan.toml --repeats 1 --set lam=0.1 --out other") == 0
    assert [(line["runs"], line["parameters"]) for line in records("other")] == [
        ("1", "lam=0.1, numiter=1"),
        ("1", "lam=0.1, numiter=2"),
    ]


def test_figures_are_written(data_file, drawn):
    grid = "--grid lt_msc.gamma=0.1,1 --grid lt_msc.growth=2,3 --grid lt_msc.views=each"
    assert mvsc(f"noisy.mat --methods lt_msc,awp {grid} --repeats 1 --figures all") == 0
    drawn = {name.removeprefix("figures/") for name in drawn}
    kinds = "affinity convergence embedding views sensitivity_gamma sensitivity_gamma_growth"
    kinds += " sensitivity-3d_gamma_growth"
    assert drawn >= {"noisy_comparison", *(f"noisy_lt-msc_{kind}" for kind in kinds.split())}


def test_flags_and_a_plan_choose_the_tables_and_name_the_data(data_file):
    flags = "--scores acc,purity --percent --decimals 1 --no-deviation --layout wide"
    assert mvsc(f"noisy.mat --methods spc --repeats 2 --subsample 0.8 {flags}") == 0
    Path("plan.toml").write_text(
        'methods = ["spc"]\nrepeats = 2\nsubsample = 0.8\nscores = ["acc", "purity"]\n'
        'percent = true\ndecimals = 1\ndeviation = false\nlayout = "wide"\n'
        '[datasets]\nNOISY = "noisy.mat"'
    )
    assert mvsc("plan.toml --out planned") == 0
    texts = [Path(out, "combined.md").read_text("utf-8") for out in ("mvsc-results", "planned")]
    assert texts[0].replace("noisy", "NOISY") == texts[1]
    assert re.search(r"noisy Purity \|\n.*\n\| SPC +\| \d+\.\d +\| \d+\.\d +\|", texts[0])


def test_a_failed_fit_sets_the_status(data_file, capsys):
    assert mvsc("noisy.mat --methods lt_msc --grid gamma=-1,1 --repeats 1") == 1
    printed = capsys.readouterr()
    assert "failed: LT-MSC on noisy (gamma=-1)" in printed.err and "gamma=1" in printed.out


@pytest.mark.parametrize(
    ("plan", "flags", "message"),
    [
        ("repeats = ", "", "not valid TOML"),
        ("repeat = 3", "", "Did you mean 'repeats'"),
        ("order_audit = 'no'", "", "Write true or false"),
        ("methods = ['spc']", "", "no datasets"),
        ("datasets = [['a.csv', 'b.csv']]", "", "mvsc convert"),
        ("datasets = 'mrsc'", "--methods spc", "The names are"),
        ("datasets = 'plan.toml'", "--methods spc", "plan.toml: plan.toml is not a MAT-file"),
        ("datasets = 'plan.toml'\nseed = -1", "--methods spc", "random_state=-1"),
        ("datasets = 'noisy.mat'", "", "no methods"),
        ("datasets = 'noisy.mat'", "--methods spc --grid gmc.lam=1", "METHOD.NAME=V1,V2"),
        ("datasets = 'noisy.mat'", "--methods spc gmc --grid lam=1", "METHOD.NAME=V1,V2"),
    ],
)
def test_a_bad_plan_gets_a_message(capsys, plan, flags, message):
    Path("plan.toml").write_text(plan)
    assert mvsc(f"plan.toml {flags}") == 1
    assert message in capsys.readouterr().err


def test_words_in_a_grid_are_values(data_file):
    assert mvsc("noisy.mat --methods spc --grid sigma=none,0.5 --repeats 1") == 0
    assert [line["parameters"] for line in records("mvsc-results")] == ["sigma=None", "sigma=0.5"]
