"""What the command writes into files, pipes and terminals."""

import inspect
import io

import pytest

import mvsc_toolbox as mv
from mvsc_toolbox.cli.main import main
from mvsc_toolbox.cli.progress import progress_bar
from mvsc_toolbox.core.registry import get_method


def redirected(monkeypatch, encoding, *arguments):
    stream = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr("sys.stdout", stream)
    assert main(arguments) == 0
    return stream.buffer.getvalue()


@pytest.mark.parametrize("encoding", ["cp1252", "ascii", "gbk"])
def test_a_named_encoding_is_kept_and_never_fails(monkeypatch, encoding):
    monkeypatch.setenv("PYTHONIOENCODING", encoding)
    for name in mv.list_methods():
        assert "Defaults" in redirected(monkeypatch, encoding, "methods", name).decode(encoding)


def test_redirected_output_loses_no_character(monkeypatch):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    summary = inspect.getdoc(get_method("tmscdse").solver).splitlines()
    printed = redirected(monkeypatch, "cp1252", "methods", "tmscdse").decode("utf-8")
    assert not printed.isascii() and set(summary) <= set(printed.splitlines())


@pytest.mark.parametrize("terminal", [True, False])
def test_a_bar_is_drawn_only_on_a_terminal(monkeypatch, capsys, terminal):
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    passes = mv.Passes("mine", 3)
    with progress_bar("mine") as show:
        next(iter(passes))
        show(passes)
    assert bool(capsys.readouterr().err) == terminal
