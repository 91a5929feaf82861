"""Results that release 0.1.0 saved, and what it predicted from them."""

from pathlib import Path

import numpy as np
import pytest

import mvsc_toolbox as mv

FOLDER = Path(__file__).with_name("results_0_1_0")
RECORDED = dict(np.load(FOLDER / "recorded.npz"))
NEW = [RECORDED["new_1"], RECORDED["new_2"]]
FILES = pytest.mark.parametrize("path", sorted(FOLDER.glob("*.mat")), ids=lambda path: path.stem)


def assert_whole(result, name):
    np.testing.assert_array_equal(result.labels, RECORDED[f"{name}.labels"])
    np.testing.assert_array_equal(result.embedding, RECORDED[f"{name}.embedding"])
    assert list(result.variables) == RECORDED[f"{name}.variables"].tolist()
    assert result.left_out == [] and result.sample_ids is None
    if name == "lt_msc":
        np.testing.assert_array_equal(result.variables["E"], RECORDED["lt_msc.E"])
    elif name != "gmc":
        np.testing.assert_array_equal(result.predict(NEW), RECORDED[f"{name}.predicted"])


@FILES
def test_opens_whole_and_predicts(path, tmp_path):
    name, result = path.stem.rpartition("_")[0], mv.load_result(path)
    assert_whole(result, name)
    mv.save_result(result, tmp_path / "again.mat", keep_features=True)
    assert_whole(mv.load_result(tmp_path / "again.mat"), name)


@FILES
def test_saving_it_again_leaves_the_features_out(path, tmp_path):
    copy = tmp_path / path.name
    copy.write_bytes(path.read_bytes())
    mv.save_result(result := mv.load_result(copy), copy)
    expected = {"lt_msc": ["variables.E"], "gmc": []}.get(result.method, ["model"])
    assert mv.load_result(copy).left_out == expected
