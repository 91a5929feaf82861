import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter
from skimage.feature import local_binary_pattern
from skimage.filters import gabor
from skimage.transform import resize

import mvsc_toolbox as mv


def smooth_images(n, shape):
    noise = gaussian_filter(np.random.default_rng(0).random((n, *shape)), (0, 1.5, 1.5))
    return (255 * noise).astype(np.uint8)


@pytest.mark.parametrize("shape", [(64, 56), (16, 14)])
def test_views_are_scikit_images_features(shape):
    images = smooth_images(2, shape)
    intensity, lbp, magnitudes = (view[1] for view in mv.extract_features(images).views)
    image = images[1]
    np.testing.assert_array_equal(intensity, image.ravel(order="F"))
    codes = local_binary_pattern(image, 8, 1, "nri_uniform").astype(int)
    blocks = [block for band in np.vsplit(codes, 8) for block in np.hsplit(band, 7)]
    assert lbp.tolist() == np.ravel([np.bincount(b.ravel(), minlength=59) for b in blocks]).tolist()
    responses = [np.hypot(*gabor(image * 1.0, 1 / 4, i * np.pi / 4)) for i in range(4)]
    np.testing.assert_allclose(magnitudes, np.ravel([resize(r, (41, 41)) for r in responses]), 1e-9)


@pytest.mark.parametrize(("shape", "order"), [((16, 16), "F"), ((24, 16), "F"), ((24, 16), "C")])
def test_pixel_matrix_gives_the_features_of_its_images(shape, order):
    images = smooth_images(3, shape)
    pixels = [image.ravel(order) for image in images]
    ours = mv.extract_features(pixels, None if shape[0] == shape[1] else shape).views
    for view, expected in zip(ours, mv.extract_features(images).views):
        np.testing.assert_allclose(view, expected, 1e-12)


def test_folder_of_classes(tmp_path):
    images = smooth_images(4, (16, 16))
    stored = {
        "ant/2.png": Image.fromarray(images[0]),
        "ant/10.BMP": Image.fromarray(images[1]).convert("RGB"),
        "bee/a.png": Image.fromarray(images[2].astype(np.uint16) * 257),
        "bee/b.pgm": Image.fromarray(images[3]),
    }
    for name, image in stored.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        image.save(tmp_path / name)
    (tmp_path / "ant" / ".DS_Store").write_text("")
    (tmp_path / "README").write_text("")
    with pytest.warns(UserWarning, match="skipped 1 file.*README"):
        data = mv.extract_features(tmp_path, (16, 16))
    assert data.classes[data.labels].tolist() == ["ant", "ant", "bee", "bee"]
    assert data.sample_names == list(stored)
    np.testing.assert_allclose(data.views[0], mv.extract_features(images).views[0], atol=1e-4)


def test_bad_input(tmp_path):
    with pytest.raises(ValueError, match="image_shape"):
        mv.extract_features(np.ones((3, 200)))
    with pytest.raises(ValueError, match="no images"):
        mv.extract_features(tmp_path)
    (tmp_path / "broken.png").write_text("no image")
    with pytest.raises(ValueError, match=r"broken\.png is truncated or damaged"):
        mv.extract_features(tmp_path)
    (tmp_path / "ant").mkdir()
    Image.new("L", (9, 9)).save(tmp_path / "ant" / "1.png")
    with pytest.raises(ValueError, match="1 outside them"):
        mv.extract_features(tmp_path)


def test_classes_below_a_wrapper_a_split_and_links(tmp_path):
    for name in ("set/all/train/ant", "set/all/train/bee", "elsewhere/ant"):
        (tmp_path / name).mkdir(parents=True)
        Image.new("L", (9, 9)).save(tmp_path / name / "1.png")
    (tmp_path / "set/all/test").symlink_to(tmp_path / "elsewhere")
    data = mv.extract_features(tmp_path / "set")
    assert data.classes[data.labels].tolist() == ["ant", "ant", "bee"]


def test_stack_with_the_images_along_its_last_axis():
    stack = np.random.default_rng(0).random((9, 9, 12))
    with pytest.raises(ValueError, match=r"image_shape=\(9, 9\)"):
        mv.extract_features(stack)
    pixels = mv.extract_features(stack, (9, 9)).views[0]
    np.testing.assert_array_equal(pixels, stack.reshape(81, 12, order="F").T)
