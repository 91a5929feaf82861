import csv
import io
import re
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, settings, strategies as st
from support import make_views

import mvsc_toolbox as mv
from mvsc_toolbox.experiments.score_tables import ranked
from mvsc_toolbox.experiments.tables import LAYOUTS, Ranked, Table, TableStyle

AWKWARD = ["a_b 50% R&D", "=1+1", "[x] {y} #$^~\\", "*γ|<b> Ω₂≤‖é"]


@pytest.fixture(scope="module")
def report():
    names = ["@my_data & co", "msrc", "coil20"]
    sets = [mv.Dataset(*make_views(24, noise=1.1, seed=i), name) for i, name in enumerate(names)]
    entries = [{"method": "spc", "views": [v % 3], "title": t} for v, t in enumerate(AWKWARD)]
    entries.append({"method": "spc", "views": "best", "sigma": 2.0, "datasets": names[:2]})
    return mv.benchmark(sets, entries, repeats=2, subsample=0.9, n_jobs=1, order_audit=True)


def texts(table):
    return [[getattr(item, "text", item) for item in row] for row in table.rows]


@pytest.mark.parametrize(
    ("layout", "header", "place"),
    [
        ("stacked", ["Score", "Method", "@my_data & co", "MSRC-v1", "COIL-20"], (6, 3)),
        ("wide", ["Method", *["ACC", "Purity"] * 3], (1, 4)),
        ("long", ["Data set", "Method", "ACC", "Purity"], (6, 3)),
        ("transposed", ["Score", "Data set", *AWKWARD, "SPC-best†"], (4, 3)),
    ],
)
def test_the_combined_table_has_each_score_in_its_place(report, layout, header, place):
    style = {"scores": ["ACC", "purity"], "percent": True, "decimals": 1, "layout": layout}
    table = report.tables("combined", **style)[0]
    runs = report["MSRC-v1", AWKWARD[1]].chosen.scores["purity"] * 100
    assert table.header == header
    assert texts(table)[place[0]][place[1]] == f"{runs.mean():.1f} ± {runs.std(ddof=1):.1f}"
    assert sum(row.count("–") for row in texts(table)) == 2


def test_times_and_parameters_have_their_tables(report):
    (times,) = report.tables("times")
    seconds = report["coil20", AWKWARD[0]].chosen.seconds
    assert float(texts(times)[0][3]) == pytest.approx(seconds, abs=6e-4, rel=6e-3)
    assert r"$\sigma$=2" in report.to_latex("combined") and "σ=2" in report.to_markdown()
    assert "sigma=2" in str(report) and "sigma=2" in report.to_csv()


def test_the_frame_has_the_csvs_lines_unrounded(report):
    frame = report.to_frame().set_index(["dataset", "title"])
    assert len(frame) == len(report.to_csv().splitlines()) - 1
    own = frame[frame["variant"] == "corrected"]
    assert own["purity"]["msrc", "SPC-best"] == report["msrc", "SPC-best"].chosen.mean("purity")


def test_best_and_second_best_are_marked_and_ties_share_a_rank():
    points = [
        SimpleNamespace(error=mean is None, mean=lambda _, m=mean: m or 0, std=lambda _: 0.01)
        for mean in (0.5, 0.9001, 0.7, 0.9004, None)
    ]
    column = ranked(points, "acc", TableStyle())
    assert [item.rank for item in column] == [0, 1, 2, 1, 0]
    assert (column[0].text, column[-1].text) == ("0.500 ± 0.010", "failed")
    table = Table("Scores", ["ACC"], [[item] for item in column])
    assert "0.900 ± 0.010 *" in table.to_text() and "0.700 ± 0.010 +" in table.to_text()
    assert "**0.900 ± 0.010**" in table.to_markdown() and " *0.700 ± 0.010* " in table.to_markdown()
    assert r"\textbf{0.900 $\pm$" in table.to_latex() and r"\underline{0.700" in table.to_latex()


def test_csv_keeps_numbers_exact_and_names_inert(report):
    lines = list(csv.DictReader(io.StringIO(report.to_csv())))
    assert [line["title"] for line in lines[:4]] == [AWKWARD[0], "'=1+1", *AWKWARD[2:]]
    assert lines[0]["dataset"] == "'@my_data & co"
    assert float(lines[0]["nmi"]) == report.rows[0].chosen.mean("nmi")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(alphabet="a_%&|\\*{}\n=#"))
def test_no_name_adds_a_column_or_a_line(name):
    table = Table("Caption", ["Name", "ACC"], [[name, Ranked("1")]])
    markdown = table.to_markdown().splitlines()[-1]
    latex = table.to_latex().split("\\midrule\n")[1].splitlines()[0]
    assert re.sub(r"\\.", "", markdown).count("|") == 3
    assert re.findall("[&%_#]", re.sub(r"\\.", "", latex)) == ["&"]


@pytest.mark.skipif(not all(map(shutil.which, ["pdflatex", "kpsewhich"])), reason="needs pdflatex")
def test_the_latex_compiles(report):
    if subprocess.run(
        ["kpsewhich", "booktabs.sty", "graphicx.sty"], capture_output=True
    ).returncode:
        pytest.skip("needs the LaTeX packages booktabs and graphicx")
    report.save(".", figure_formats="pdf")
    every = ["acc", "nmi", "ari", "f", "precision", "recall", "purity", "ri"]
    layouts = [report.to_latex("combined", layout=name, scores=every) for name in LAYOUTS]
    assert "(continued)" in layouts[0]
    inputs = [rf"\input{{{file.stem}}}" for file in Path().glob("*.tex")]
    assert len(inputs) == 4
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
        + "\\clearpage\n".join([*inputs, *layouts])
        + r"\includegraphics[width=5cm]{figures/ranks_acc}"
        + r"\end{document}",
        "utf-8",
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    compiled = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert compiled.returncode == 0, compiled.stdout
    assert not re.search("Overfull|too large", compiled.stdout)
