import math
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from support import make_views, real_data

import mvsc_toolbox as mv
from mvsc_toolbox.cli.main import main
from mvsc_toolbox.experiments.findings import published
from mvsc_toolbox.experiments.papers import PAPERS, extent

pytestmark = pytest.mark.usefixtures("drawn")


def tiny(name):
    views, labels = make_views(n=24, dims=(16, 10), noise=1.0)
    order = np.argsort(labels)
    return mv.Dataset([X[order] for X in views], labels[order], name)


def cells(table):
    return [[getattr(item, "text", item) for item in row] for row in table.rows]


def test_lt_msc_runs_every_baseline_beside_its_published_score(drawn):
    data = tiny("yale")
    outcome = mv.reproduce("lt-msc", "out", datasets=data, repeats=2, n_jobs=1)
    assert outcome.failures == []
    beside = {line[0]: line[1:] for line in cells(outcome.summary[1])}
    assert len(beside) == 12 and beside["SPC-best†"][0] == "0.616"
    settings = {"variant": "original", "normalize": "unit", "gamma": 0.2}
    runs = [mv.cluster(data.views, 3, "lt_msc", random_state=seed, **settings) for seed in (0, 1)]
    acc = np.mean([mv.evaluate(data.labels, run.labels)["acc"] for run in runs])
    figure, stored, _, gap = beside["LT-MSC†"][:4]
    assert (figure, stored) == ("0.741", f"{acc:.3f}")
    assert float(gap.replace("−", "-")) == pytest.approx(acc - 0.741, abs=5e-4)
    kinds = "ablation lt-msc_views lt-msc-sweep_sensitivity_gamma"
    assert set(drawn) >= {f"shuffled/yale_{kind}" for kind in kinds.split()}
    assert "yale,RTC,Zhang 2015,recall,0.443," in Path("out/lt-msc/published.csv").read_text()


def test_tmscdse_is_tuned_and_ablated_in_each_order(drawn):
    outcome = mv.reproduce(
        "tmscdse",
        "out",
        datasets=tiny("yaleb"),
        repeats=1,
        figures=["sensitivity", "convergence"],
        n_jobs=1,
    )
    assert outcome.failures == []
    protocol, _, lead, ablation = map(cells, outcome.summary)
    *baselines, _, _ = dict.fromkeys(line[0] for line in cells(outcome.summary[1]))
    assert " ".join(baselines) == "DiMSC LT-MSC t-SVD-MSC ETLMSC AWP MCGC GBS FAMvC RC-MSC UOMvSC"
    assert protocol[0][2:4] == ["coarse", "42"]
    assert lead[0][:3] == ["Extended YaleB", "ACC", "+0.334"]
    for order, line, claimed in zip(("stored", "shuffled"), ablation, lead[0][3::2], strict=False):
        rows = {}
        for row in outcome.report.rows:
            if row.entry.variant == "corrected" or row.entry.order == order:
                rows.setdefault(row.title, row)
        whole = rows["TMSCDSE"].chosen
        assert whole.mean("acc") == max(point.mean("acc") for point in rows["TMSCDSE"].points)
        assert rows["TMSCDSE-S"].chosen.params == whole.params | {"beta": 0}
        assert rows["TMSCDSE-D"].chosen.params == whole.params | {"alpha": 0}
        assert rows["TALR"].chosen_by == "true labels"
        *reduced, full = map(float, line[2:-1])
        assert line[-1] == ("yes" if full > max(reduced) else "no")
        rivals = [row for row in rows.values() if row.entry.method.name != "tmscdse"]
        expected = whole.mean("acc") - max(row.chosen.mean("acc") for row in rivals)
        assert float(claimed.replace("−", "-")) == pytest.approx(expected, abs=5e-4)
    assert {
        "stored/yaleb_tmscdse_convergence",
        "shuffled/yaleb_tmscdse_sensitivity_lam_beta",
    } < set(drawn)


def test_the_command_can_be_restricted_and_resumed(data_file, capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    line = "reproduce tmscdse --quick --datasets noisy.mat --grid point --jobs 1 --methods awp"
    assert main(line.split()) == 0
    assert "1/1 fits" in capsys.readouterr().err
    assert main([*line.split(), "tmscdse"]) == 0
    printed = capsys.readouterr()
    assert "1/4 fits" in printed.err and "one point" in printed.out
    assert "TMSCDSE-S" in Path("mvsc-results/tmscdse-quick/tables.md").read_text(encoding="utf-8")
    assert main([*line.split(), "gmc"]) == 0
    assert "GMC" in capsys.readouterr().out
    assert main([*line.split(), "gcm"]) == 1
    assert "Unknown method 'gcm'" in capsys.readouterr().err


def test_the_penalty_schedule_can_be_searched(data_file):
    line = "reproduce tmscdse --datasets noisy.mat --methods tmscdse --repeats 1 --jobs 1"
    flags = "--no-figures --set lam=0.1 --set beta=0 --set growth=2,3"
    assert main(f"{line} {flags}".split()) == 0
    grid = Path("mvsc-results/tmscdse/grid.csv").read_text("utf-8")
    for rho, growth in product(["1e-05", "0.0001"], "23"):
        assert f"lam=0.1, beta=0, alpha=1e-08, rho={rho}, growth={growth}" in grid


@pytest.mark.parametrize("paper", PAPERS)
def test_the_command_needs_no_flag_for_workers(data_file, monkeypatch, paper):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    line = f"reproduce {paper} --quick --datasets noisy.mat --methods {PAPERS[paper].method}"
    assert main([*line.split(), "--grid", "point"]) == 0


def test_the_full_grid_is_the_papers_and_every_coarse_one_searches_the_schedule():
    def search(grid, n):
        values = PAPERS["tmscdse"].search("", extent(grid, n))
        return {name: set(np.ravel(value)) for name, value in values.items()}

    full = search("full", 5000)
    assert math.prod(map(len, full.values())) == 320
    for coarse in (search("coarse", n) for n in (210, 640, 1440)):
        assert coarse["rho"] == {1e-5, 1e-4} and {2e-3, 0.5} <= coarse["lam"]
        assert coarse["beta"] <= full["beta"] and coarse["alpha"] <= full["alpha"]


def test_every_published_score_has_its_source():
    for dataset, sources in published()["scores"].items():
        assert dataset in mv.list_datasets()
        assert sources.keys() <= published()["sources"].keys()
        assert {name for methods in sources.values() for name in methods} <= {*mv.list_methods()}


def test_original_lt_msc_comes_close_to_its_paper_on_yale():
    real_data("Yale_64x64.mat")
    outcome = mv.reproduce("lt-msc", "out", quick=True, methods=["lt_msc"], grid="point", n_jobs=1)
    stored = outcome.report.rows[0].chosen
    assert stored.mean("acc") > 0.741 - 0.03 and stored.mean("nmi") > 0.765 - 0.03
