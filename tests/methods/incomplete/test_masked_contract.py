"""What every method that takes incomplete views promises."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from support import make_mask, make_views, relative_error, same_partition, with_hidden

import mvsc_toolbox as mv
from mvsc_toolbox.core.registry import get_method

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(params=[name for name in mv.list_methods() if get_method(name).incomplete])
def method(request):
    return request.param


def outputs(result):
    arrays = {"affinity": result.affinity, "embedding": result.embedding}
    for name, value in result.variables.items():
        items = enumerate(value) if isinstance(value, list) else [("", value)]
        arrays |= {f"{name}{v}": item for v, item in items}
    return {name: value for name, value in arrays.items() if hasattr(value, "shape")}


@pytest.mark.parametrize(("n", "dims"), [(61, (12, 90)), (60, (9, 2, 7, 20, 11))])
def test_finds_clear_clusters(method, n, dims):
    views, truth = make_views(n, dims=dims)
    mask = make_mask(n, len(dims))
    result = mv.cluster(views, 3, method, mask=mask)
    seen = mask[:, result.variables["view"]] if method == "bsv" else slice(None)
    assert mv.evaluate(truth[seen], result.labels[seen])["acc"] > 0.9


def test_row_order_changes_no_output(method):
    views, mask = make_views(41, noise=0.7)[0], make_mask(41, 3)
    order = np.random.default_rng(1).permutation(41)
    given = mv.cluster(views, 3, method, mask=mask)
    moved = mv.cluster([X[order] for X in views], 3, method, mask=mask[order])
    assert np.array_equal(moved.labels, given.labels[order])
    for name, expected in outputs(given).items():
        for axis in np.flatnonzero(np.array(expected.shape) == 41):
            expected = expected[(slice(None),) * axis + (order,)]
        assert relative_error(outputs(moved)[name], expected) < 1e-8, name


@pytest.mark.parametrize("variant", ["corrected", "original"])
def test_hidden_values_change_no_output(method, variant):
    views, mask = make_views(30, noise=0.7)[0], make_mask(30, 3)
    first = mv.cluster(with_hidden(views, mask), 3, method, variant=variant)
    second = mv.cluster(with_hidden(views, mask, 1e9), 3, method, variant=variant, mask=mask)
    assert np.array_equal(first.labels, second.labels)
    for name, expected in outputs(first).items():
        assert relative_error(outputs(second)[name], expected) == 0, name


def test_sparse_views_give_the_same_clusters(method):
    views, mask = make_views(45, dims=(12, 400))[0], make_mask(45, 2)
    views = [X * (np.quantile(X, 0.93 if X.shape[1] > 12 else 0.3) < X) for X in views]
    found = mv.cluster(list(map(csr_array, views)), 3, method, mask=mask).labels
    assert same_partition(found, mv.cluster(views, 3, method, mask=mask).labels)


@pytest.mark.parametrize("variant", ["corrected", "original"])
@pytest.mark.parametrize("k", [1, 3])
def test_a_complete_view_beside_tiny_blank_and_repeated_ones(method, variant, k):
    views, _ = make_views(12, dims=(6, 4, 5, 3))
    views[3][:], views[0][1], mask = 0, views[0][0], np.ones((12, 4), bool)
    mask[1:, 1] = mask[2:, 2] = mask[::2, 3] = False
    labels = mv.cluster(views, k, method, mask=mask, variant=variant).labels
    assert np.array_equal(np.unique(labels), np.arange(k))
