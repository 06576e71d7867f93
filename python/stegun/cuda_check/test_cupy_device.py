"""`fuse` beside CuPy's own kernels, which only a real GPU runs."""

import itertools
import warnings
from types import FunctionType

import numpy as np
import pytest
import torch

import stegun
from stegun.core.trees import leaves

cupy = pytest.importorskip("cupy")
special = pytest.importorskip("cupyx.scipy.special")
pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")

# These touch files or settings, give no reproducible value, or take what is no array.
LEFT_OUT = (
    "empty",
    "save",
    "load",
    "from",
    "genfrom",
    "set_",
    "get_",
    "show_",
    "who",
    "print",
    "array2",
    "array_r",
)
FUNCTIONS = {
    f"{module.__name__}.{name}": function
    for module in (cupy, cupy.linalg, cupy.fft, special)
    for name, function in vars(module).items()
    if (type(function) is FunctionType or function is cupy.matmul) and not name.startswith(("_", *LEFT_OUT))
}
UFUNCS = {
    f"{module.__name__}.{name}": it
    for module in (cupy, special)
    for name, it in vars(module).items()
    if isinstance(it, cupy.ufunc)
}
ARGUMENTS = [
    lambda m, v, at: (m,),
    lambda m, v, at: (v,),
    lambda m, v, at: (m, m + 1),
    lambda m, v, at: (v, v + 1),
    lambda m, v, at: ([m, m + 1],),
    lambda m, v, at: (m, at),
    lambda m, v, at: (at,),
    lambda m, v, at: (m, 1),
    lambda m, v, at: (m, 0, 1),
    lambda m, v, at: (m > 1, m, v),
]


def arrays():
    rows = np.random.default_rng(0).uniform(size=(4, 4))
    return cupy.asarray(rows @ rows.T), cupy.asarray(np.sort(rows[0])), cupy.asarray([2, 0, 1, 1])


def assert_agrees(function, make=arrays):
    """Says whether CuPy takes the call."""
    ours, theirs = make(), make()
    with warnings.catch_warnings(action="ignore"):
        try:
            want = function(*theirs)
        except Exception:
            return False
        got = stegun.fuse(function)(*ours)
    for a, b in zip(leaves((got, ours)), leaves((want, theirs)), strict=True):
        assert type(a) is type(b)
        if isinstance(b, cupy.ndarray):
            np.testing.assert_allclose(a.get(), b.get(), rtol=1e-9, atol=1e-12, strict=True)
    return True


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_fuses_or_breaks(name):
    def call(pick):
        return lambda *given: FUNCTIONS[name](*pick(*(it * 1 for it in given)))

    if not sum(map(assert_agrees, map(call, ARGUMENTS))):
        pytest.skip("it takes none of these arguments")


def test_a_kernel_of_the_users_keeps_its_options():
    reverse = cupy.ElementwiseKernel("raw T x", "raw T y", "y[i] = x[_ind.size() - 1 - i]", "reverse")
    assert assert_agrees(lambda m, v, at: reverse(v + 1, cupy.zeros(4), size=3))
    source = 'extern "C" __global__ void twice(double* x) { x[threadIdx.x] *= 2; }'
    twice = cupy.RawKernel(source, "twice")
    assert assert_agrees(lambda m, v, at: (twice((1,), (4,), (y := v + 1,)), twice((1,), (2,), (v,)), y))


def test_real_arrays_take_traced_ones():
    def mixed(m, v, at):
        table, out = cupy.arange(4.0), cupy.zeros(4)
        out[at[:2]] = v[:2] * 2
        out += v
        out[v > 0.5] -= 1
        return table[at], table @ m, table.dot(m), table.take(at), table[v > 0.1], table * v, out

    assert assert_agrees(mixed)


@pytest.mark.parametrize("name", UFUNCS)
def test_every_ufunc_has_cupys_dtype(name):
    """Empty arrays have a dtype, and need no kernel."""
    ufunc, wrong = UFUNCS[name], []
    arrays = [cupy.empty(0, it) for it in "?bBhilefdFD"]
    others = [[]] if ufunc.nin == 1 else [[it] * (ufunc.nin - 1) for it in (*arrays, 2, 0.5)]
    for first, rest in itertools.product(arrays, others):
        try:
            want = ufunc(first, *rest)
        except (TypeError, ValueError):
            continue
        got = stegun.fuse(lambda *args: ufunc(*args))(first, *rest)
        if [it.dtype for it in leaves(got)] != [it.dtype for it in leaves(want)]:
            wrong.append([getattr(it, "dtype", it) for it in (first, *rest)])
    assert not wrong


@pytest.mark.parametrize("text", ["a + b", "a - b", "a * b", "a / b", "a // b", "a % b", "a ** b", "a < b"])
def test_every_operator_has_cupys_dtype(text):
    operate, wrong = eval(f"lambda a, b: {text}"), []
    arrays = [cupy.empty(0, it) for it in "?bBhilLefdFD"]
    for a, b in itertools.product(arrays, [*arrays, 2, 0.5, 1j]):
        try:
            want = operate(a, b).dtype
        except TypeError:
            continue
        if (got := stegun.fuse(operate)(a, b).dtype) != want:
            wrong.append(f"{a.dtype}, {getattr(b, 'dtype', b)}: {got} for {want}")
    assert not wrong


def test_work_stays_on_its_stream_and_before_its_events():
    side, main = cupy.cuda.Stream(non_blocking=True), cupy.cuda.get_current_stream()
    source = 'extern "C" __global__ void f() { for (auto start = clock64(); clock64() - start < 50000000;); }'
    delay = cupy.RawKernel(source, "f")

    def two_streams(x):
        delay((1,), (1,), ())
        first = cupy.full(x.shape, 3.0) * x
        side.wait_event(main.record())
        with side:
            delay((1,), (1,), ())
            second = first * cupy.full(x.shape, 5.0)
        main.wait_event(side.record())
        return second + 1

    for start in range(10):
        assert (stegun.fuse(two_streams)(cupy.full(1000, float(start))) == 15 * start + 1).all()
