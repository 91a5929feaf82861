"""Users' own methods beside the built-in ones."""

import subprocess
import sys

import numpy as np
import pytest
from support import make_views, same_partition

import mvsc_toolbox as mv
from mvsc_toolbox.core import registry


@pytest.fixture(autouse=True)
def forget_own_method():
    yield
    registry._methods.pop("mine", None)


def constant(label):
    return lambda views, n_clusters: mv.Solution(labels=np.full(views.n_samples, label))


@pytest.mark.parametrize("name", ["lt_msc", "auto", "dimsc"])
def test_a_built_in_name_is_refused(name):
    built_in = registry.get_method(name)
    with pytest.raises(ValueError, match=f"built-in method.*'my_{name}'"):
        mv.register(name)(constant(0))
    assert registry.get_method(name) is built_in


def test_a_built_in_name_is_refused_before_its_first_use():
    code = "import mvsc_toolbox as mv; mv.register('lt_msc')(print)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "'lt_msc' is a built-in method" in run.stderr


def test_running_a_cell_again_replaces_ones_own_method():
    for label in (0, 1):
        mv.register("mine")(constant(label))
        assert set(mv.cluster(make_views(9)[0], 2, "mine").labels) == {label}


def test_the_name_cannot_be_left_out():
    with pytest.raises(TypeError, match="name first"):
        mv.register(constant(0))


@pytest.mark.parametrize("traits", [{}, {"order_sensitive": False}])
def test_an_own_method_gets_similar_samples_side_by_side_unless_it_declines(traits):
    views, truth = make_views(90, noise=0.3)

    @mv.register("mine", **traits)
    def thirds(views, n_clusters):
        return mv.Solution(labels=np.arange(90) // 30)

    assert same_partition(mv.cluster(views, 3, "mine").labels, truth) == (not traits)
