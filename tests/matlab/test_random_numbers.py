"""The shared stream, against numbers that MATLAB itself printed or saved."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.io import loadmat
from support import ROOT, make_views

import mvsc_toolbox as mv

SAVED = loadmat(ROOT / "matlab_ref" / "real_matlab" / "streams.mat")


def test_published_numbers():
    assert mv.rand(2).round(4).tolist() == [[0.8147, 0.1270], [0.9058, 0.9134]]
    mv.rng(1337)
    assert [mv.rand(), mv.rand()] == pytest.approx([0.262024675015582, 0.158683972154466], 1e-14)
    mv.rng(2)
    assert mv.randi([-10, 10], 1, 8).tolist() == [[-1, -10, 1, -1, -2, -4, -6, 3]]
    mv.rng("default")
    assert mv.randperm(6).tolist() == [6, 3, 5, 1, 2, 4]
    mv.rng(0)
    assert [mv.randperm(8, 4).tolist() for _ in range(2)] == [[6, 4, 7, 3], [8, 7, 5, 4]]
    mv.rand("seed", 1)
    assert mv.randperm(5).tolist() == [4, 3, 5, 2, 1]


def test_saved_streams():
    assert np.array_equal(mv.randperm(1e6)[:1000], SAVED["randperm_1e6_head"][0])
    mv.rand("twister", 1)
    assert np.array_equal([mv.randperm(500) for _ in range(3)][1:], SAVED["randperm_500"])
    mv.rand("seed", 500)
    mv.randsample(6773, 20)
    assert np.array_equal([mv.randsample(6773, 1000) for _ in range(3)], SAVED["randsample_6773"])


@pytest.mark.parametrize("seed", [lambda: mv.rng(7), lambda: mv.rand("seed", 7)])
def test_a_state_is_restored_and_reset_goes_back_to_the_seed(seed):
    seed()
    first = mv.rand(1, 3)
    state = mv.rng()
    following = mv.rand()
    for _ in range(2):
        mv.rng("shuffle")
        mv.rng(state)
        assert mv.rand() == following
    mv.rng("reset")
    assert [mv.rand() for _ in range(3)] == first[0].tolist()


def test_shapes_are_matlabs():
    assert type(mv.rand()) is float and type(mv.randi(3)) is int
    assert mv.rand(3).shape == mv.randi(9, 3.0).shape == (3, 3)
    assert mv.rand(np.ones((2, 4)).shape).shape == mv.rand(np.array([[2.0, 4.0]])).shape == (2, 4)
    assert mv.rand(2, 0, 3).shape == (2, 0, 3) and mv.randperm(0).shape == (0,)


@given(st.integers(1, 60), st.floats(0, 1), st.integers(0, 99))
def test_samples_are_distinct_and_in_range(n, share, seed):
    k = round(share * n)
    for function in (mv.randperm, mv.randsample):
        drawn = function(n, k, random_state=seed)
        assert len(set(drawn)) == len(drawn) == k and set(drawn) <= set(range(1, n + 1))


def test_partial_permutations_are_uniform_and_need_no_list_of_all():
    counts = np.bincount([mv.randperm(4, 2) @ [4, 1] for _ in range(2400)])
    assert np.count_nonzero(counts) == 12 and abs(counts[counts > 0] - 200).max() < 50
    assert len(set(mv.randperm(10**10, 5))) == 5


def test_randsample_takes_populations_and_weights():
    assert sorted(mv.randsample([10, 20, 30], 3)) == [10, 20, 30]
    assert set(mv.randsample(2, 50, True)) == {1, 2}
    drawn = mv.randsample(3, 2000, True, [1, 0, 3])
    assert np.bincount(drawn)[1:] / 2000 == pytest.approx([0.25, 0, 0.75], abs=0.03)


def test_a_private_stream_starts_as_its_seed_and_leaves_the_shared_one():
    private = mv.rand(2, 3, random_state=5)
    mv.randperm(9, random_state=np.random.default_rng(0))
    views, _ = make_views(30)
    for method in ("uomvsc", "lmvsc", "spc"):
        mv.cluster(views, 3, method, variant="original", random_state=None)
    assert round(mv.rand(), 4) == 0.8147
    mv.rng(5)
    assert np.array_equal(mv.rand(2, 3), private)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mv.rng(-1), "seed=-1"),
        (lambda: mv.rng("sufle"), "'shuffle'"),
        (lambda: mv.rng(1, "philox"), "Use 'twister'"),
        (lambda: mv.rand("state", 1), "Write rng"),
        (lambda: mv.rand("seed", 40000), "1 to 32767"),
        (lambda: mv.rand("twister", 0), "from 1 to"),
        (lambda: mv.rand(2.5), "size=2.5"),
        (lambda: mv.randi([3, 1]), "imax=1"),
        (lambda: mv.randperm(3, 4), "k=4"),
        (lambda: mv.randsample(3, 4), "k=4"),
        (lambda: mv.randsample(3, 2, False, [1, 1, 1]), "replacement=True"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
