import csv
import io
import re
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

import mvsc_toolbox as mv
from mvsc_toolbox.experiments.report import ranked
from mvsc_toolbox.experiments.tables import Ranked, Table

AWKWARD = ["a_b 50% R&D", "=1+1", "[x] {y} #$^~\\", "*γ|<b>"]


@pytest.fixture
def report(noisy):
    noisy.name = "@my_data & co"
    entries = [{"method": "spc", "views": [v % 3], "title": t} for v, t in enumerate(AWKWARD)]
    entries.append({"method": "spc", "views": "best"})
    return mv.benchmark(noisy, entries, repeats=2, n_jobs=1, order_audit=True, shuffles=1)


def test_best_and_second_best_are_marked_and_ties_share_a_rank():
    points = [
        SimpleNamespace(error=mean is None, mean=lambda _, m=mean: m or 0, std=lambda _: 0.01)
        for mean in (0.5, 0.9001, 0.7, 0.9004, None)
    ]
    column = ranked(points, "acc")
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
    report.save(".")
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}"
        r"\begin{document}\input{tables}\end{document}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    compiled = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert compiled.returncode == 0, compiled.stdout
    assert "Overfull" not in compiled.stdout
