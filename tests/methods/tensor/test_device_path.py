"""The CUDA path on a stand-in for CuPy that, like it, refuses to mix host and device arrays."""

import sys
from types import ModuleType, SimpleNamespace

import numpy as np
import pytest
from support import make_views, relative_error

import mvsc_toolbox as mv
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
        return bool(self.values)


def wrap(value):
    if isinstance(value, list | tuple):
        return [wrap(item) for item in value] if isinstance(value, list) else (*map(wrap, value),)
    return DeviceArray(value) if isinstance(value, np.ndarray) else value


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
    module = mirror(np)
    module.ndarray = DeviceArray
    module.asarray = lambda a, **options: wrap(np.asarray(getattr(a, "values", a), **options))
    module.asnumpy = lambda a: np.array(a.values)
    module.cuda = SimpleNamespace(runtime=SimpleNamespace(getDeviceCount=lambda: 1))
    monkeypatch.setitem(sys.modules, "cupy", module)


@pytest.mark.parametrize("variant", ["corrected", "original"])
@pytest.mark.parametrize("dims", [(5, 9), (20, 80, 50)])
@pytest.mark.parametrize("method", [m for m in mv.list_methods() if get_method(m).accelerated])
def test_the_device_path_gives_the_host_result(method, dims, variant, cupy):
    views, _ = make_views(41, dims=dims, noise=0.3)
    host, device = (
        mv.cluster(views, 3, method, variant=variant, device=d) for d in ("cpu", "cuda")
    )
    assert device.n_iter == host.n_iter
    assert np.array_equal(device.labels, host.labels)
    assert not any(isinstance(value, DeviceArray) for value in device.variables.values())
    if host.affinity is not None:
        assert relative_error(device.affinity, host.affinity) < 1e-8
