"""When work is queued, on which stream, and how long its memory lives."""

import ctypes
import weakref
from contextlib import contextmanager, suppress

import numpy as np
import pytest
import torch

import stegun
from stegun.core import cuda
from stegun.fronts.torch import launch, streams


@pytest.fixture
def launches(shim):
    return ctypes.c_int.in_dll(shim, "shim_launches")


@pytest.fixture
def stream(shim, monkeypatch):
    """Puts tensors on a GPU whose streams are numbers. Gives the switch, and the stream of each flush."""
    stack, used = [1], []

    @contextmanager
    def using(number, device=None):
        stack.append(number)
        yield
        stack.pop()

    def queue_on(device):
        used.append(stack[-1])
        return cuda.queue(
            0, stack[-1], lambda size: torch.empty(size, dtype=torch.uint8), torch.Tensor.data_ptr
        )

    monkeypatch.setattr(streams, "current", lambda device: stack[-1])
    monkeypatch.setattr(streams, "using", using)
    monkeypatch.setattr(launch, "_queue_on", queue_on)
    return using, used


def test_a_step_runs_on_the_stream_that_was_current_for_it(stream):
    using, used = stream

    def two_streams(x):
        first = -x
        with using(2):
            second = -first
        return second

    assert stegun.fuse(two_streams, strict=True)(torch.ones(3)).tolist() == [1, 1, 1]
    assert used == [1, 2]


@pytest.mark.parametrize(
    "observe", [lambda it: it.synchronize(), lambda it: it.query(), lambda it: torch.cuda.synchronize()]
)
def test_what_is_pending_is_queued_before_a_stream_is_observed(stream, launches, observe):
    def observed(x):
        before, y = launches.value, -x
        with suppress(RuntimeError, AssertionError):  # There may be no GPU.
            observe(torch.Stream("cpu"))
        assert launches.value == before + 1
        return y

    # Enough calls for the interpreter to specialise them.
    for _ in range(100):
        stegun.fuse(observed, strict=True)(torch.ones(3))


@pytest.mark.parametrize("method", ["__enter__", "__exit__", "use", "record", "synchronize"])
def test_what_is_pending_is_queued_before_cupy_touches_a_stream(transfer, launches, method):
    kind = pytest.importorskip("cupy").cuda.Stream

    def touching(x):
        y, before = -x, launches.value
        with suppress(AttributeError, RuntimeError, TypeError):  # No stream can be made without a GPU.
            getattr(kind, method)(None)
        assert launches.value == before + 1
        return y

    stegun.fuse(touching, strict=True)(transfer[0](np.ones(3, np.float32)))


def test_a_derivative_refuses_a_change_of_stream(transfer):
    kind = pytest.importorskip("cupy").cuda.Stream
    with pytest.raises(stegun.BreakError, match="a change of stream"):
        stegun.grad(lambda x: kind.use(None) and x)(transfer[0](np.ones(3)))


@pytest.mark.parametrize("breaks", [False, True])
def test_intermediates_do_not_outlive_their_use(transfer, queue, breaks):
    cupy, live, counts = pytest.importorskip("cupy"), weakref.WeakValueDictionary(), []

    def allocate(size):
        live[len(counts)] = memory = np.empty(size, np.uint8)
        counts.append(sum(it.size >= x.nbytes for it in live.values()))
        return cupy.cuda.MemoryPointer(cupy.cuda.UnownedMemory(memory.ctypes.data, size, memory, 0), 0)

    def normalised(x):
        for _ in range(20):
            x = cupy.exp(cupy.sin(x / x.sum()))
            if breaks:
                assert x.flags.c_contiguous
        return x

    x = transfer[0](np.ones(4096))
    queue.side_effect = lambda device: cuda.queue(0, 0, allocate, int)
    with cupy.cuda.using_allocator(allocate):
        stegun.fuse(normalised)(x)
    assert len(counts) >= 20
    assert max(counts) <= 3


def test_a_formula_in_cupys_names_is_one_kernel(transfer, launches):
    cupy, special = pytest.importorskip("cupy"), pytest.importorskip("cupyx.scipy.special")
    x, before = transfer[0](np.ones(3, np.float32)), launches.value
    stegun.fuse(lambda x: special.erf(cupy.where(x > 0, cupy.exp(x), x)), strict=True)(x)
    assert launches.value == before + 1
