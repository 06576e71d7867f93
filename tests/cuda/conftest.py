"""Runs the device tests with no GPU: in `shim/`, the host's compiler stands in for NVRTC and the driver."""

import ctypes
import os
import subprocess
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from unittest.mock import Mock, patch

import numpy as np
import pytest
import torch

from stegun import _core
from stegun.core import cuda
from stegun.fronts.torch import launch
from stegun.fronts.torch.trace import TorchTrace

SHIM = Path(__file__).parent / "shim"
STREAM = 0x5EED


@pytest.fixture(scope="session")
def build_shim(tmp_path_factory):
    """Gives the path of a library that passes for a release of CUDA, such as 12040."""
    scratch = tmp_path_factory.mktemp("kernels")

    @cache
    def build(release):
        flags = [f'-DSHIM="{SHIM}"', f'-DSCRATCH="{scratch}"', f"-DRELEASE={release}", "-Wl,-Bsymbolic"]
        path = scratch / f"{release}.so"
        subprocess.run(["c++", "-shared", "-fPIC", *flags, SHIM / "libraries.cpp", "-o", path], check=True)
        return path

    return build


@pytest.fixture(scope="session")
def shim(build_shim):
    path = str(build_shim(13000))
    with patch.dict(os.environ, STEGUN_CUDA_DRIVER=path, STEGUN_NVRTC=path):
        yield ctypes.CDLL(path)


@pytest.fixture
def queue(shim):
    """Makes a queue whose temporaries start as rubbish."""

    def allocate(size):
        return torch.full((size,), 0xA5, dtype=torch.uint8)

    return Mock(side_effect=lambda device: cuda.queue(0, STREAM, allocate, torch.Tensor.data_ptr))


@pytest.fixture
def gpu(shim, queue):
    def call(function, *args):
        last_stream = ctypes.c_size_t.in_dll(shim, "shim_last_stream")
        last_stream.value = 0
        # No tensor has so low a rank, so none takes the short cut to the CPU's out kernels.
        with (
            patch.object(launch, "_queue_on", queue),
            patch.object(_core, "MAX_RANK", -1),
            patch.object(TorchTrace, "has_host", property(lambda _: False, lambda *_: None)),
        ):
            results = function(*args)
        assert queue.called
        assert last_stream.value == STREAM or not any(result.numel() for result in results)
        return results

    return call


@pytest.fixture
def transfer(queue, monkeypatch):
    """Real CuPy arrays, over the host's memory."""
    cupy = pytest.importorskip("cupy")

    def allocate(size):
        memory = np.full(size, 0xA5, np.uint8)
        return cupy.cuda.MemoryPointer(cupy.cuda.UnownedMemory(memory.ctypes.data, size, memory, 0), 0)

    def view(array):
        memory = (ctypes.c_char * array.data.mem.size).from_address(array.data.mem.ptr)
        return np.ndarray(
            array.shape, array.dtype, memory, array.data.ptr - array.data.mem.ptr, array.strides
        )

    def there(array):
        result = cupy.empty(array.shape, array.dtype)
        view(result)[...] = array
        return result

    def ask_dtype(kernel, kinds):
        """A ufunc lists its loops, and running one needs a GPU."""
        common = np.result_type(*(kind(1) if isinstance(kind, type) else kind for kind in kinds))
        loops = (it.split("->") for it in kernel.types if "E" not in it)
        return next(np.dtype(result[0]) for operands, result in loops if np.can_cast(common, operands[-1]))

    monkeypatch.setattr("stegun.fronts.cupy.trace._queue_on", lambda device: nullcontext(queue(device)))
    monkeypatch.setattr("stegun.fronts.cupy.trace.CupyTrace._uploaded", lambda _, it: there(np.asarray(it)))
    monkeypatch.setattr("stegun.fronts.cupy.ufuncs.ask_dtype", ask_dtype)
    with cupy.cuda.using_allocator(allocate):
        yield there, lambda array: view(array).copy()
