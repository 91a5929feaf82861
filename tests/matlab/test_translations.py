"""Each row of the manual's table of built-ins gives the same in Octave and in Python."""

import re

import numpy as np
import pytest
from octave_support import run_octave
from support import ROOT, same_partition

import mvsc_toolbox as mv

PAGE = (ROOT / "docs" / "matlab.md").read_text("utf-8")
BEFORE, TABLE = PAGE.split("| MATLAB | Python | Trap |\n|---|---|---|\n")
IMPORTS = re.findall(r"```python\n(.*?)```", BEFORE, re.S)[-1]
ROWS = [re.findall("`(.*?)`", row)[:2] for row in TABLE.split("\n\n")[0].splitlines()]

RNG = np.random.default_rng(0)
M, N = RNG.standard_normal((2, 6, 6))
INPUTS = {
    # Halves, ties and a constant column.
    "A": np.column_stack([RNG.integers(-6, 7, (20, 3)) / 2, np.full(20, 2.5)]),
    "M": M,
    "N": N,
    "S": M + M.T,
    "T": RNG.random((2, 3, 4)),
    "G": np.eye(5)[[1, 0, 3, 2, 0]] + np.diag([0, 0.5, 0, 0], 1),  # connected only weakly
}
DEFINITIONS = """1;
function [count, labels] = graphconncomp(G)
  reaches = (eye(rows(G)) + (G ~= 0)) ^ rows(G) > 0;
  [~, first] = max(full(reaches & reaches'));
  [~, ~, labels] = unique(first);
  count = max(labels);
end
"""


@pytest.fixture(scope="module")
def octave(tmp_path_factory):
    folder = tmp_path_factory.mktemp("translations")
    mv.savemat(folder / "inputs.mat", INPUTS)
    code = DEFINITIONS + "if ~isempty(pkg('list', 'control')), pkg load control, end\n"
    for i, (matlab, _) in enumerate(ROWS):
        outputs = " ".join(re.findall(r"\w+", matlab.partition("=")[0]))
        condition = "exist('lyap')" if "lyap" in matlab else "true"
        code += f"load inputs.mat; if {condition}, {matlab}; save -v7 row{i}.mat {outputs}\nend\n"
    run_octave(code, folder)
    return folder


@pytest.mark.parametrize("row", range(len(ROWS)), ids=[matlab for matlab, _ in ROWS])
def test_row(octave, row):
    matlab, python = ROWS[row]
    if "lyap" in matlab and not (octave / f"row{row}.mat").exists():
        pytest.skip("install Octave's control package")
    ours = {"mv": mv, **INPUTS}
    exec(IMPORTS + python, ours)
    for name, theirs in mv.loadmat(octave / f"row{row}.mat").items():
        value, theirs = np.asarray(ours[name]), theirs.squeeze()
        assert value.shape == theirs.shape
        if name == "labels":
            assert same_partition(value, theirs) and value.min() == 1
            continue
        if name in ("U", "V"):
            value = value * np.sign((value * theirs).sum(axis=0))
        np.testing.assert_allclose(value, theirs, rtol=0, atol=1e-8 if "svds" in matlab else 1e-11)
