"""Tables that list different samples: incomplete views, or a mistake."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from support import make_mask

import mvsc_toolbox as mv

pytestmark = pytest.mark.filterwarnings("error")

RNG = np.random.default_rng(0)
SCHEMES = {
    "padded": [f"S{i:03}" for i in range(60)],
    "plain": [f"s{i}" for i in range(60)],
    "two series": [f"{group}-{i}" for group in ("case", "ctrl") for i in range(30)],
    "numbers": (20230000 + RNG.permutation(9000)[:60]).tolist(),
    "barcodes": ["TCGA-" + "".join(RNG.choice(list("ABCD0123"), 8)) for _ in range(60)],
    "dates": list(pd.date_range("2020-01-01", periods=60)),
}


def frames(*listings):
    return [pd.DataFrame(RNG.random((len(ids), 3)), list(ids)) for ids in listings]


@given(st.sampled_from(list(SCHEMES)), st.integers(2, 4), st.integers(0, 99))
def test_tables_that_overlap_are_joined(scheme, n_views, seed):
    ids, mask = pd.Index(SCHEMES[scheme]), make_mask(60, n_views, seed=seed)
    views = [X.sample(frac=1, random_state=seed) for X in frames(*(ids[m] for m in mask.T))]
    data = mv.Dataset(views, pd.Series(np.arange(60) % 3, ids))
    assert list(data.sample_ids) == sorted(ids)
    for X, frame in zip(data.views, views):
        np.testing.assert_array_equal(X, frame.reindex(data.sample_ids))
    np.testing.assert_array_equal(data.labels, ids.get_indexer(data.sample_ids) % 3)


@pytest.mark.parametrize("incomplete", [False, True])
@pytest.mark.parametrize(
    ("scheme", "slip"),
    [
        ("padded", str.lower),
        ("padded", lambda x: x.replace("S0", "S")),
        ("padded", lambda x: x.replace("S", "S-")),
        ("padded", lambda x: x.replace("0", "O", 1)),
        ("padded", lambda x: x.replace("0", "9", 1)),
        ("padded", lambda x: x[1:]),
        ("plain", lambda x: x + "_rna"),
        ("plain", lambda x: x.replace("s", "patient ")),
        ("two series", lambda x: x.replace("case", "cse")),
        ("numbers", lambda x: x + 10**6),
        ("barcodes", lambda x: x.replace("-", ".")),
        ("barcodes", lambda x: x + "-01A"),
        ("barcodes", lambda x: x[:-1] + "Z"),
    ],
)
def test_one_sample_under_two_identifiers_is_named(scheme, slip, incomplete):
    ids = SCHEMES[scheme]
    first, second = (ids[:45], ids[10:]) if incomplete else (ids, ids)
    views = frames(first, [slip(x) if x == ids[12] else x for x in second])
    with pytest.raises(ValueError, match=r"looks like.*mask='ids'") as error:
        mv.cluster(views, 3)
    assert f"'{ids[12]}'" in str(error.value) and f"'{slip(ids[12])}'" in str(error.value)
    assert mv.load(views, mask="ids").n_samples == 61


IDS = SCHEMES["padded"]


@pytest.mark.parametrize(
    ("listings", "message"),
    [
        ((IDS, [x.lower() for x in IDS]), "'S000' .* looks like 's000'"),
        ((IDS, [x + ".1" if x > "S020" else x for x in IDS]), "looks like"),
        ((IDS[:32], IDS[29:]), "shares 3 sample.*mask='ids'"),
        ((IDS[:30], IDS[30:]), "shares no sample"),
        ((range(60), range(50)), "only counts its rows, from 0 to 49"),
        ((range(60), range(1, 61)), "only counts its rows"),
        ((range(40), np.flatnonzero(np.arange(60) % 3)), "only counts its rows.*reset_index"),
    ],
)
def test_an_accident_is_not_incomplete_data(listings, message):
    with pytest.raises(ValueError, match=message):
        mv.cluster(frames(*listings), 3)


def test_a_default_index_is_not_matched_to_other_numbers():
    a, b = frames(range(60), range(20, 80))
    assert mv.Dataset([a, b]).n_samples == 80
    with pytest.raises(ValueError, match="only counts its rows"):
        mv.Dataset([a, b.rename_axis("patient")])


def test_a_few_differences_on_both_sides_are_pointed_out():
    with pytest.warns(UserWarning, match="'S060'.*'S059'|'S059'.*'S060'"):
        mv.Dataset(frames(IDS, [*IDS[:-1], "S060"]))


def test_nothing_goes_by_position_if_no_table_lists_all_samples():
    views = frames(IDS[:40], IDS[20:])
    for call in (
        lambda: mv.Dataset(views, np.arange(60) % 3),
        lambda: mv.load(views, labels=np.arange(60) % 3),
        lambda: mv.cluster(views, 3, mask=np.ones((60, 2))),
    ):
        with pytest.raises(ValueError, match="cannot go by position"):
            call()
    with pytest.raises(ValueError, match=r"different samples.*has no identifiers"):
        mv.cluster([*views, np.ones((60, 2))], 3)
    data = mv.Dataset(frames(IDS[20:], IDS[::-1]), np.arange(60) % 3)
    assert data.sample_names == IDS[::-1]
