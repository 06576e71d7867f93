"""Reverse mode through graphs. The slope of each single op is judged against Arb elsewhere."""

import re
import subprocess
import sys

import numpy as np
import pytest
import scipy.special as sc
from agreement import X, Y, assert_same

import stegun
from benchmarks.workloads import WORKLOADS
from stegun.core.trees import leaves


def check_against_differences(function, args, position):
    rng = np.random.default_rng(3)
    weights = [rng.uniform(0.5, 2, np.shape(it)) for it in leaves(function(*args))]

    def weighted(*args):
        return tuple(weight * it for weight, it in zip(weights, leaves(function(*args)), strict=True))

    step = 1e-6 * args[position] * rng.uniform(0.5, 1, args[position].shape)
    up, down = (
        weighted(*args[:position], args[position] + it, *args[position + 1 :]) for it in (step, -step)
    )
    gradient = stegun.grad(weighted, position)(*args)
    assert (gradient.shape, gradient.dtype) == (args[position].shape, args[position].dtype)
    expected = sum((a - b).sum() for a, b in zip(up, down, strict=True)) / 2
    assert abs((gradient * step).sum() - expected) <= 1e-5 * np.abs(gradient * step).sum()


def test_minus_signs_cancel_in_the_backward_pass():
    gradient = stegun.grad(lambda x, y: (y * (1 - (2 - np.sin(x)))).sum())
    assert_same(gradient(X, X), X * np.cos(X))
    assert not {"negative", "multiply"} & set(re.findall(r"= (\w+)\(", str(gradient.explain(X, X))))


def updated(x, y):
    z = np.zeros_like(x)
    z[1:] = x[:-1] * y[1:]
    z[0, ::2] += y[0, ::2] ** 3
    z[x > 0] = np.sqrt(x[x > 0]) * y[x > 0]
    z *= x
    return z


@pytest.mark.parametrize(
    "function",
    [
        updated,
        lambda x, y: np.exp(x[:, :1] * y[0]) / (1 + y[2, 3] ** 2),
        lambda x, y: (x - x.mean(0)) / (x * y).std(axis=1, keepdims=True),
        lambda x, y: ((x * y).max(0), np.min(x + y), np.sin(x).T.reshape(3, -1)[::-1, 1:] * y.sum()),
        lambda x, y: np.tanh(x @ y.T) @ y[:, 0],
        lambda x, y: (sc.logsumexp(x * y, axis=1), sc.softmax(x + y, 0), sc.log_softmax(x - y)),
        lambda x, y: x * np.sort(X, axis=0) + y * float(np.median(X)),
        lambda x, y: stegun.grad(lambda x: sc.erf(x * y) ** 2)(x) * y,
    ],
)
@pytest.mark.parametrize("position", [0, 1])
def test_gradients_match_differences(function, position):
    check_against_differences(function, (X, Y), position)


@pytest.mark.parametrize("name", WORKLOADS)
def test_gradients_of_the_workloads(name):
    function, make_inputs = WORKLOADS[name]
    args = make_inputs(1500, "float64", np.random.default_rng(2))
    for position in (at for at, arg in enumerate(args) if arg.dtype.kind == "f"):
        check_against_differences(function, args, position)


def test_results_have_the_structure_and_dtypes_of_the_arguments():
    parameters = {"w": X.astype(np.float32), "b": (2.0, Y[0])}
    value, (slopes, in_scale) = stegun.value_and_grad(
        lambda p, scale: (p["w"] * p["b"][0] * scale).sum(), (0, 1)
    )(parameters, np.float64(3))
    total = parameters["w"].sum(dtype=float)
    assert value == pytest.approx(6 * total, rel=1e-5)
    assert_same(slopes, {"w": np.full(X.shape, 6, np.float32), "b": (3 * total, np.zeros(5))}, width=4)
    assert_same(in_scale, 2 * total, width=4)


def test_gradients_nest():
    assert_same(stegun.grad(stegun.grad(stegun.grad(np.sin)))(X), -np.cos(X))
    # The inner gradient must not see the outer variable as its own.
    assert stegun.grad(lambda x: x * stegun.grad(lambda y: x + y)(x))(1.0) == 1


def test_the_shift_in_logsumexp_adds_nothing_at_any_order():
    x = np.array([2.0, 2.0, -1.0])
    p = sc.softmax(x)
    assert_same(stegun.grad(sc.logsumexp)(x), p)
    assert_same(stegun.grad(lambda x: stegun.grad(sc.logsumexp)(x)[0])(x), p[0] * (np.eye(3)[0] - p))


def test_the_value_and_the_gradient_share_one_loop():
    assert len(stegun.value_and_grad(lambda x: sc.log_ndtr(x * 2).sum()).explain(X).stages) == 1


@pytest.mark.parametrize("repeats", [1, 1000])
def test_the_unpicked_branch_contributes_zero(repeats):
    x = np.tile([-1.0, 0.0, 4.0], repeats)
    slope = stegun.grad(lambda x: np.where(x > 0, np.sqrt(x) + np.log(x), 3 * x))
    assert slope(x).tolist() == [3, 3, 0.5] * repeats
    assert stegun.grad(slope)(x).tolist() == [0, 0, -1 / 32 - 1 / 16] * repeats


