"""Runs the device tests with no GPU: in `shim/`, the host's compiler stands in for NVRTC and the driver."""

import ctypes
import subprocess
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import Mock, patch

import numpy as np
import pytest
import torch

from stegun import _core
from stegun.core import cuda
from stegun.fronts.torch import launch

SHIM = Path(__file__).parent / "shim"
STREAM = 0x5EED


@pytest.fixture(scope="session")
def shim(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("kernels")
    for name in ("libnvrtc.so", "libcuda.so"):
        # The loader then finds each by the name that it would look for first.
        flags = ["-shared", "-fPIC", f"-Wl,-soname,{name}", f'-DSHIM="{SHIM}"', f'-DSCRATCH="{scratch}"']
        subprocess.run(["c++", *flags, SHIM / "libraries.cpp", "-o", scratch / name], check=True)
        library = ctypes.CDLL(scratch / name)
    return library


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
        with patch.object(launch, "_queue_on", queue), patch.object(_core, "MAX_RANK", -1):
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

    monkeypatch.setattr("stegun.fronts.cupy._queue_on", lambda device: nullcontext(queue(device)))
    with cupy.cuda.using_allocator(allocate):
        yield there, lambda array: view(array).copy()
