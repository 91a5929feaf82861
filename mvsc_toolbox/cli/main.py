"""The entry point of ``mvsc``."""

import argparse
import io
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from ..core.version import __version__
from . import benchmark, convert, demo, methods, reproduce, run, scan

# Each has add_parser(subparsers), and imports NumPy and the like only when it runs.
COMMANDS = (demo, run, benchmark, reproduce, convert, scan, methods)
USER_ERRORS = (ValueError, OSError, MemoryError, ImportError, FloatingPointError)


def build_parser() -> argparse.ArgumentParser:
    """Return the parser of every command's arguments."""
    parser = argparse.ArgumentParser(
        prog="mvsc", description="Multi-view subspace and graph clustering."
    )
    parser.add_argument("--version", action="version", version=f"mvsc_toolbox {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in COMMANDS:
        command.add_parser(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    _write_any_character()
    arguments = build_parser().parse_args(argv)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            status = arguments.run(arguments) or 0
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except USER_ERRORS as error:
        _report("error", str(error) or type(error).__name__)
        return 1
    except KeyboardInterrupt:
        print("mvsc: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT
    return status


def _write_any_character() -> None:
    """Write UTF-8 into files and pipes, unless the user has named an encoding, and never fail."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            keep = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if keep else "utf-8", errors="backslashreplace")


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    _report("warning", str(message))


def _report(kind: str, message: str) -> None:
    from tqdm import tqdm

    tqdm.write(f"mvsc: {kind}: {' '.join(message.split())}", file=sys.stderr)
