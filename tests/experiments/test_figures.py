import pytest

import mvsc_toolbox as mv

GRID = {"method": "counted", "power": [2, 4]}


def run(data, methods, figures):
    return mv.benchmark(data, methods, repeats=2, n_jobs=1, out="out", figures=figures)


def test_the_default_figures_solve_nothing(noisy, counted, drawn):
    run(noisy, [GRID, "spc"], figures=True)
    assert counted("solve") == 2
    assert set(drawn) == {"figures/noisy_comparison", "figures/noisy_counted_sensitivity_power"}


def test_a_grid_of_three_parameters_gets_two_figures(noisy, drawn):
    run(
        noisy,
        {"method": "coreg_centroid", "lam": [0.1, 1], "numiter": [1, 2], "sigma": [1, 2]},
        True,
    )
    assert sorted(name.partition("sensitivity_")[2] for name in drawn) == [
        "lam_numiter",
        "lam_sigma",
    ]


def test_a_fit_is_drawn_from_its_own_solve_and_then_from_the_store(noisy, counted, drawn):
    for _ in range(2):
        drawn.clear()
        run(noisy, ["spc", {"method": "counted", "figures": ["affinity", "embedding"]}], False)
        assert counted("solve") == 1
        assert set(drawn) == {"figures/noisy_counted_affinity", "figures/noisy_counted_embedding"}
    legend = drawn["figures/noisy_counted_embedding"].get_legend()
    assert legend.get_title().get_text() == "True class"


def test_of_a_grid_only_the_chosen_point_is_solved_again_and_only_once(noisy, counted, drawn):
    plain = run(noisy, GRID, figures=False).to_csv()
    for _ in range(2):
        assert run(noisy, GRID, figures="affinity").to_csv() == plain
        assert counted("solve") == 3


def test_convergence_shows_true_residuals(noisy, drawn):
    run(noisy, "tmscdse", figures="convergence")
    exact = mv.cluster(noisy.views, 4, "tmscdse", exact_history=True).history
    line = drawn["figures/noisy_tmscdse_convergence"].lines[0]
    assert line.get_label() == "RE" and line.get_ydata() == pytest.approx(exact["RE"])


def test_titles_that_give_one_file_name_keep_their_own_figures(noisy, drawn):
    run(noisy, [{"method": "spc", "title": title} for title in ("a/b", "A:B")], "affinity")
    assert set(drawn) == {"figures/noisy_a-b_affinity", "figures/noisy_a-b_affinity-2"}


def test_an_unknown_figure_is_refused_before_any_fit(noisy, counted):
    with pytest.raises(ValueError, match="Did you mean 'embedding'"):
        run(noisy, "counted", ["embeding"])
    assert counted("solve") == 0
