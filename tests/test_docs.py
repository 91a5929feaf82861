"""The examples, and the code in the README and the manual, run as they are written."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest
from support import ROOT

import mvsc_toolbox as mv

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def run_python(folder, *arguments):
    for name in ("data", "matlab_ref"):
        shutil.copytree(ROOT / name, folder / name, dirs_exist_ok=True)
    run = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout


@pytest.mark.parametrize("example", sorted((ROOT / "examples").glob("*.py")), ids=lambda p: p.name)
def test_example_runs(example, tmp_path):
    assert run_python(tmp_path, example).strip()


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_blocks_run(page, tmp_path):
    script = tmp_path / "page.py"
    script.write_text("\n".join(blocks(page, "python")), "utf-8")
    run_python(tmp_path, script)


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_commands_parse_and_those_on_the_bundled_data_run(page, tmp_path):
    from mvsc_toolbox.cli.main import build_parser

    for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
        if line.startswith("mvsc "):
            arguments = shlex.split(line, comments=True)[1:]
            assert build_parser().parse_args(arguments).run
            if "data/digits.mat" in arguments:
                run_python(tmp_path, "-m", "mvsc_toolbox", *arguments)


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    for target in re.findall(
        r"\]\((?!http|#)([^)#\s]+\.\w+|[^)#\s]+/)[#)]", page.read_text("utf-8")
    ):
        assert (page.parent / target).exists(), target


def test_the_manual_names_every_public_name_and_method():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in mv.__all__ if not re.search(rf"\b{name}\b", manual)] == []
    table = (ROOT / "docs" / "methods.md").read_text("utf-8")
    shipped = {path.stem for path in ROOT.glob("mvsc_toolbox/methods/[!_]*/[!_]*")}
    assert [name for name in shipped if f"| `{name}` |" not in table] == []
