"""The memory guard."""

import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.sparse import eye_array

from mvsc_toolbox.core import memory
from mvsc_toolbox.core.registry import get_method
from mvsc_toolbox.core.views import Views

ACCELERATED = replace(get_method("etlmsc"), dense_arrays=(7, 5))


def blank(n, d, count=1, **options):
    return Views([np.broadcast_to(1.0, (n, d))] * count, **options)


@pytest.fixture
def one_gigabyte(monkeypatch):
    monkeypatch.setattr(memory, "free_memory", lambda: 10**9)


V2_STAT = "anon 400\nactive_file 100\ninactive_file 200\n"
V1_STAT = "active_file 1\ntotal_active_file 100\ntotal_inactive_file 200\n"


@pytest.mark.parametrize(
    ("line", "folder", "files"),
    [
        ("0::/job/step", "job", {"max": 1000, "high": "max", "current": 700, "stat": V2_STAT}),
        ("0::/job/step", "job", {"max": "max", "high": 1000, "current": 700, "stat": V2_STAT}),
        ("0::/job/step", "job/step", {"max": 5000, "high": 1000, "current": 400}),
        (
            "4:memory:/job/step",
            "memory/job",
            {"limit_in_bytes": 1000, "usage_in_bytes": 700, "stat": V1_STAT},
        ),
    ],
)
def test_room_in_a_cgroup_or_its_parent(tmp_path, line, folder, files):
    (tmp_path / "cgroup").write_text(f"3:cpu:/job\n{line}\n")
    (tmp_path / folder).mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / folder / f"memory.{name}").write_text(f"{text}\n")
    assert min(memory._cgroup_room(tmp_path / "cgroup", tmp_path)) == 600


@pytest.mark.usefixtures("one_gigabyte")
@pytest.mark.parametrize(
    ("method", "views", "remedy"),
    [
        ("lrr", blank(9000, 5), "method: auto, anchor_tensor, lmvsc."),
        (ACCELERATED, blank(9000, 5, dtype="float32"), "method: anchor_tensor."),
        ("spc", Views([eye_array(9000, format="csr")], precomputed=True), "method: auto."),
        ("spc", blank(600, 200_000), "Use fewer samples or features."),
    ],
)
def test_only_methods_that_take_such_data_are_recommended(method, views, remedy):
    with pytest.raises(
        MemoryError, match=f"{get_method(method).name} needs about .* 1.00 GB is free"
    ) as refusal:
        memory.check_fit(get_method(method), views)
    assert str(refusal.value).endswith(remedy)


@pytest.mark.usefixtures("one_gigabyte")
def test_single_precision_fits_more_samples():
    memory.check_fit(ACCELERATED, blank(2400, 5, 3, dtype="float32"))
    with pytest.raises(MemoryError):
        memory.check_fit(ACCELERATED, blank(2400, 5, 3))


@pytest.mark.usefixtures("one_gigabyte")
def test_cuda_is_measured_against_the_gpus_memory(monkeypatch):
    runtime = SimpleNamespace(getDeviceCount=lambda: 1, memGetInfo=lambda: (10**9, 8 * 10**9))
    pool = SimpleNamespace(free_bytes=lambda: 10**9)
    cupy = SimpleNamespace(cuda=SimpleNamespace(runtime=runtime))
    cupy.get_default_memory_pool = lambda: pool
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    method = ACCELERATED
    memory.check_fit(method, blank(3000, 5, 3, device="cuda"))  # 1.9 GB, too much for the host
    with pytest.raises(MemoryError, match=r"GB on the GPU .* 2\.00 GB is free"):
        memory.check_fit(method, blank(3300, 5, 3, device="cuda"))
    memory.check_fit(method, blank(3300, 5, 3, device="cuda", dtype="float32"))
    with pytest.raises(MemoryError, match=r"GB for 4000 samples and 1\.00 GB is free"):
        memory.check_fit(method, blank(4000, 5, 3, device="cuda", dtype="float32"))
