"""The CUDA path on a stand-in for CuPy that, like it, refuses to mix host and device arrays."""

import sys
from contextlib import contextmanager
from types import ModuleType, SimpleNamespace

import numpy as np
import pytest
from support import make_views, relative_error, same_partition

import mvsc_toolbox as mv
from mvsc_toolbox import models as M
from mvsc_toolbox.core.registry import get_method


class DeviceArray(np.lib.mixins.NDArrayOperatorsMixin):
    __array_priority__ = 100

    def __init__(self, values):
        self.values = values

    def __array__(self, *args, **kwargs):
        raise TypeError("Implicit conversion to a NumPy array")

    def __array_ufunc__(self, ufunc, method, *args, **kwargs):
        return on_device(getattr(ufunc, method))(*args, **kwargs)

    def __getattr__(self, name):
        value = getattr(self.values, name)
        return on_device(value) if callable(value) else wrap(value)

    def __getitem__(self, index):
        return wrap(self.values[unwrap(index)])

    def __setitem__(self, index, value):
        self.values[unwrap(index)] = unwrap(value)

    def __len__(self):
        return len(self.values)

    def __bool__(self):
        return bool(self._read())

    def __float__(self):
        return float(self._read())

    def __int__(self):
        return int(self._read())

    def _read(self):
        return sys.modules["cupy"].asnumpy(self)


def wrap(value):
    if isinstance(value, list | tuple):
        return [wrap(item) for item in value] if isinstance(value, list) else (*map(wrap, value),)
    # As in CuPy, a reduction gives an array without axes, not a number.
    return DeviceArray(np.asarray(value)) if isinstance(value, np.ndarray | np.generic) else value


def unwrap(value):
    if isinstance(value, np.ndarray) and value.ndim:
        raise TypeError("A host array reached the device")
    if isinstance(value, list | tuple):
        return type(value)(map(unwrap, value))
    return value.values if isinstance(value, DeviceArray) else value


def on_device(function):
    def call(*args, **kwargs):
        return wrap(function(*unwrap(args), **{k: unwrap(v) for k, v in kwargs.items()}))

    return call


def mirror(module):
    def attribute(name):
        if name.startswith("__"):
            raise AttributeError(name)
        value = getattr(module, name)
        if isinstance(value, ModuleType):
            return mirror(value)
        return on_device(value) if callable(value) and not isinstance(value, type) else value

    mirrored = ModuleType("cupy")
    mirrored.__getattr__ = attribute
    return mirrored


@pytest.fixture
def cupy(monkeypatch):
    """The stand-in. `waits` counts the values that reach the host."""
    module = mirror(np)
    module.ndarray, module.waits, module.raising = DeviceArray, 0, False

    def asnumpy(array):
        module.waits += 1
        return np.array(array.values)

    @contextmanager
    def errstate(linalg):
        module.raising = linalg == "raise"
        yield
        module.raising = False

    def eigh(A):
        assert module.raising, "cuSOLVER's failures would be ignored"
        return on_device(np.linalg.eigh)(A)

    module.asarray = lambda a, **options: wrap(np.asarray(getattr(a, "values", a), **options))
    module.asnumpy, module.linalg = asnumpy, mirror(np.linalg)
    module.linalg.eigh = eigh
    runtime = SimpleNamespace(getDeviceCount=lambda: 1, memGetInfo=lambda: (10**9, 10**9))
    module.cuda = SimpleNamespace(runtime=runtime)
    module.get_default_memory_pool = lambda: SimpleNamespace(free_bytes=lambda: 0)
    monkeypatch.setitem(sys.modules, "cupy", module)
    monkeypatch.setitem(sys.modules, "cupyx", SimpleNamespace(errstate=errstate))
    return module


def assert_same_on_both(views, method, **options):
    host, device = (mv.cluster(views, 3, method, device=d, **options) for d in ("cpu", "cuda"))
    assert device.n_iter == host.n_iter
    assert same_partition(device.labels, host.labels)
    assert not any(isinstance(value, DeviceArray) for value in device.variables.values())
    assert relative_error(device.variables["Z"], host.variables["Z"]) < (
        1e-5 if "n_landmarks" in options else 1e-8
    )


@pytest.mark.filterwarnings("ignore:.*did not converge")
@pytest.mark.parametrize(("variant", "dims"), [("corrected", (5, 9)), ("original", (20, 80, 50))])
@pytest.mark.parametrize("method", [m for m in mv.list_methods() if get_method(m).accelerated])
def test_the_device_path_gives_the_host_result(method, dims, variant, cupy):
    options = {"max_iter": 30} if method == "hl_l21_tld" else {}
    assert_same_on_both(make_views(41, dims=dims, noise=0.3)[0], method, variant=variant, **options)


@pytest.mark.parametrize("options", [{"exact_history": True}, {"n_landmarks": 12}])
@pytest.mark.parametrize("error", [M.L1(), M.Frobenius(), M.Error(lambda A, tau: A / (1 + tau))])
def test_every_kind_of_term_runs_on_the_device(error, options, cupy):
    own = M.TubalNorm(lambda s, tau: s / (1 + tau)) + M.UnfoldingNorm(1, M.schatten(0.5))
    smooth = M.GraphSmoothness() + M.Diversity() + M.Consensus() + 1e-4 * M.SpectralEmbedding(3)
    views = make_views(31, dims=(6, 40), noise=0.3)[0]
    assert_same_on_both(views, own + error + 0.01 * smooth, **options)


@pytest.mark.parametrize(("method", "most"), [("t_svd_msc", 10), ("lt_msc", 17), ("tmscdse", 24)])
def test_a_pass_seldom_waits_for_the_device(method, most, cupy):
    marks = []
    views = make_views(41, dims=(20, 80, 50), noise=0.3)[0]
    mv.cluster(views, 3, method, device="cuda", progress=lambda _: marks.append(cupy.waits))
    assert np.median(np.diff(marks)) <= most


def test_the_gpus_memory_is_checked(cupy):
    views = [np.random.default_rng(0).random((4000, 4))] * 2
    with pytest.raises(MemoryError, match=r"on the GPU .* 1\.00 GB is free. Pass n_landmarks=500"):
        mv.cluster(views, 3, "tmscdse", device="cuda")


def test_the_error_names_the_package_for_each_cuda(monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    with pytest.raises(ImportError, match=r"cupy-cuda12x\[ctk\].*cupy-cuda13x"):
        mv.cluster(make_views()[0], 3, "lt_msc", device="cuda")
