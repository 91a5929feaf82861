"""Time loading, saving and image features: ``python benchmarks/files.py``.

ORL is read from the folder MVSC_DATA; without it, random images of the same size stand in.
"""

import os
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from scipy.io import loadmat

import mvsc_toolbox as mv
from mvsc_toolbox.io.export import save_dataset


def row(task, action, peer=None):
    action()  # imports are not what is measured
    ours = seconds(action)
    beside = f"{peer[0]}: {seconds(peer[1]):.3f}" if peer else ""
    print(f"| {task} | {ours:.3f} | {beside} |", flush=True)


def seconds(action):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def main(folder):
    rng = np.random.default_rng(0)
    orl = Path(os.environ.get("MVSC_DATA", folder)) / "ORL_64x64.mat"
    pixels = mv.load(orl).views[0] if orl.exists() else rng.integers(256, size=(400, 4096))
    print("| Task | Seconds | Beside |\n|---|---|---|")
    source = "ORL's 400" if orl.exists() else "400 random"
    row(f"features of {source} images (target: 5 s)", partial(mv.extract_features, pixels))

    data = mv.Dataset([rng.random((2000, d)) for d in (1000, 500, 100)], np.arange(2000) % 10)
    for name, version in (("v7.mat", "7"), ("v73.mat", "7.3"), ("views.npz", None)):
        save_dataset(data, folder / name, version)
        peer = ("loadmat", partial(loadmat, folder / name)) if version == "7" else None
        row(f"load {name}, 2000 x 1600", partial(mv.load, folder / name), peer)
    table = folder / "view.csv"
    np.savetxt(table, data.views[1], "%.6g", ",")
    peer = ("np.loadtxt", partial(np.loadtxt, table, delimiter=","))
    row("load view.csv, 2000 x 500", partial(mv.load, table), peer)

    result = mv.cluster(mv.load_digit_views().views, 10, "lt_msc")
    for version in ("7", "7.3"):
        path = folder / "result.mat"
        row(f"save a result, N = 500, v{version}", partial(mv.save_result, result, path, version))
        row(f"load that result, v{version}", partial(mv.load_result, path))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
