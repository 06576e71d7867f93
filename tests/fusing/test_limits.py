"""Threads, memory, huge graphs and interrupts."""

import ctypes
import faulthandler
import gc
import multiprocessing
import os
import platform
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from agreement import assert_same

import stegun
from stegun import special
from stegun.fronts.numpy.capture import extensions, gates

LONG = np.random.default_rng(0).normal(size=400_003)


@stegun.fuse(strict=True)
def summarise(x):
    y = np.where(x > 1, special.log_ndtr(-x), special.erf(x) * x + 1)
    grid = y[3:].reshape(400, -1)
    return y, y.sum(), grid.sum(0), grid.max(1), grid.var(1)


def test_results_do_not_depend_on_threads(threads):
    threads(1)
    expected = summarise(LONG)
    assert_same(expected, summarise.__wrapped__(LONG))
    np.testing.assert_array_equal(expected[0], summarise.__wrapped__(LONG)[0])
    for count in (2, 5):
        threads(count)
        assert stegun.get_num_threads() == count
        assert all(map(np.array_equal, summarise(LONG), expected))


def test_a_bad_thread_count_is_refused():
    with pytest.raises(ValueError, match="at least 1"):
        stegun.set_num_threads(0)


def test_calls_from_several_threads(threads):
    threads(2)
    with ThreadPoolExecutor(4) as pool:
        totals = list(pool.map(lambda k: summarise(LONG + k)[1], range(8)))
    assert totals == [summarise(LONG + k)[1] for k in range(8)]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_work_after_fork(threads):
    threads(2)
    expected = summarise(LONG)[1]
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(summarise, [LONG]).get(60)[1] == expected


BROADCAST_SUM = """
import resource, numpy as np, stegun
total = stegun.fuse(lambda a, b: np.abs(a[:, None] - b).sum(), strict=True)
a, b = np.random.default_rng(0).normal(size=(2, 10_000))
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
value = total(a, b)
print(stegun.get_num_threads(), value.hex(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory in Linux's units")
def test_a_sum_over_a_broadcast_needs_no_grid():
    sums = set()
    for count in "12":
        environment = os.environ | {"STEGUN_NUM_THREADS": count}
        used, total, added = subprocess.check_output(
            [sys.executable, "-c", BROADCAST_SUM], env=environment
        ).split()
        assert int(used) == int(count) and int(added) < 16_000
        sums.add(total)
    assert len(sums) == 1


def chain(x, steps):
    for _ in range(steps):
        x = x * 0.999 + 0.001
    return x


@pytest.mark.parametrize("steps", [50_000, 140_000])
def test_huge_graphs(steps):
    assert stegun.fuse(chain, strict=True)(np.array([5.0, -2.0]), steps).tolist() == [
        chain(5.0, steps),
        chain(-2.0, steps),
    ]


def test_a_graph_past_the_limit_is_evaluated_in_pieces():
    assert len(stegun.fuse(lambda x: chain(x, 140_000)).explain(np.ones(1)).stages) == 2


def test_a_huge_graph_is_differentiated():
    assert stegun.grad(chain)(np.ones(1), 50_000) == pytest.approx(0.999**50_000, rel=1e-9, abs=0)


SIZE = ctypes.c_size_t


class Heap(ctypes.Structure):
    """glibc's `mallinfo2`. Rust and NumPy allocate from that heap."""

    _fields_ = (("_", SIZE * 4), ("mapped", SIZE), ("__", SIZE * 2), ("used", SIZE), ("___", SIZE * 2))


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="asks glibc for the size of its heap")
@pytest.mark.parametrize("transform", [stegun.fuse, stegun.grad, stegun.jit])
def test_nothing_piles_up_across_shapes_and_scalars(transform):
    function, heap = transform(lambda x, scale: np.exp(x * scale).sum()), ctypes.CDLL(None).mallinfo2
    heap.restype = Heap

    def held_after(sizes):
        for size in sizes:
            function(np.ones((size % 50 + 1, size // 50 + 1)), 1 / size)
        gc.collect()
        return heap().used + heap().mapped, sys.getallocatedblocks()

    # The first round fills the caches, which are bounded. A table may yet grow once, but a leak always does.
    held = [held_after(range(start, start + 1500)) for start in (1, 1501, 3001)]
    assert (np.diff(held, axis=0).min(axis=0) < [30_000, 500]).all(), held


@pytest.mark.parametrize("side", [2**24, 2**31])
def test_an_output_too_large_for_memory(side):
    line = np.broadcast_to(1.0, side)
    with pytest.raises(MemoryError):
        stegun.fuse(lambda a: a[:, None] + a)(line)


@pytest.fixture
def ctrl_c():
    """A shell's background job starts with the signal ignored. A call that goes on ends the process."""
    former = signal.signal(signal.SIGINT, signal.default_int_handler)
    faulthandler.dump_traceback_later(20, exit=True, file=sys.__stderr__)
    yield
    faulthandler.cancel_dump_traceback_later()
    signal.signal(signal.SIGINT, former)


# Each would take minutes.
ENDLESS = {
    "many elements": lambda: stegun.fuse(lambda a: special.erf(a[:, None] + a).sum())(LONG),
    "a high degree": lambda: special.eval_legendre(10**6, np.sin(LONG)),
    "a high degree, fused": lambda: stegun.fuse(lambda a: special.eval_legendre(10**6, np.sin(a)))(LONG),
    "a routine's high degree": lambda: special.eval_jacobi(10**6, 0.5, 1.5, np.sin(LONG)),
    "its derivative": lambda: stegun.grad(special.eval_jacobi, 1)(10**6, np.abs(LONG), 1.5, 0.3),
    "short rows": lambda: special.eval_legendre(10**6, np.sin(LONG[:400_000]).reshape(-1, 8)[:, :3]),
    "a cast": lambda: special.eval_legendre(10**6, np.sin(LONG).astype(">f8")),
    "a costly routine": lambda: special.hyperu(LONG[:, None] + 9, 2.0, LONG[:300] + 9, dtype="f4"),
}


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_interrupts_a_long_call(ctrl_c, threads, name, count):
    threads(count)
    # The timer's thread can only run if the call has released the GIL.
    timer, start = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]), time.process_time()
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        ENDLESS[name]()
    # A deadline in processor time, which a busy machine does not spend.
    assert time.process_time() - start < count
    assert special.eval_legendre(10**4, np.ones(5000)).tolist() == [1] * 5000


def _is_free(module, name):
    return getattr(sys.modules[module], name).acquire(timeout=2)


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize(("module", "name"), [(extensions, "_finding"), (gates, "_adding")])
def test_a_fork_leaves_no_lock_held(module, name):
    is_held = threading.Event()

    def hold():
        with getattr(module, name):
            is_held.set()
            time.sleep(0.2)

    (holder := threading.Thread(target=hold)).start()
    is_held.wait()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(_is_free, [module.__name__, name]).get(60)
    holder.join()
