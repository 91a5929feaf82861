"""Run GNU Octave from a test."""

import shutil
import subprocess

import pytest


def run_octave(code, folder):
    """Run a script in `folder` and return what it prints; skips the test without Octave."""
    if shutil.which("octave-cli") is None:
        pytest.skip("install GNU Octave")
    (folder / "octave_job.m").write_text(code, "utf-8")
    command = ["octave-cli", "--norc", "--no-history", "--quiet", "octave_job.m"]
    run = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stderr
    return run.stdout
