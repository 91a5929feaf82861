"""The figure of the mask."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from support import make_mask, make_views

import mvsc_toolbox as mv


def test_the_bands_cover_the_present_samples_with_the_complete_ones_first():
    mask = make_mask(60, 3)
    data = mv.Dataset(dict(zip("abc", make_views()[0]))).with_mask(mask)
    ax = mv.plotting.plot_mask(data, ax=Figure().add_subplot())
    assert [label.get_text() for label in ax.get_yticklabels()] == list("abc")
    for band, present in zip(ax.collections[1::2], mask.T, strict=True):
        spans = np.array([path.get_extents().intervalx for path in band.get_paths()])
        assert np.diff(spans).sum() == present.sum()
        assert spans[0, 0] == 0 and spans[0, 1] >= mask.all(axis=1).sum()


def test_a_result_of_complete_views_has_no_mask():
    with pytest.raises(ValueError, match="were complete"):
        mv.plotting.plot_mask(mv.cluster(make_views(9)[0], 3, "spc"))
