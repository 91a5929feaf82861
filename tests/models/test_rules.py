"""Each rule against the minimum of its penalty, found on a grid."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from mvsc_toolbox import models as M
from mvsc_toolbox.models.proximal_maps import value_from_prox

GLOBAL = [
    M.soft_threshold,
    M.schatten(0.1),
    M.schatten(0.5),
    M.schatten(1),
    M.log_det(3, global_minimum=True),
    M.log_square,
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rule", GLOBAL, ids=str)
@given(st.floats(0, 30), st.floats(-6, 2.5))
def test_a_rule_is_the_proximal_map_of_its_penalty(rule, y, power):
    def cost(x):
        return (x - y) ** 2 / 2 + 10**power * rule.penalty(x)

    assert cost(rule(np.array([y]), 10**power))[0] <= cost(np.linspace(0, y, 5001)).min() + 1e-12


@pytest.mark.filterwarnings("error")
def test_a_concave_penalty_needs_only_its_derivative():
    s = np.linspace(9, 0, 19)
    log = M.concave(lambda x: 1 / (1 + 2 * x))
    np.testing.assert_allclose(log(s, 1.7), M.log_det(2)(s, 1.7), atol=1e-12)
    root = M.concave(lambda x: 0.5 / np.sqrt(x))
    np.testing.assert_allclose(root(s, 0.01), M.schatten(0.5)(s, 0.01), atol=1e-12)
    once = M.concave(lambda x: 1 / (1 + x), steps=1)
    assert np.array_equal(once(s, 2), np.maximum(s - 2 * (1 / (1 + s)), 0))


def test_the_last_weight_serves_all_later_values():
    assert M.weighted([0, 2])(np.array([[9.0, 8, 7]]), 1).tolist() == [[9, 6, 5]]
    assert M.weighted([0, 2, 3, 4])(np.array([9.0, 8]), 1).tolist() == [9, 6]


@pytest.mark.parametrize("rule", GLOBAL[2:], ids=str)
def test_a_penalty_can_be_recovered_from_its_rule(rule):
    s = np.array([7.0, 1.3, 0.2])
    assert value_from_prox(rule, s) == pytest.approx(rule.penalty(s).sum(), rel=3e-3)
