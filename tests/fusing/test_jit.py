"""`jit`: what it records, what it replays, and what it refuses."""

import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from agreement import X, Y, assert_same
from numpy.testing import assert_array_equal
from scipy import special

import stegun
from stegun import BreakError, jit
from stegun.api.jit import MAX_SIGNATURES


def counted(function):
    calls = []
    return jit(lambda *args, **kwargs: calls.append(0) or function(*args, **kwargs)), calls


def test_it_traces_once_for_each_signature():
    jitted, calls = counted(lambda x, scale, power=1: (x * scale) ** power)
    for count, args, kwargs in [
        (1, (X, 2.0), {}),
        (1, (Y, -3.5), {}),
        (1, (np.asfortranarray(Y)[::-1], 0.0), {}),
        (2, (X[0], 2.0), {}),
        (3, (X.astype(np.float32), 2.0), {}),
        (4, (X.astype(np.float32), np.float64(2)), {}),
        (5, (X, 2), {}),
        (6, (X, 1), {}),
        (7, (X, True), {}),
        (8, (X, 2.0), {"power": 2}),
        (8, (Y, 3.0), {"power": 2}),
    ]:
        assert_same(jitted(*args, **kwargs), (args[0] * args[1]) ** kwargs.get("power", 1))
        assert len(calls) == count


@pytest.mark.parametrize(
    "x",
    [
        X.astype(">f8"),
        X[:0],
        np.broadcast_to(X[0], (2, 5)),
        np.array(2.0),
        X.tolist(),
        2.0,
        X.astype(np.int8),
    ],
)
def test_it_has_the_bits_of_fuse_on_any_input(x):
    def function(x):
        return special.erfcx(np.asarray(x)) / 3, np.sum(np.exp(x))

    expected = stegun.fuse(function)(np.asarray(x))
    for got, it in zip(jit(function)(x), expected, strict=True):
        assert_array_equal(got, it, strict=True)


def test_what_it_reads_from_elsewhere_is_frozen():
    data = X.copy()
    jitted = jit(lambda a: np.exp(data) @ a + data[:, 0])
    first = jitted(Y[0])
    data[:] = 0
    assert_array_equal(jitted(Y[0]), first)


def test_results_are_fresh_and_keep_their_structure():
    table = np.ones(2)
    jitted = jit(lambda x, a: {"same": x, "more": [table, (y := x * 2), y, a * 2, "text", None]})
    first = jitted(X, 1.5)
    arrays = [first["same"], *first["more"][:3]]
    for array in arrays:
        array += 1
    assert_same(first["more"][1], X * 2 + 1)
    assert_same(jitted(X, 1.5), {"same": X, "more": [np.ones(2), X * 2, X * 2, 3.0, "text", None]})


def test_a_write_to_an_argument_is_made_at_every_call():
    @jit
    def step(x, v):
        x[1:] += v[1:]

    x = np.zeros(3)
    for _ in range(2):
        step(x, np.ones(3))
    assert x.tolist() == [0, 2, 2]
    with pytest.raises(BreakError, match="shares memory"):
        step(x, x)
    x.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        step(x, np.ones(3))


@pytest.mark.parametrize(
    "function",
    [
        lambda x, a: x if a > 0 else -x,
        lambda x, a: x if x.sum() > 0 else -x,
        lambda x, a: x * float(a),
        lambda x, a: x[x > a],
        lambda x, a: np.unique(x),
        lambda x, a: x.tolist(),
    ],
)
def test_a_break_or_a_branch_raises(function):
    with pytest.raises(BreakError, match=r"cannot jit"):
        jit(function)(X, 0.5)


def test_a_domain_that_is_left_to_scipy_raises_when_it_is_reached():
    jitted = jit(lambda x: special.hyp2f1(1.0, 2.0, 2.5, x))
    assert_same(jitted(0.5), special.hyp2f1(1.0, 2.0, 2.5, 0.5))
    with pytest.raises(BreakError, match="for these arguments"):
        jitted(2.0)


def test_an_argument_with_no_signature_is_named():
    with pytest.raises(TypeError, match="not set"):
        jit(len)({1})


def test_it_works_inside_other_transforms_and_on_methods():
    class Model:
        @jit
        def square(self, x):
            return x * x

    square = Model().square
    assert_same(square(X), X * X)
    assert_same(stegun.grad(square)(X), 2 * X)
    assert_same(jit(lambda x: square(x) + square(Y))(X), X * X + Y * Y)


def test_the_cache_is_bounded_and_keeps_no_argument():
    jitted, calls = counted(np.exp)
    for length in [*range(MAX_SIGNATURES), 0, MAX_SIGNATURES, 0, 1]:
        jitted(x := np.ones(length))
    assert len(calls) == MAX_SIGNATURES + 2
    watcher = weakref.ref(x)
    del x
    assert watcher() is None


def test_threads_share_it():
    jitted = jit(stegun.value_and_grad(lambda x, a: np.cumsum(x * a) @ x))

    def is_right(task):
        length = 1 + task * 7 % (MAX_SIGNATURES + 9)
        value, slope = jitted(np.ones(length), float(task))
        return value == task * length * (length + 1) / 2 and (slope == task * (length + 1)).all()

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(is_right, range(900)))
