"""The examples, and the code and commands of the README and the manual, run as they are written.

The tutorials are not run here, because `make docs` runs them.
"""

import re
import shlex
import sys
import tomllib
from contextlib import suppress

import pytest
from manual import (
    PAGES,
    SET_UP,
    as_script,
    blocks,
    commands,
    inline_code,
    run_python,
    stand_in_server,
)
from support import ROOT

import mvsc_toolbox as mv
from mvsc_toolbox.cli.main import build_parser

needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
TYPED = {
    page: [c for k, text in blocks(page) if k == "sh" for c in commands(text)] for page in PAGES
}


def name(path):
    return path.relative_to(ROOT).as_posix()


def complete_inline_commands():
    """Commands in sentences that name only data that exist, and that no shell block repeats."""
    typed = {command for page in PAGES for command in TYPED[page]}
    inline = {code for page in PAGES for code in inline_code(page) if code.startswith("mvsc ")}
    for command in sorted(inline - typed):
        if not re.search(r"\b[A-Z]{2,}\b|\.\.\.|…", command):
            with suppress(SystemExit):
                arguments = vars(build_parser().parse_args(shlex.split(command)[1:]))
                data = [*arguments.get("sources", ()), *(arguments.get("datasets") or ())]
                if all((ROOT / item).exists() for item in set(data) - set(mv.list_datasets())):
                    yield command


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    with stand_in_server(tmp_path_factory.mktemp("site")) as variables:
        yield variables


def run_steps(steps, folder, environment):
    (folder / "page.py").write_text(as_script(steps), "utf-8")
    return run_python("page.py", folder, environment)


@needs_posix
@pytest.mark.parametrize("example", sorted(ROOT.glob("examples/*.py")), ids=name)
def test_example_runs(example, tmp_path, environment):
    assert run_python(name(example), tmp_path, environment).strip()


@needs_posix
def test_the_matlab_tutorial_asks_for_octave(tmp_path, environment):
    script = "examples/tutorials/plot_2_port_a_script.py"
    with pytest.raises(AssertionError, match="Install GNU Octave"):
        run_python(script, tmp_path, environment | {"PATH": ""})


@needs_posix
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=name)
def test_page_runs(page, tmp_path, environment):
    run_steps(blocks(page), tmp_path, environment)


@needs_posix
@pytest.mark.parametrize("command", list(complete_inline_commands()))
def test_inline_command_runs(command, tmp_path, environment):
    run_steps([("sh", command)], tmp_path, environment)


@needs_posix
def test_a_command_that_fails_fails_its_page(tmp_path, environment):
    page = tmp_path / "page.md"
    page.write_text("- A list:\n\n  ```console\n  $ mvsc run absent.mat | cat\n  $ true\n  ```\n")
    with pytest.raises(AssertionError, match=r"no file absent\.mat"):
        run_steps(blocks(page), tmp_path, environment)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_set_up_commands_are_run_by_ci_and_name_what_exists(page):
    ci = " ".join(commands((ROOT / ".ci" / "run").read_text("utf-8")))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for command in filter(SET_UP.match, TYPED[page]):
        if command.startswith("make "):
            assert re.search(rf"\b{re.escape(command)}\b", ci), f"add `{command}` to .ci/run"
    for command in filter(SET_UP.match, TYPED[page] + inline_code(page)):
        for extras in re.findall(r"\.\[(.+?)\]", command):
            assert set(extras.split(",")) <= set(project["optional-dependencies"]), command
        for script in re.findall(r"benchmarks/\w+\.py", command):
            assert (ROOT / script).exists(), command


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    for target in re.findall(
        r"\]\((?!http|#)([^)#\s]+\.\w+|[^)#\s]+/)[#)]", page.read_text("utf-8")
    ):
        assert (page.parent / target).exists(), target


def test_the_manual_names_every_public_name_and_method():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in mv.__all__ if not re.search(rf"\b{name}\b", manual)] == []
    table, citations = (
        (ROOT / "docs" / page).read_text("utf-8") for page in ("methods.md", "citations.md")
    )
    shipped = {path.stem for path in ROOT.glob("mvsc_toolbox/methods/[!_]*/[!_]*")}
    assert [name for name in shipped if f"| `{name}` |" not in table] == []
    assert [name for name in shipped if f"`{name}`" not in citations] == []
