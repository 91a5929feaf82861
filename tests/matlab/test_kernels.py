"""The multiple-kernel helpers against recordings of the originals, made in Octave."""

import numpy as np
import pytest
from support import recording, relative_error

import mvsc_toolbox as mv

STACKS = [np.asarray, np.ascontiguousarray, lambda K: list(K.transpose(2, 0, 1))]


@pytest.mark.parametrize("stack", STACKS)
@pytest.mark.parametrize("name", ["kcenter", "knorm"])
def test_centring_and_scaling(name, stack):
    theirs, function = recording(f"helper_{name}"), getattr(mv, name)
    assert relative_error(function(stack(theirs["K"])), theirs["out3"]) < 1e-15
    assert relative_error(function(theirs["K"][:, :, 1]), theirs["out2"]) < 1e-15


def test_centring_an_unsymmetric_matrix():
    theirs = recording("helper_kcenter")
    assert relative_error(mv.kcenter(theirs["Kasym"]), theirs["out_asym"]) < 1e-15


@pytest.mark.parametrize("stack", STACKS)
def test_weighted_sums(stack):
    theirs = recording("helper_mycombFun")
    K, gamma = theirs["K"], theirs["gamma"]
    assert relative_error(mv.mycombFun(stack(K), gamma), theirs["out"]) < 1e-15
    assert relative_error(mv.mycombFun(stack(K[:, :4]), gamma), theirs["out_rect"]) < 1e-15
    theirs = recording("helper_sumKbeta")
    theirs["K"][0, 0, 1] = np.nan  # its weight is 0
    assert relative_error(mv.sumKbeta(stack(theirs["K"]), theirs["beta"]), theirs["out"]) < 1e-15


@pytest.mark.parametrize(("copy", "name"), [("sum", "obj"), ("residual", "obj_EEIMVC")])
def test_kernel_kmeans(copy, name):
    theirs = recording("helper_mykernelkmeans")
    H, obj = mv.mykernelkmeans(theirs["K"], theirs["c"], copy=copy)
    assert relative_error(H, theirs["H"]) < 1e-13
    assert obj == pytest.approx(theirs[name].item(), rel=1e-14)


def test_a_sample_at_the_origin_stays_there():
    assert mv.knorm([[4, 0], [0, 0]]).tolist() == [[1, 0], [0, 0]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda K: mv.mykernelkmeans(K[..., 0], 2, copy="x"), 'copy="residual" if it subtracts'),
        (lambda K: mv.kcenter(K.T), "N x N x V"),
        (lambda K: mv.knorm(-K), "negative diagonal"),
        (lambda K: mv.mycombFun(K, [1, 2, 3]), "one weight per slice"),
        (lambda K: mv.sumKbeta(K * np.nan, [1, 2]), r"K\(:,:,1\) has 16 NaN"),
        (lambda K: mv.sumKbeta({"K": K}, [1, 2]), "struct"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(np.ones((4, 4, 2)))
