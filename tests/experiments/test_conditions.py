"""Benchmarks over missing rates and levels of noise."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import make_mask, make_views, with_hidden

import mvsc_toolbox as mv
from mvsc_toolbox.cli.main import main

VIEWS, Y = make_views(40, noise=0.8)
DATA = mv.Dataset(VIEWS, Y, "toy")


def run(methods, data=DATA, **options):
    return mv.benchmark(data, methods, **{"repeats": 2, "n_jobs": 1} | options)


def test_every_method_gets_the_documented_draws():
    options = dict(missing=[0.3], meaning="single-view", noise=0.5, fill="mean", random_state=4)
    report = run(["fimvc_via", "spc"], **options)
    for row in report.rows:
        method, fill = row.entry.method.name, row.entry.fill
        for seed, labels in zip((4, 5), row.chosen.labels, strict=True):
            views, mask = VIEWS, mv.draw_mask(40, 3, 0.3, "single-view", random_state=seed)
            if row.dataset == "toy, noise 0.5":
                views, mask = mv.add_noise(VIEWS, 0.5, random_state=seed), None
            expected = mv.cluster(views, 3, method, mask=mask, fill=fill, random_state=seed)
            np.testing.assert_array_equal(labels, expected.labels)
    assert [row.title for row in report.on("toy, missing 0.3")] == [
        "FIMVC-VIA",
        "SPC (mean-filled)",
    ]


def test_a_shuffled_original_has_the_same_mask():
    (row,) = run({"method": "fimvc_via", "variant": "original"}, missing=0.3).rows
    np.testing.assert_array_equal(row.chosen.result().mask, mv.draw_mask(40, 3, 0.3))


def test_hidden_values_do_not_choose_the_parameters():
    mask, entry = mv.draw_mask(40, 3, 0.4), {"method": "fimvc_via", "lam": [0.1, 1]}
    sets = DATA, mv.Dataset(with_hidden(VIEWS, mask, 7), Y)
    rows = [run(entry, data, missing=0.4, repeats=1).rows[0] for data in sets]
    rows += run(entry, DATA.with_mask(mask), repeats=1).rows
    assert len({tuple(point.modularity() for point in row.points) for row in rows}) == 1


def test_the_command_writes_the_table_and_the_figure_with_both_shares(drawn, capsys):
    mv.save_dataset(DATA, "toy.mat")
    flags = "--methods bsv spc --grid spc.views=best --fill zero --repeats 2 --jobs 1 --out out"
    levels = "--missing 0.5 0.1 --noise 0,1 --noise-kind outliers"
    assert main(["benchmark", "toy.mat", *flags.split(), *levels.split()]) == 0
    complete = np.mean([mv.draw_mask(40, 3, 0.5, random_state=s).all(axis=1) for s in (0, 1)])
    for text in (capsys.readouterr().out, Path("out/missing.md").read_text(encoding="utf-8")):
        lines = {line.strip("| ").split("  ")[0]: line for line in text.splitlines()}
        assert (
            "50.0%" in lines["Absent per view"] and f"{complete:.1%}" in lines["Complete samples"]
        )
    assert r"50.0\%" in Path("out/missing.tex").read_text(encoding="utf-8")
    assert "made outliers" in Path("out/noise.md").read_text(encoding="utf-8")
    scores = pd.read_csv("out/scores.csv").query("missing == 0.5")
    assert scores[["absent_per_view", "complete"]].to_numpy() == pytest.approx(
        np.array([[0.5, complete]] * 2)
    )
    ax = drawn["figures/toy_missing_acc"]
    assert ax.get_xticklabels()[1].get_text() == f"0.5\n50%\n{complete:.0%}"
    assert ax.containers[0][0].get_ydata()[1] == pytest.approx(scores["acc"].iloc[0])
    assert "figures/toy_noise_nmi" in drawn


def test_rates_do_not_count_as_data_sets():
    methods, sets = ["bsv", "concat_kmeans"], {name: DATA for name in "abc"}
    with pytest.raises(ValueError, match="3 or more data sets"):
        run(methods, missing=[0.1, 0.2, 0.3], repeats=1).ranking()
    assert run(methods, sets, missing=[0.1, 0.3], repeats=1).ranking().datasets == list("abc")


def test_a_rate_that_unlinks_two_views_is_left_out():
    with pytest.warns(UserWarning, match="0.5 is left out"):
        report = run("bsv", mv.Dataset(VIEWS[:2], Y), missing=[0.1, 0.5], repeats=1)
    assert report.datasets == ["data, missing 0.1"] and "share no sample" in str(report)


@pytest.mark.parametrize(
    ("method", "data", "options", "message"),
    [
        ("gmc", DATA, dict(missing=0.1), "GMC needs complete views.*fill='mean'.*daimc"),
        ("gmc", DATA.with_mask(make_mask(40, 3)), {}, "GMC needs complete views"),
        ("bsv", DATA.with_mask(make_mask(40, 3)), dict(missing=0.1), "lacks some samples already"),
        ("bsv", DATA, dict(missing=[0.1, 0.7]), "toy: .*at most 0.667"),
        ("bsv", mv.Dataset(VIEWS[:2], Y), dict(missing=0.5), "share no sample"),
        ("bsv", DATA, dict(noise=-1), "noise=-1"),
    ],
)
def test_an_impossible_experiment_stops_before_any_fit(method, data, options, message):
    with pytest.raises(ValueError, match=message):
        run(method, data, **options, out="out")
    assert not Path("out").exists()
