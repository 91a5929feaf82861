"""Composed models beside plain NumPy and beside the built-in methods, with one BLAS thread.

python benchmarks/models.py [own] [variants] [--repeats 3]
"""

import argparse
from functools import partial

import numpy as np
import plain_admm as plain
from inputs import IMAGE_DIMS, real, shaped
from threadpoolctl import threadpool_limits
from timing import best_times, table_head, table_row

import mvsc_toolbox as mv
from mvsc_toolbox import models as M
from mvsc_toolbox.core.registry import get_method
from mvsc_toolbox.ops.graph.graphs import laplacian, pkn_graph


def my_rule(s, tau):
    return np.maximum(s - tau / (1 + s), 0)


def own_models(views):
    """Yield a name, the objective, the plain ADMM's terms, and the built-in that it extends."""
    L = laplacian(pkn_graph(np.hstack(views), 10)).toarray()
    tubal, l21 = [(1, plain.tubal(my_rule))], (0.1, plain.l21)
    graph = [(0.01, plain.graph([L] * len(views)))]
    mine, smooth = M.TubalNorm(my_rule), 0.01 * M.GraphSmoothness(L)
    yield "tubal", mine + 0.1 * M.L21(), (tubal, l21), ("t_svd_msc", {"lam": 0.1})
    yield (
        "unfoldings",
        M.L21() + sum(M.UnfoldingNorm(mode, my_rule) for mode in (1, 2, 3)),
        ([(1, plain.unfolding(mode, my_rule)) for mode in (1, 2, 3)], (1, plain.l21)),
        ("lt_msc", {}),
    )
    yield (
        "tubal + diversity",
        mine + 0.1 * M.L21() + 1e-3 * M.Diversity(),
        (tubal, l21, [(1e-3, plain.diversity)]),
        ("tmscdse", {"lam": 0.1, "alpha": 0}),
    )
    yield "tubal + graph", mine + 0.1 * M.L21() + smooth, (tubal, l21, graph), None
    yield "tubal, Frobenius error", mine + M.Frobenius(), (tubal, (1, plain.frobenius)), None
    yield "tubal, l1 error", mine + 0.01 * M.L1(), (tubal, (0.01, plain.l1)), None
    yield (
        "tubal + graph, l1 error",
        mine + 0.1 * M.L1() + smooth,
        (tubal, (0.1, plain.l1), graph),
        None,
    )


def own(data, repeats):
    table_head(
        "Data",
        "Model with its own rule",
        "NumPy, s",
        "Ours, s",
        "Ratio",
        "A pass / built-in's",
        "Error",
    )
    ratios = []
    for title, (views, labels) in data.items():
        X, k = [np.ascontiguousarray(view.T) for view in views], len(set(labels))
        for name, objective, terms, builtin in own_models(views):
            mu = 1e-5 if "diversity" in name else 1e-4
            ours = partial(M.solve, objective, views, mu=mu, norm="max")
            passes = ours().n_iter
            runs = [partial(plain.admm, X, *terms, mu=mu, passes=passes), ours]
            if builtin:
                solver = partial(get_method(builtin[0]).solver, **builtin[1])
                runs.append(lambda solver=solver, views=views, k=k: solver(mv.Views(views), k))
            times, ((Z, *_), solution, *other) = best_times(runs, repeats)
            error = np.linalg.norm(solution.variables["Z"].transpose(2, 0, 1) - Z) / np.linalg.norm(
                Z
            )
            per_pass = f"{times[1] / passes / (times[2] / other[0].n_iter):.2f}" if other else ""
            ratios.append(times[0] / times[1])
            table_row(
                title,
                name,
                f"{times[0]:.2f}",
                f"{times[1]:.3f}",
                f"{ratios[-1]:.1f}x",
                per_pass,
                f"{error:.0e}",
            )
    print(f"\nGeometric mean: {np.exp(np.log(ratios).mean()):.1f}x\n")


def variants(views, labels, repeats):
    """Time the MATLAB names. The originals' seconds were recorded in Octave, not in this run."""
    X, k, beta = [view.T for view in views], len(set(labels)), [0.5, 5, 100, 100, 100]
    calls = {
        "alg_LogDet_MSC": (5.7, partial(mv.alg_LogDet_MSC, X, k, labels)),
        "alg_TLSpNM_MSC": (4.8, partial(mv.alg_TLSpNM_MSC, X, k, labels)),
        "solve_WTSNM_MVSC": (22, partial(mv.solve_WTSNM_MVSC, X, k, 1e-7, 0.1, beta, 0.5)),
        "HL_L21_TLD": (360, partial(mv.HL_L21_TLD, X, k, labels, {"nb_num": 8})),
    }
    table_head("On MSRC", "Original in Octave, s", "Ours, s", "Ratio")
    for name, (recorded, call) in calls.items():
        seconds = best_times([call], repeats)[0][0]
        table_row(f"`{name}`", recorded, f"{seconds:.2f}", f"{recorded / seconds:.0f}x")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["own", "variants"])
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    data = {"MSRC": real("MSRC-v5.mat"), "Yale-shaped": shaped(165, IMAGE_DIMS, 15)}
    with threadpool_limits(1):
        if "own" in options.parts:
            own({name: pair for name, pair in data.items() if pair}, options.repeats)
        if "variants" in options.parts and data["MSRC"]:
            variants(*data["MSRC"], options.repeats)


if __name__ == "__main__":
    main()
