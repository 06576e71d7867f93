"""The user's own objects run, and code that is not being traced notices nothing."""

import collections
import dataclasses
import inspect
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.special as sc
from agreement import X, agrees, assert_same
from scipy import stats

import stegun

SHARED = {"w": X[0].copy()}
Pair = collections.namedtuple("Pair", "low high")


@dataclasses.dataclass
class Parameters:
    weights: np.ndarray
    steps: int = 0


def relu(x):
    return np.maximum(x, 0)


def test_every_value_that_is_no_array_keeps_its_identity():
    expected = relu, np, np.asarray, np.zeros, sc.logsumexp, stats.norm, globals()

    def function(x, given):
        found = relu, np, np.asarray, np.zeros, sc.logsumexp, stats.norm, sys._getframe().f_globals
        assert all(a is b for a, b in zip(found, given, strict=True))
        assert sys._getframe().f_code is function.__code__
        assert isinstance(stats.norm(0, 1), stats.distributions.rv_frozen)
        return x + 1

    assert_same(stegun.fuse(function)(X, expected), X + 1)


def test_a_sibling_rebinds_an_enclosing_variable():
    act = relu

    def switch():
        nonlocal act
        act = np.negative

    assert_same(stegun.fuse(lambda x: (switch(), act(x))[1], strict=True)(X), -X)


def test_one_array_is_one_object_wherever_it_is_passed():
    assert stegun.fuse(lambda x, y, z: x is y and z["x"] is x)(X, X, z={"x": X})


@pytest.mark.parametrize("convert", [np.asarray, np.asanyarray, np.array, np.ascontiguousarray, np.float64])
def test_a_converter_is_captured_under_any_name_and_in_a_hot_loop(convert):
    def function(x, default=convert):
        for _ in range(100):
            x = convert(default(x))
        (x,) = map(np.asarray, [x])
        return x * 2

    for _ in range(100):
        function(X)  # The interpreter specialises a call that it has seen often.
    agrees(function, X)


def test_capture_works_inside_an_installed_library(tmp_path):
    package = tmp_path / "site-packages"
    package.mkdir()
    (package / "formulas.py").write_text(
        "from numpy import asarray, zeros\nfrom scipy.special import logsumexp\n"
        "def score(x):\n    y = zeros(x.shape)\n    y[x > 0] = 1\n    return logsumexp(asarray(x) + y)\n"
    )
    program = (
        f"import sys; sys.path.append({str(package)!r}); import formulas, numpy as np, stegun\n"
        "x = np.linspace(-1, 1, 5)\n"
        "assert np.isclose(stegun.fuse(formulas.score, strict=True)(x), formulas.score(x))\n"
        "assert np.isclose(stegun.grad(formulas.score)(x).sum(), 1)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def appearances():
    functions = (
        np.asarray,
        np.zeros,
        np.ones,
        sc.logsumexp,
        stats.rv_continuous.pdf,
        np.random.Generator.shuffle,
    )
    return [(repr(it), hash(it), it.__doc__, pickle.dumps(it)) for it in functions], inspect.signature(
        sc.softmax
    )


def test_another_thread_notices_nothing_while_a_trace_is_open():
    def untraced():
        assert type(np.zeros(3)) is type(np.ones(3)) is type(X) and np.asarray(X) is X
        return sc.logsumexp(X), stats.norm.pdf(X), np.float64("1.5"), appearances()

    def function(x):
        with ThreadPoolExecutor(1) as pool:
            return sc.logsumexp(x) + np.ones(2), pool.submit(untraced).result()

    before, code = untraced(), sc.logsumexp.__code__
    during = stegun.fuse(function, strict=True)(X)[1]
    assert_same(during[:3], before[:3])
    assert (
        during[3] == before[3] and sc.logsumexp.__code__ is code and "__signature__" not in vars(sc.softmax)
    )


def test_the_gates_stay_open_until_the_last_trace_ends():
    entered, finished = threading.Event(), threading.Event()

    def slow(x):
        entered.set()
        assert finished.wait(60)
        return sc.logsumexp(np.asarray(x))

    with ThreadPoolExecutor(1) as pool:
        later = pool.submit(stegun.fuse(slow, strict=True), X)
        assert entered.wait(60)
        stegun.fuse(sc.logsumexp, strict=True)(X)
        finished.set()
        assert_same(later.result(), sc.logsumexp(X))


@pytest.mark.parametrize(
    ("argument", "pick"),
    [
        ((1, X), lambda it: it[1]),
        (Pair(X, 2), lambda it: it.low),
        ([[X]], lambda it: it[0][0]),
        ({"a": {"b": X}}, lambda it: it["a"]["b"]),
        (Parameters(X), lambda it: it.weights),
    ],
    ids=lambda it: type(it).__name__,
)
def test_fusing_starts_from_arrays_in_containers(argument, pick):
    fused = stegun.fuse(lambda it: (np.exp(pick(it)), it), strict=True)
    result, same = fused(argument)
    assert_same(result, np.exp(X))
    assert same is argument and pick(argument) is X and fused.explain(argument).stages


def test_changes_to_a_container_reach_the_callers():
    class Model:
        def step(self, table, rows, parameters):
            table["new"] = table.pop("old") * 2
            rows.append(rows[0] + 1)
            parameters.weights, parameters.steps = -parameters.weights, parameters.steps + 1
            self.table = table

    model, table, rows, parameters = Model(), {"old": X, "other": X}, [X], Parameters(X)
    stegun.fuse(model.step, strict=True)(table, rows, parameters)
    assert_same(
        (table, rows, vars(parameters)), ({"other": X, "new": X * 2}, [X, X + 1], {"weights": -X, "steps": 1})
    )
    assert model.table is table and table["other"] is rows[0] is X


def test_a_container_with_another_name_is_passed_as_it_is():
    def function(x, table):
        SHARED["seen"] = True
        return x * table["w"] * (table is SHARED and table.pop("seen"))

    assert_same(stegun.fuse(function, strict=True)(X, SHARED), X * X[0])


def test_threads_can_share_a_container():
    fused, table = stegun.fuse(lambda table, k: (table["x"] * k).sum(), strict=True), {"x": np.ones(100_000)}
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fused, [table] * 40, range(40))) == [100_000 * k for k in range(40)]
