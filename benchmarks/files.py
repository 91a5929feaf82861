"""Time `load` beside the plain readers, and image features: ``python benchmarks/files.py``.

ORL is read from the folder MVSC_DATA; without it, random images of the same size stand in.
"""

import os
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from scipy.io import loadmat
from timing import best_times, table_head, table_row

import mvsc_toolbox as mv


def main(folder):
    rng = np.random.default_rng(0)
    data = mv.Dataset([rng.random((2000, d)) for d in (1000, 500, 100)], np.arange(2000) % 10)
    mv.save_dataset(data, folder / "v7.mat", "7")
    mv.save_dataset(data, folder / "v73.mat", "7.3")
    mv.save_dataset(data, folder / "views.npz")
    np.savetxt(folder / "view.csv", data.views[1], "%.6g", ",")
    peers = {
        "v7.mat": ("2000 x 1600", "loadmat", partial(loadmat, folder / "v7.mat")),
        "v73.mat": ("2000 x 1600", "loadmat of v7", partial(loadmat, folder / "v7.mat")),
        "views.npz": ("2000 x 1600", "np.load", lambda: dict(np.load(folder / "views.npz"))),
        "view.csv": (
            "2000 x 500",
            "np.loadtxt",
            partial(np.loadtxt, folder / "view.csv", delimiter=","),
        ),
    }
    table_head("File", "Size", "`load`, s", "Beside", "s")
    for name, (size, title, peer) in peers.items():
        (ours, theirs), _ = best_times([partial(mv.load, folder / name), peer], 3)
        table_row(name, size, f"{ours:.3f}", title, f"{theirs:.3f}")

    orl = Path(os.environ.get("MVSC_DATA", folder)) / "ORL_64x64.mat"
    pixels = mv.load(orl).views[0] if orl.exists() else rng.integers(256, size=(400, 4096))
    [seconds], _ = best_times([partial(mv.extract_features, pixels)], 3)
    source = "ORL's 400" if orl.exists() else "400 random"
    print(f"\nFeatures of {source} images: {seconds:.2f} s (target: 5 s)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