def test_a_long_loop_has_the_bits_of_a_short_one():
    def function(x, y):
        inner = np.log(x * y + 1) / (x - y)
        return np.where(x > 0.5, np.exp(inner * x) * y, np.sqrt(x - 0.25) / y) * (x + y)

    x, y = np.linspace(0, 1, 50), np.linspace(2, 3, 50)
    slopes = stegun.grad(function, (0, 1))
    np.testing.assert_array_equal(slopes(np.tile(x, 100), np.tile(y, 100)), np.tile(slopes(x, y), 100))


def test_ties_give_half_to_each_side():
    x = np.array([0.0, 1.0, 2.0, 3.0])
    assert stegun.grad(lambda x: np.maximum(x, 1))(x).tolist() == [0, 0.5, 1, 1]
    assert stegun.grad(lambda x: np.clip(x, 0, 2))(x).tolist() == [0.5, 1, 0.5, 0]
    assert stegun.grad(lambda x: abs(x - 1.5).max())(x).tolist() == [-0.5, 0, 0, 0.5]


def overwrite(x, out):
    out[:] = x * 2
    return out


@pytest.mark.parametrize(
    "function",
    [
        np.unique,
        lambda x: float(x.sum()) * x,
        lambda x: np.array(x.tolist()),
        lambda x: sc.ber(x),
        lambda x: overwrite(x, X.copy()),
    ],
)
def test_nothing_is_silently_detached(function):
    with pytest.raises(stegun.BreakError, match="cannot differentiate through"):
        stegun.grad(function)(X)


def test_taking_a_python_float_raises():
    with pytest.raises(stegun.BreakError, match="float"):
        stegun.grad(lambda x: x if float(x) > 0 else -x)(2.0)


def test_a_python_branch_on_a_comparison_is_followed():
    assert stegun.grad(lambda x: x * x if x > 0 else -x)(2.0) == 4


def test_bad_requests():
    with pytest.raises(TypeError, match="int64"):
        stegun.grad(np.sin)(np.arange(3))
    with pytest.raises(TypeError, match="argnums"):
        stegun.grad(np.sin, 1)(X)
    with pytest.raises(TypeError, match="NoneType"):
        stegun.grad(lambda x: None)(X)


def test_a_python_float_does_not_widen_the_function():
    value, slope = stegun.value_and_grad(lambda a, x: ((1 - a / 2) * x).sum())(2.0, np.ones(3, np.float32))
    assert_same((value, slope), (np.float32(0), np.float64(-1.5)))


def test_an_array_made_inside_takes_writes_after_a_break():
    def loss(w, data):
        total, running = np.zeros(5), np.cumsum(data)
        total[1:] += w[1:] * float(data.max())
        running[0] = w[0]
        return total + running

    assert_same(stegun.grad(loss)(np.ones(5), X[0]), np.array([1, *[X[0].max()] * 4]))


def test_sums_of_exponentials_keep_small_slopes():
    tiny, x = np.exp(-40), np.array([40.0, 0.0])
    slopes = [
        stegun.grad(lambda x: sc.log_softmax(x)[0])(x),
        stegun.grad(lambda x: sc.softmax(x)[0])(x),
        stegun.grad(lambda x: stegun.grad(sc.logsumexp)(x)[0])(x),
    ]
    np.testing.assert_allclose(slopes, [[tiny, -tiny]] * 3, rtol=1e-14)


def test_weighted_logsumexp():
    assert_same(
        stegun.grad(lambda b: sc.logsumexp([0.0, 1.0], b=b))(np.array([0.0, 1.0])), np.array([1 / np.e, 1])
    )
    logsumexp = stegun.special.logsumexp
    assert logsumexp([0.0, -40.0], b=[1.0, 1.0]) == pytest.approx(np.exp(-40), rel=1e-14, abs=0)
    assert logsumexp([0.0, -1e-9], b=[1e308, 1e308]) == pytest.approx(np.log(1e308) + np.log(2), rel=1e-11)
    assert logsumexp([np.inf, 1.0], b=[0.0, 1.0]) == 1


def test_kaiser_window_is_differentiable_in_beta():
    slope = stegun.grad(lambda beta: stegun.special.kaiser_window(3, False, beta))(2.0)
    assert slope == pytest.approx(-2 * sc.i1(2) / sc.i0(2) ** 2, rel=1e-14)


ELEMENT_LOOP = """
import numpy as np, stegun

def peak():
    return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])

def smoothed(x):
    level = np.zeros(len(x))
    for t in range(1, len(x)):
        level[t] = 0.5 * level[t - 1] + x[t] * x[t]
    return level[-1]

before = peak()
slope = stegun.grad(smoothed)(np.ones(6000))
assert slope[-3:].tolist() == [0.5, 1, 2], slope
print(peak() - before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory from /proc")
def test_the_gradient_of_a_loop_over_elements_takes_linear_memory():
    # One array for each step would be 288 MB.
    assert int(subprocess.check_output([sys.executable, "-c", ELEMENT_LOOP])) < 100_000
