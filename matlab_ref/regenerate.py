"""Regenerate the reference results in GNU Octave, or check that the stored ones are current.

Octave cannot write MAT v7.3, so those copies are converted here from its v7 files.
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import mvsc_toolbox as mv
from mvsc_toolbox.io.mat.matfile import read_mat, write_mat

HERE = Path(__file__).resolve().parent
RESULTS, RECORDINGS = HERE / "results", HERE / "recordings"


def octave(code, folder, env=None):
    """Run `code` in `folder` with the reference solvers on the path, and return what it prints."""
    if shutil.which("octave-cli") is None:
        sys.exit("GNU Octave is needed. Install it, for example with `apt-get install octave`.")
    command = ["octave-cli", "--norc", "--no-history", "--quiet", "--path", HERE, "--eval", code]
    done = subprocess.run(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"Octave failed on: {code}")
    return done.stdout


def generate(folder):
    octave("make_references('.')", folder)
    for path in sorted(folder.glob("*.mat")):
        write_mat(path.with_stem(f"{path.stem}_v73"), read_mat(path), version="7.3")


def comparable(path):
    """Read a reference file, with each embedding F, unique only up to a rotation, as F·Fᵀ."""
    variables = read_mat(path)
    for run in variables.values():
        if isinstance(run, dict) and "F" in run:
            run["F"] = run["F"] @ run["F"].T
    return variables


def announce(title, report):
    if report:
        worst = max(row.error or 0 for row in report)
        print(f"{title}: {len(report.rows)} values agree, worst error {worst:.0e}")
    else:
        print(f"{title}: DIFFERS\n{report}")
    return bool(report)


def matches_recordings():
    """Check the solvers against the authors' code."""
    with TemporaryDirectory() as folder:
        shutil.copytree(RECORDINGS, Path(folder, "recordings"))
        octave("replay_recordings('recordings', '.')", folder)
        verdicts = []
        for path in sorted(Path(folder).glob("*.mat")):
            recorded = read_mat(RECORDINGS / path.name)
            outputs = sorted(recorded.keys() - {"lambda", "beta"})
            report = mv.check_parity(path, recorded, names=outputs)
            verdicts.append(announce(f"recordings/{path.name}", report))
    return bool(verdicts) and all(verdicts)


def matches_stored(folder):
    """Check freshly made results against the stored ones."""
    fresh, stored = ({path.name for path in place.glob("*.mat")} for place in (folder, RESULTS))
    if fresh != stored:
        print(f"results/ holds {sorted(stored)}, but {sorted(fresh)} were made.")
        return False
    verdicts = []
    for name in sorted(fresh):
        # Nested in a struct, a run that either side lacks counts as a difference.
        ours, theirs = ({"file": comparable(place / name)} for place in (folder, RESULTS))
        verdicts.append(announce(f"results/{name}", mv.check_parity(ours, theirs)))
    return all(verdicts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare, and change nothing")
    check = parser.parse_args().check
    if not matches_recordings():
        sys.exit("The solvers no longer reproduce the authors' code. Nothing was written.")
    with TemporaryDirectory() as name:
        generate(folder := Path(name))
        if not check:
            RESULTS.mkdir(exist_ok=True)
            for path in sorted(folder.iterdir()):
                print("wrote", shutil.copy(path, RESULTS))
        elif not matches_stored(folder):
            sys.exit("The stored results are out of date. Run `python matlab_ref/regenerate.py`.")


if __name__ == "__main__":
    main()
