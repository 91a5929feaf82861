"""A saved result gives away no features, whatever the method, unless it is asked to."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from support import make_views

import mvsc_toolbox as mv
from mvsc_toolbox.core.registry import Method

VIEWS, Y = make_views(n=30, dims=(3, 7))
PARTS = {
    "auto": ["model"],
    "anchor_tensor": ["model"],
    "lt_msc": ["variables.E"],
    "tmscdse": ["variables.E"],
    "lmsc": ["variables.H", "variables.P"],
    "lmvsc": ["variables.anchors"],
    "concat_pca": ["variables.scores"],
    "gmc": [],
    "etlmsc": [],
}
LEAKS = {
    "the views": lambda views: list(views),
    "as wide as there are clusters": lambda views: views[0] - 0.9 * views[0][::-1],
    "transposed": lambda views: views[1].T,
    "flat": lambda views: views[1].ravel(),
    "one column": lambda views: 2 * views[1][:, 4] + 1,
    "columns": lambda views: dict(enumerate(views[1].T)),
    "three columns": lambda views: views[1][:, :3],
    "rotated": lambda views: views[1] @ np.random.default_rng(0).random((7, 9)),
    "lists": lambda views: views[1].tolist(),
    "means": lambda views: views[1].mean(axis=0),
    "a frame": lambda views: pd.DataFrame(views[1]),
    "an object": lambda views: {"f": partial(np.add, views[1])},
}


def own(solver, **options):
    return mv.cluster(VIEWS, 3, Method("own", solver, "Own"), normalize="none", **options)


@pytest.mark.parametrize("method", PARTS)
def test_built_in_methods(tmp_path, method):
    result = mv.cluster(make_views(n=30, dims=(5, 7))[0], 3, method)
    mv.save_result(result, tmp_path / "r.mat")
    saved = mv.load_result(tmp_path / "r.mat")
    assert saved.left_out == PARTS[method] and saved.model == {}
    assert list(saved.variables) == [
        x for x in result.variables if f"variables.{x}" not in PARTS[method]
    ]
    np.testing.assert_array_equal(saved.embedding, result.embedding)


@pytest.mark.parametrize(
    ("leak", "name"), [*((leak, "mine") for leak in LEAKS), ("the views", "Z"), ("rotated", "Z")]
)
def test_whatever_an_own_method_keeps(leak, name):
    def solver(views, n_clusters):
        kernel = views[1] @ views[1].T
        variables = {name: LEAKS[leak](views), "S": kernel, "w": np.ones(2), "lam": 0.1}
        return mv.Solution(kernel, variables=variables, sample_axes={"S": (0, 1)})

    assert own(solver, variant="original").feature_parts == [f"variables.{name}"]


@pytest.mark.parametrize("variant", ["corrected", "original"])
@pytest.mark.parametrize(
    "embed", [np.hstack, lambda views: views[0], lambda views: np.linalg.svd(views[1], False)[0]]
)
def test_an_embedding_that_is_the_features(embed, variant):
    result = own(lambda views, k: mv.Solution(embedding=embed(views)), variant=variant)
    assert result.feature_parts == ["embedding"]


@pytest.mark.parametrize("widths", [(1,), (1, 1), (3,), (30,), (10, 20)])
def test_the_error_is_left_out_whatever_its_height(widths):
    views = [np.random.default_rng(0).random((30, d)) for d in widths]
    parts = mv.cluster(views, 3, "lrr", normalize="none").feature_parts
    assert "variables.E" in parts and "variables.Z" not in parts


def test_parameters_that_hold_features():
    result = mv.cluster(
        VIEWS, 3, "lmvsc", normalize="unit", anchors=[X[:6] for X in VIEWS], alpha=0.5
    )
    assert {"variables.anchors", "params.anchors"} <= set(result.feature_parts)


def test_the_opened_result_says_what_is_missing(tmp_path):
    path = tmp_path / "r.mat"
    mv.save_result(mv.cluster(VIEWS, 3, "lt_msc"), path)
    mv.save_result(mv.load_result(path), path, keep_features=True)
    saved = mv.load_result(path)
    assert "without variables.E" in repr(saved)
    with pytest.raises(KeyError, match="keep_features=True"):
        saved.variables["E"]
    result = mv.cluster(VIEWS, 3, normalize="zscore")
    before = replace(result)
    mv.save_result(result, path)
    with pytest.raises(ValueError, match=r"cannot predict.*keep_features=True"):
        mv.load_result(path).predict(VIEWS)
    assert result.model is before.model and not result.left_out
