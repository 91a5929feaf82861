import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import mvsc_toolbox as mv
from mvsc_toolbox.experiments import origins

GRID = {"method": "counted", "power": [2, 4]}

# Kills itself at the third fit, if asked to.
SCRIPT = """
import os, signal, sys
import mvsc_toolbox as mv

@mv.register("mine")
def mine(views, n_clusters, *, power=1):
    with open("solved.txt", "a") as log:
        log.write(f"{power} ")
    if power == 3 and "die" in sys.argv:
        os.kill(os.getpid(), signal.SIGKILL)
    return mv.Solution(affinity=sum(abs(X @ X.T) ** power for X in views))

def run(out):
    entry = {"method": "mine", "power": [1, 2, 3, 4]}
    return mv.benchmark("noisy.mat", entry, repeats=3, out=out, n_jobs=1)

if __name__ == "__main__":
    run("out")
"""


METHOD_WITH_HELPER = """
import numpy as np
import helper
import mvsc_toolbox as mv

@mv.register("merging")
def merging(views, n_clusters):
    return mv.Solution(labels=helper.merge(np.arange(views.n_samples)))
"""


def run(data, methods=GRID, **options):
    return mv.benchmark(data, methods, **{"n_jobs": 1, "repeats": 3, "out": "out", **options})


def scores(report):
    return [record | {"seconds": 0} for record in report.records(every_point=True)]


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_killed_run_resumes_and_gives_the_same_table(data_file):
    Path("script.py").write_text(SCRIPT)
    assert subprocess.run([sys.executable, "script.py", "die"]).returncode == -9
    script = runpy.run_path(str(Path("script.py").resolve()))
    resumed = script["run"]("out")
    assert Path("solved.txt").read_text() == "1 2 3 3 4 "
    assert scores(resumed) == scores(script["run"]("fresh"))


def test_a_rerun_solves_nothing_and_writes_the_same_tables(noisy, counted):
    first = run(noisy).to_latex()
    assert run(noisy).to_latex() == first == Path("out/tables.tex").read_text()
    assert len(run(noisy, repeats=2).rows[0].chosen.labels) == 2
    run(mv.Dataset(noisy.views, noisy.labels[::-1], "renamed"), "counted")
    assert counted("solve") == 2


def test_whatever_changes_a_fit_is_solved_again(noisy, counted, monkeypatch):
    changed = [X.copy() for X in noisy.views]
    changed[2][7, 3] += 1e-9
    run(noisy, "counted")
    requests = [
        (mv.Dataset(changed, noisy.labels), {}, {}),
        (mv.Dataset(noisy.views, noisy.labels // 2), {}, {}),
        (noisy, {"power": 5}, {}),
        (noisy, {"normalize": "zscore"}, {}),
        (noisy, {"views": [1]}, {}),
        (noisy, {"variant": "original", "order": "stored"}, {}),
        (noisy, {"variant": "original"}, {"shuffles": 1}),
        (noisy, {}, {"random_state": 1}),
        (noisy, {}, {"repeats": 4}),
        (noisy, {}, {"repeats": 1, "subsample": 0.8}),
    ]
    for count, (data, entry, options) in enumerate(requests, start=2):
        run(data, {"method": "counted", **entry}, **options)
        assert counted("solve") == count
    monkeypatch.setattr(origins, "version", lambda library: "99")
    run(noisy, "counted")
    assert counted("solve") == len(requests) + 2


def test_editing_your_own_method_sets_its_fits_aside(data_file):
    for text in (SCRIPT, SCRIPT, SCRIPT.replace("** power", "** (2 * power)")):
        Path("script.py").write_text(text)
        runpy.run_path("script.py")["run"]("out")
    assert Path("solved.txt").read_text() == "1 2 3 4 " * 2


def test_an_edited_built_in_method_is_solved_again(data_file):
    copy = Path("mvsc_toolbox")
    shutil.copytree(origins.TOOLBOX, copy)
    command = "-m mvsc_toolbox benchmark noisy.mat --methods spc --repeats 1 --jobs 1"

    def stored_after_a_run():
        subprocess.run([sys.executable, *command.split()], check=True, capture_output=True)
        return len(list(Path("mvsc-results/fits").iterdir()))

    assert stored_after_a_run() == 1
    with (copy / "methods" / "__init__.py").open("a") as file:
        file.write("import numpy\nnumpy.seterr(over='ignore')\n")
    assert stored_after_a_run() == 2


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_scores_follow_a_module_that_the_method_uses(noisy, own_module, n_jobs):
    helper = own_module("helper", "USED = 1\ndef merge(labels): return labels % USED")
    own_module("method", METHOD_WITH_HELPER)

    def clusters():
        return len(set(run(noisy, "merging", n_jobs=n_jobs).rows[0].chosen.labels[0]))

    assert clusters() == 1
    helper.USED = 3
    assert clusters() == clusters() == 3
    own_module("helper", "def merge(labels): return labels % 2")
    assert clusters() == 2
    assert len(list(Path("out/fits").iterdir())) == 3


def test_a_method_that_reads_a_file_is_solved_again(noisy):
    @mv.register("reading")
    def reading(views, n_clusters):
        return mv.Solution(labels=np.arange(views.n_samples) % int(np.loadtxt("k.txt")))

    for k in (2, 3):
        Path("k.txt").write_text(str(k))
        with pytest.warns(UserWarning, match="solved again next time.* reads the file k.txt"):
            assert run(noisy, "reading").rows[0].chosen.labels.max() == k - 1


def test_lambdas_in_a_grid_have_their_own_fits(noisy):
    @mv.register("ruled")
    def ruled(views, n_clusters, *, rule=None):
        return mv.Solution(labels=rule(np.arange(views.n_samples)))

    for ks in ([2, 3], [4, 2]):
        rules = [lambda x, k=k: x % k for k in ks]
        points = run(noisy, {"method": "ruled", "rule": rules}).rows[0].points
        assert [point.labels.max() + 1 for point in points] == ks
    assert len(list(Path("out/fits").iterdir())) == 3


@pytest.mark.parametrize("kept", [0, 2, 100])
def test_a_damaged_file_is_solved_again(noisy, counted, kept):
    first = run(noisy)
    file = next(Path("out/fits").iterdir())
    file.write_bytes(file.read_bytes()[:kept])
    assert scores(run(noisy)) == scores(first)
    assert counted("solve") == 3


def test_a_failure_is_tried_again(noisy, counted):
    for _ in range(2):
        run(noisy, {"method": "counted", "trouble": "raise"})
    assert counted("solve") == 2
